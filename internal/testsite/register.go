package testsite

import (
	"bufio"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// RegisterMacro enters one name into a Register. Its params are name and button.
const RegisterMacro = `{"format": 1, "name": "enter", "params": [{"name": "name"}, {"name": "button"}], "secrets": ["pin"], "steps": [
	{"op": "type", "role": "textbox", "name": "Name", "text": "{{name}}"},
	{"op": "type", "role": "textbox", "name": "PIN", "text": "{{pin}}"},
	{"op": "click", "role": "button", "name": "{{button}}", "timeout_ms": 3000}],
	"checks": [{"type": "text_contains", "text": "Entered {{name}}."}]}`

// RegisterPIN is the secret without which a Register takes nothing.
const RegisterPIN = "tulip-4417"

// Register is a site with one form, which counts how often each name is entered.
type Register struct {
	*Site
	// Held gets a name that begins with "hold" once it is entered. Its first request is never answered.
	Held chan string

	mu    sync.Mutex
	times map[string]int
}

// ServeRegister starts a Register. Its buttons are Save, and Pay now, which the gate stops.
func ServeRegister(t testing.TB) *Register {
	r := &Register{Held: make(chan string, 16), times: map[string]int{}}
	r.Site = Serve(t, `<h1>Register</h1><form method=post action=/enter><label>Name <input name=name></label>
		<label>Team <input name=team></label> <label>Remark <textarea name=remark></textarea></label>
		<label>PIN <input name=pin type=password></label> <button>Save</button> <button>Pay now</button></form>`)
	r.Mux.HandleFunc("/enter", func(w http.ResponseWriter, request *http.Request) {
		name := request.FormValue("name")
		if request.FormValue("pin") != RegisterPIN {
			http.Error(w, "wrong PIN", http.StatusForbidden)
			return
		}
		r.mu.Lock()
		r.times[name]++
		first := r.times[name] == 1
		r.mu.Unlock()
		if first && strings.HasPrefix(name, "hold") {
			r.Held <- name
			<-request.Context().Done()
		}
		fmt.Fprintf(w, "<!doctype html><p>Entered %s.", html.EscapeString(name))
	})
	return r
}

// Times says how often a name was entered.
func (r *Register) Times(name string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.times[name]
}

// AwaitHeld returns once a row that is to be cut off has reached the site.
func (r *Register) AwaitHeld(t testing.TB, limit time.Duration) {
	t.Helper()
	select {
	case <-r.Held:
	case <-time.After(limit):
		t.Fatal("the row to hold never came")
	}
}

// WriteRows writes the macro as enter.json and n rows as rows.csv. The middle row is one to hold.
func WriteRows(t testing.TB, dir string, n int) {
	rows := "name,button\n"
	for i := range n {
		rows += fmt.Sprintf("%s%d,Save\n", map[bool]string{true: "hold", false: "row"}[i == n/2], i)
	}
	Write(t, dir, "enter.json", RegisterMacro)
	Write(t, dir, "rows.csv", rows)
}

// Write puts a file into a folder.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Audit holds a JSON Lines file of results to what the site saw: n rows, each
// reported once, none entered twice, and each that is done entered once. It returns the names by status.
func (r *Register) Audit(t testing.TB, path string, n int) map[string][]string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	byStatus, seen := map[string][]string{}, map[string]bool{}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var row struct {
			Status string
			Params struct{ Name string }
		}
		if err := json.Unmarshal(lines.Bytes(), &row); err != nil {
			t.Fatal(err)
		}
		name, times := row.Params.Name, r.Times(row.Params.Name)
		if seen[name] || times > 1 || row.Status != "unknown" && (times == 1) != (row.Status == "done") {
			t.Errorf("entered %d times, reported before: %v: %s", times, seen[name], lines.Text())
		}
		seen[name], byStatus[row.Status] = true, append(byStatus[row.Status], name)
	}
	if len(seen) != n {
		t.Errorf("%d rows are reported, want %d", len(seen), n)
	}
	return byStatus
}
