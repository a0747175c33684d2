package main

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
	"jev/macros"
)

// The first release wrote the store, exports, progress file and eval results in this folder, on the pages beside
// them. replays.json holds what its own replays did. Never write any of them again.
const (
	release1       = "testdata/release1"
	release1Origin = "http://127.0.0.1:18220/"
	release1Secret = "tulip-4417"
)

func serveRelease1(t *testing.T) *testsite.Site {
	site := testsite.Serve(t, "")
	site.Mux.Handle("/", http.FileServer(http.Dir(release1+"/pages")))
	site.Mux.HandleFunc("/__report", func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/report"
		site.Mux.ServeHTTP(w, r)
	})
	return site
}

// release1Shell has a copy of the folder as its home and as its current folder.
func release1Shell(t *testing.T, env ...string) *shell {
	sh := newShell(t, append(env, "CODE="+release1Secret)...)
	if err := os.CopyFS(sh.dir, os.DirFS(release1)); err != nil {
		t.Fatal(err)
	}
	return sh
}

func (s *shell) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

func TestFirstReleaseMacrosReplay(t *testing.T) {
	sh := release1Shell(t)
	var replays []struct {
		Macro, Page string
		Params      map[string]string
		Status      agent.Status
		Reports     []string
	}
	if err := json.Unmarshal([]byte(sh.read("replays.json")), &replays); err != nil {
		t.Fatal(err)
	}
	store, err := macros.OpenStore(t.Context(), sh.dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	browser := agenttest.Launch(t, agent.Options{})
	for _, want := range replays {
		t.Run(want.Macro, func(t *testing.T) {
			t.Parallel()
			saved, err := store.Load(t.Context(), want.Macro, 0)
			if err != nil {
				t.Fatal(err)
			}
			site := serveRelease1(t)
			session, _ := agenttest.Visit(t, browser, site.URL)
			replay := agent.Replay{Macro: saved.Macro, URL: site.URL + want.Page, Inputs: agent.Inputs{Params: want.Params}}
			for _, name := range saved.Macro.Secrets {
				replay.Secrets = append(replay.Secrets, agent.Secret{Name: name, Value: release1Secret})
			}
			if result := session.Replay(t.Context(), replay); result.Status != want.Status {
				t.Errorf("it ended %s, want %s: %v", result.Status, want.Status, cmp.Or(result.Error, &agent.Error{}))
			}
			site.WantReports(t, want.Reports...)
		})
	}
}

func TestFirstReleaseExportsImportAndReplay(t *testing.T) {
	site, sh := serveRelease1(t), release1Shell(t)
	for _, name := range []string{"dialog", "look-alikes", "card-by-title"} {
		sh.run(0, "macro", "import", "exports/"+name+".json", "--name", "imported")
		stored := strings.Replace(sh.run(0, "macro", "export", name), name, "imported", 1)
		if imported := sh.run(0, "macro", "export", "imported"); imported != stored {
			t.Errorf("the export gives\n%s\nand the store\n%s", imported, stored)
		}
	}
	sh.run(0, "macro", "run", "imported", "--url", site.URL+"office/", "--param", "project=Borealis")
	site.WantReports(t, "follow:Borealis")
}

// Of its five rows, two of three equal ones were done, and one had failed with nothing sent.
func TestFirstReleaseRowsJobGoesOn(t *testing.T) {
	site, sh := serveRelease1(t), release1Shell(t)
	testsite.Write(t, sh.dir, "here.json", strings.ReplaceAll(sh.read("exports/dialog.json"), release1Origin, site.URL))
	sh.run(0, "macro", "import", "here.json")
	testsite.Write(t, sh.dir, "rows/remarks.csv", strings.Replace(sh.read("rows/remarks.csv"), "INV-9999", "INV-1042", 1))
	for range 2 {
		printed := sh.run(0, "macro", "run", "dialog", "--rows", "rows/remarks.csv", "--out", "rows/results.csv")
		wantText(t, printed, "5 of 5 rows done")
		site.WantReports(t, "remark:INV-1042=lost", "remark:INV-1041=12.50", "remark:INV-1044=last")
	}
}

func TestFirstReleaseEvalFilesOpen(t *testing.T) {
	site := serveRelease1(t)
	sh := release1Shell(t, "SITE="+strings.TrimSuffix(site.URL, "/"))
	sh.run(0, "eval", "eval/tasks.yaml", "--out", "now.jsonl")
	site.WantReports(t, "remind:INV-1042", "unlocked:true")
	for _, earlier := range []string{"eval/result.jsonl", "eval/result.json"} {
		sh.run(0, "eval", "compare", earlier, "now.jsonl")
	}
}
