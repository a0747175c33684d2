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

func TestTheReadmesCommandsWork(t *testing.T) {
	t.Parallel()
	if output := runCommandsOf(t, "README.md"); strings.Count(output, "done, checks passed") != 2 {
		t.Error(output)
	}
}

func TestTheTutorialsCommandsWork(t *testing.T) {
	t.Parallel()
	output := runCommandsOf(t, "docs/tutorial.md")
	for want, times := range map[string]int{"done, accepted by the site": 2, ",refused,": 1, "HL-2044": 1, "3 of 3 rows done": 1} {
		if strings.Count(output, want) < times {
			t.Errorf("want %q %d times in:\n%s", want, times, output)
		}
	}
}

// runCommandsOf runs a page's shell blocks, but for those that build, against a copy of the sample site on a free port.
func runCommandsOf(t *testing.T, page string) string {
	readme, err := os.ReadFile("../../" + page)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(demo.Site())
	defer site.Close()
	script := ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		if !strings.HasPrefix(block[1], "make ") {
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
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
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
