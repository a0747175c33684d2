package main

import (
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/testsite"
)

func TestAWrongCommandLineIsExplainedInOurWords(t *testing.T) {
	for line, want := range map[string]string{
		"obsreve":                            "did you mean jev observe?",
		"macro lst":                          "did you mean jev macro list?",
		"macro run":                          "write jev macro run NAME",
		"run --goal Pay the bill":            "put a value that has spaces between quotes",
		"run --max-steps many":               "give a whole number",
		"run --timeout soon":                 "write it like 90s",
		"run --headed=maybe":                 "give it with no value",
		"run -x":                             "jev run has no flag -x",
		"run --url":                          "--url needs a value",
		"run --nope --json":                  `"code": "bad_input"`,
		"macro run m --rows a.csv --heal":    "--rows and --heal cannot be used together",
		"observe --url a --replace out/a.js": "--out-dir sets the folder",
	} {
		var said strings.Builder
		a := &app{stdout: &said, stderr: &said, getenv: func(string) string { return "" }}
		if code := a.execute(t.Context(), strings.Fields(line)); code != 2 || !strings.Contains(said.String(), want) {
			t.Errorf("jev %s: exit %d, want %q in:\n%s", line, code, want, &said)
		}
	}
}

func TestOnlyATraceOrANamedFileIsReplaced(t *testing.T) {
	t.Parallel()
	site, sh := testsite.Serve(t, `<a download="report.csv" href="data:text/csv,new">Report</a>`), newShell(t)
	for _, name := range []string{"people.csv", "state.json", "report.csv", "kept.json"} {
		testsite.Write(t, sh.dir, name, "old")
	}
	testsite.Write(t, sh.dir, "ops.json", `[{"op": "click", "name": "Report"},
		{"op": "storage", "action": "save", "path": "state.json"}, {"op": "storage", "action": "save", "path": "kept.json"}]`)
	testsite.Write(t, sh.dir, "latin.json", "[{\"op\": \"click\", \"name\": \"Zo\xeb\"}]")
	args := []string{"act", "--url", site.URL, "--ops", "@ops.json", "--replace", "state.json", "--replace", "report*"}
	wantText(t, sh.run(2, append(args, "--ops", "@latin.json")...), "latin.json", "not UTF-8")
	wantText(t, sh.run(2, append(args, "--trace", "people.csv")...), "people.csv exists and is not a trace")
	wantText(t, sh.run(2, append(args, "--trace", "missing/run.html")...), "the trace cannot be written")
	for range 2 {
		sh.run(0, append(args, "--trace", "run.html")...)
	}
	wantText(t, sh.read("state.json"), `"cookies"`)
	if got := sh.read("report.csv") + sh.read("kept.json") + sh.read("people.csv"); got != "newoldold" {
		t.Errorf("the files hold %q", got)
	}
	if numbered, _ := filepath.Glob(sh.dir + "/*-[0-9].*"); len(numbered) != 2 {
		t.Errorf("only kept.json should have namesakes: %q", numbered)
	}
}
