package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jev/cmd/internal/demo"
	"jev/internal/testsite"
)

// TestTheReadmesCommandsWork runs each block that uses the sample site, against a copy on a free port.
func TestTheReadmesCommandsWork(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(demo.Site())
	defer site.Close()
	script := ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		if strings.Contains(block[1], demoAddress) {
			script += strings.NewReplacer("http://"+demoAddress, site.URL, "./jev demo --serve &", "").Replace(block[1])
		}
	}
	sh := newShell(t)
	if err := os.Symlink(sh.command().Path, filepath.Join(sh.dir, "jev")); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("sh", "-ec", script)
	command.Env, command.Dir = sh.env, sh.dir
	output, err := command.CombinedOutput()
	if err != nil || strings.Count(string(output), "done, checks passed") != 2 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheSkillsCommandsRun(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, `<form onsubmit="event.preventDefault(); report(email.value); show('Invited ' + email.value)">
		<label>Email <input id="email"></label><button>Invite</button></form>`)
	sh := newSessionShell(t)
	testsite.Write(t, sh.dir, "people.csv", "email\nada@example.org\n")
	script := `jev() { "$0" "$@"; }` + "\n"
	for line := range strings.Lines(sh.run(0, "skill")) {
		if strings.HasPrefix(line, "jev ") {
			script += strings.ReplaceAll(line, "https://example.org/team", site.URL)
		}
	}
	commands := exec.Command("sh", "-ec", script, sh.command().Path)
	commands.Env, commands.Dir = sh.env, sh.dir
	if output, err := commands.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	site.WantReports(t, "kim@example.org", "kim@example.org", "lee@example.org", "ada@example.org")
}
