package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"jev/internal/testsite"
)

// members is a site whose sign-ins all expire when its second member has been added.
type members struct {
	*testsite.Site
	mu       sync.Mutex
	attempts int
	valid    string
	added    []string
}

func serveMembers(t *testing.T) *members {
	m := &members{Site: testsite.Serve(t, "")}
	page := func(pattern string, answer func(http.ResponseWriter, *http.Request) string) {
		m.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			m.mu.Lock()
			defer m.mu.Unlock()
			fmt.Fprint(w, "<!doctype html>", answer(w, r))
		})
	}
	page("/login", func(w http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			m.attempts++
		}
		if r.FormValue("user") != "clerk" || r.FormValue("password") != "plum-58" {
			return `<title>Sign in</title><h1>Sign in</h1><form method=post><label>Email <input name=user></label>
				<label>Password <input name=password type=password></label><button>Sign in</button></form>`
		}
		m.valid = fmt.Sprint("session=", m.attempts)
		w.Header().Set("Set-Cookie", m.valid)
		http.Redirect(w, r, "/members", http.StatusSeeOther)
		return ""
	})
	page("/members", func(w http.ResponseWriter, r *http.Request) string {
		switch {
		case m.valid == "" || r.Header.Get("Cookie") != m.valid:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		case r.FormValue("email") == "taken":
			w.WriteHeader(http.StatusUnprocessableEntity)
			return "<p role=alert>That address is in use</p>"
		case r.Method == http.MethodPost:
			m.added = append(m.added, r.FormValue("email"))
			if len(m.added) == 2 {
				m.valid = ""
			}
			return fmt.Sprintf("<p role=status>Added as number %d</p>", len(m.added))
		}
		return `<h1>Members</h1><form method=post><label>Email <input name=email></label><button>Add</button></form>`
	})
	return m
}

func (m *members) want(t *testing.T, attempts int, added string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if got := strings.Join(m.added, " "); m.attempts != attempts || got != added {
		t.Errorf("%d sign-ins and %q added, want %d and %q", m.attempts, got, attempts, added)
	}
}

func membersShell(t *testing.T) (*shell, *members) {
	site, sh := serveMembers(t), newShell(t, "PW=plum-58", "WRONG=pear-11")
	testsite.Write(t, sh.dir, "login.yaml", "url: "+site.URL+`login
steps:
  - {op: type, name: Email, text: '{{user}}'}
  - {op: type, name: Password, text: '{{pw}}'}
  - {op: click, role: button, name: Sign in}
`)
	testsite.Write(t, sh.dir, "add.yaml", "url: "+site.URL+`members
steps:
  - {op: type, name: Email, text: '{{email}}'}
  - {op: click, name: Add}
  - {op: get, role: status, pattern: '\d+', as: number}
  - {op: emit, values: {member: '{{email}} is {{number}}'}}
`)
	return sh, site
}

func TestRowsShareASignInAndStopWithoutOne(t *testing.T) {
	t.Parallel()
	sh, site := membersShell(t)
	testsite.Write(t, sh.dir, "rows.csv", "email\nann\nbo\ntaken\ncy\n")
	args := []string{"macro", "run", "./add.yaml", "--rows", "rows.csv", "--out", "out.csv", "--records", "added.csv"}
	wantText(t, sh.run(4, args...), "signed_out", "0 of 4 rows done, 4 to go")
	args = append(args, "--sign-in", "./login.yaml", "--param", "user=clerk")
	sh.run(4, append(args, "--secret", "pw=WRONG", "--jobs", "2")...)
	wantText(t, sh.run(4, append(args, "--secret", "pw=PW", "--dry-run")...), `row 2: email="ann"`)
	site.want(t, 1, "")
	wantText(t, sh.run(1, append(args, "--secret", "pw=PW")...), "3 of 4 rows done, 1 failed")
	site.want(t, 3, "ann bo cy")
	wantText(t, sh.read("out.csv"), "4,failed,,true,refused,", "That address is in use", ",email,number\n", ",cy,3\n")
	sh.run(1, append(args, "--secret", "pw=PW")...)
	if got := sh.read("added.csv"); got != "input_row,member\n2,ann is 1\n3,bo is 2\n5,cy is 3\n" {
		t.Errorf("records after a second run:\n%s", got)
	}
}
