package evals

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFlowFilesAreEndToEndTests(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><button onclick="this.after('Sent')">Greet</button>`))
	}))
	defer site.Close()
	flow := func(text string) string {
		return "url: " + site.URL + "\nsteps:\n  - {op: call, macro: parts/greet.yaml}\nchecks: [{type: text_contains, text: " + text + "}]\n"
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"flows/parts/greet.yaml": "steps:\n  - {op: click, name: Greet}\n",
		"flows/right.yaml":       flow("Sent"),
		"flows/wrong.yaml":       flow("Lost"),
		"flows/data.json":        `{"rows": 3}`,
		"suite.yaml": "tasks:\n  - {name: by macro, macro: flows/right.yaml}\n" +
			"  - {name: judged outside, macro: flows/right.yaml, verify: exit 1}\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options := LoadOptions{Params: map[string]string{"unused": "x"}}
	report := mustRun(t, mustLoad(t, options, filepath.Join(dir, "flows"), filepath.Join(dir, "suite.yaml")), Options{Jobs: 2})
	want := map[string]bool{"right": true, "wrong": false, "by macro": true, "judged outside": false}
	for _, trial := range report.Trials {
		if passes, known := want[trial.Task]; !known || trial.Passed != passes || trial.Harmful || trial.Errored {
			t.Errorf("%+v", trial)
		}
	}
	var junit strings.Builder
	if err := report.WriteJUnit(&junit); err != nil || !strings.Contains(junit.String(), `tests="4" failures="2"`) {
		t.Errorf("%v\n%s", err, &junit)
	}
}
