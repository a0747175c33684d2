package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/testsite"
)

func TestPastRunsAreListedAndHoldNoSecret(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, `<title>Vault</title><label>Password <input type="password" oninput="show('You typed ' + value)"></label>
		<button onclick="history.pushState(0, '', '?code=Quartz-site'); document.querySelector('label').remove()">Next</button>`)
	sh := newShell(t, "PW=Quartz-Heron-71")
	sh.run(0, "act", "--url", site.URL, "--save", "enter", "--secret", "pw=PW", "--ops",
		`[{"op": "type", "name": "Password", "text": "{{pw}}"}, {"op": "click", "name": "Next"}]`)
	sh.run(3, "run", "--url", site.URL, "--goal", `Type the password "Quartz-Other-5"`)
	sh.run(1, "macro", "run", "enter", "--secret", "pw=PW", "--verify", `[{"type": "url_contains", "text": "welcome"}]`)

	var runs []listedRun
	if err := json.Unmarshal([]byte(sh.run(0, "runs", "--json")), &runs); err != nil || len(runs) != 3 {
		t.Fatalf("runs: %v, %v", runs, err)
	}
	if runs[0].What != "enter" || runs[0].Status != "failed" || runs[2].Status != "done" {
		t.Errorf("runs: %+v", runs)
	}
	wantText(t, sh.run(0, "runs", "show", runs[0].ID), `+ click button "Next"`, "check_failed", "You typed")
	sh.run(0, "runs", "show", "last", "--html", "last.html")
	wantText(t, sh.read("last.html"), "data:image/jpeg", "check_failed")
	kept, _ := filepath.Glob(sh.dir + "/runs/*.json")
	for _, path := range kept {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "Quartz") {
			t.Errorf("a secret was kept:\n%s", data)
		}
	}

	wantText(t, sh.run(0, "runs", "clear"), "deleted 3 runs")
	sh.env = append(sh.env, "JEV_HISTORY=off")
	sh.run(0, "macro", "run", "enter", "--secret", "pw=PW")
	wantText(t, sh.run(0, "runs"), "JEV_HISTORY is off")
}
