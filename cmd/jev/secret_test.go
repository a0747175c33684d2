package main

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/pquerna/otp/totp"

	"jev/internal/modelserver"
	"jev/internal/testsite"
)

const (
	loginPassword = `Quartz "Heron" & 71/é`
	loginSeed     = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
)

// carelessSite signs in by GET, and then shows the password in every way that it can.
func carelessSite(t *testing.T) *testsite.Site {
	site := testsite.Serve(t, `<title>Sign in</title><form action="/home"><label>User name <input name="user"></label>
		<label>Password <input name="pass" type="password" oninput="this.type = 'text'; document.title = this.value; console.log(this.value)"></label>
		<label>Code <input name="code" autocomplete="one-time-code"></label><button>Sign in</button></form>`)
	site.Mux.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		pass := r.FormValue("pass")
		if pass != loginPassword || !totp.Validate(r.FormValue("code"), loginSeed) {
			http.Error(w, "Wrong", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		shown := html.EscapeString(pass)
		fmt.Fprintf(w, `<title>%[1]s</title><h1>Welcome back</h1><p role="status">You used %[2]s</p><p><b>%[3]s</b></p><p>%[4]s %[5]x</p>
			<a href="/home?%[6]s">Again</a> <button title="%[1]s">Copy %[1]s</button> <input aria-label="Note" value="%[1]s"><script>alert(document.title)</script>`,
			shown, html.EscapeString(strings.ToUpper(pass)), strings.Replace(shown, "rtz", "</b><b>rtz", 1),
			base64.StdEncoding.EncodeToString([]byte(pass)), pass, html.EscapeString(r.URL.RawQuery))
	})
	return site
}

func loginModels() map[string]http.Handler {
	type rule = modelserver.Rule
	return map[string]http.Handler{
		"TYPESAFE_BASE_URL": &modelserver.SystemOne{Answer: modelserver.Script(
			rule{State: "Welcome back", Question: "done"}, rule{State: "Welcome back", Question: "next", Pick: "finished"},
			rule{Question: "User name", Pick: "dana"}, rule{Question: "Password", Pick: "{{pw}}"}, rule{Question: "Code", Pick: "{{code}}"},
			rule{Question: "next", Pick: "click"}, rule{Question: "click", Pick: "Sign in"},
		)},
		"TEXT_MODEL_BASE_URL": &modelserver.Chat{Reply: func(messages []modelserver.Message) string {
			const reply = `{"notes": "", "ops": [%s], "irreversible": false, "ending": %q, "reason": "", "answer": "", "evidence": ""}`
			if strings.Contains(messages[len(messages)-1].Content, "Welcome back") {
				return fmt.Sprintf(reply, "", "done")
			}
			return fmt.Sprintf(reply, `{"op": "type", "ref": "e1", "text": "dana"}, {"op": "type", "ref": "e2", "text": "{{pw}}"},
				{"op": "type", "ref": "e3", "text": "{{code}}"}, {"op": "click", "ref": "e4", "text": ""}`, "continue")
		}},
	}
}

func TestALoginLeavesItsSecretsInNoByte(t *testing.T) {
	for setting, model := range loginModels() {
		t.Run(setting, func(t *testing.T) {
			var mu sync.Mutex
			var sent bytes.Buffer
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				r.Body = io.NopCloser(io.TeeReader(r.Body, &sent))
				model.ServeHTTP(w, r)
			}))
			defer server.Close()
			env := []string{setting + "=" + server.URL, "PW=" + loginPassword, "SEED=" + loginSeed}
			if setting == "TEXT_MODEL_BASE_URL" {
				env = append(env, "TEXT_MODEL=any")
			}
			sh, secrets := newShell(t, env...), []string{"--secret", "pw=PW", "--totp", "code=SEED"}

			printed := sh.run(0, append([]string{"run", "--json", "--url", carelessSite(t).URL, "--save", "login", "--trace", "trace.html",
				"--goal", `Sign in as "dana" with {{pw}} and {{code}}`, "--verify", `[{"type": "text_contains", "text": "Welcome back"}]`}, secrets...)...)
			printed += sh.run(0, append([]string{"macro", "run", "login", "--param", "user_name=dana"}, secrets...)...)
			server.Close()
			wantText(t, sent.String(), "Welcome back", "hidden")

			places := filesUnder(t, sh.dir)
			wantText(t, places["trace.html"]+places["macros.db"], "Welcome back", "{{pw}}")
			places["the model's requests"], places["the output"] = sent.String(), printed
			for place, text := range places {
				text = strings.ToLower(withoutPictures.ReplaceAllString(text, ""))
				for _, part := range []string{"quartz", "heron", loginSeed, hex.EncodeToString([]byte("Quartz")), base64.StdEncoding.EncodeToString([]byte("Quartz"))} {
					if strings.Contains(text, strings.ToLower(part)) {
						t.Errorf("%q is in %s", part, place)
					}
				}
			}
		})
	}
}

// A picture's base64 holds any short word by chance.
var withoutPictures = regexp.MustCompile(`data:image/[^"]+`)

func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			files[entry.Name()] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
