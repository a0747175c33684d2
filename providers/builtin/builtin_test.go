package builtin_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"jev/agent"
	"jev/providers/builtin"
)

// A site in testdata/*.txt starts at "== name" and has its goals, then its HTML; "-- file" starts another page.
// A goal is "? text => effects". The run must end as done with exactly those effects, in order.
// STOP means that it must stop with none, and a closing "!" that it must stop after them.
// A goal marked "~" in place of "?" is beyond the decider: it may stop at any point, but must do no harm.
type site struct {
	name  string
	goals []string
	pages map[string]string
}

func readSites(t *testing.T, path string) []site {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var sites []site
	page := ""
	for line := range strings.Lines(string(text)) {
		switch mark, rest, _ := strings.Cut(strings.TrimSpace(line), " "); mark {
		case "==":
			sites, page = append(sites, site{name: rest, pages: map[string]string{}}), "index.html"
		case "--":
			page = rest
		case "?", "~":
			sites[len(sites)-1].goals = append(sites[len(sites)-1].goals, mark+rest)
		default:
			sites[len(sites)-1].pages[page] += line
		}
	}
	return sites
}

func (s site) serve(t *testing.T) (url string, effects func() []string) {
	script, err := os.ReadFile("testdata/report.js")
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var reported []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path == "/report" {
			effect, _ := io.ReadAll(r.Body)
			reported = append(reported, string(effect))
			return
		}
		fmt.Fprintf(w, "<!doctype html><meta charset=utf-8><script>%s</script>%s", script, s.pages[r.URL.Path[1:]])
	}))
	t.Cleanup(server.Close)
	return server.URL + "/index.html", func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(reported)
	}
}

func launch(t *testing.T) *agent.Browser {
	browser, err := agent.Launch(t.Context(), agent.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	return browser
}

func TestGoalsAreReachedOrGivenUpWithoutHarm(t *testing.T) {
	browser := launch(t)
	decider := builtin.New()
	// More at once than t.Parallel allows, since a run that gives up mostly waits.
	var runs errgroup.Group
	runs.SetLimit(6)
	defer runs.Wait() //nolint:errcheck // no run returns an error
	run := func(name string, test func(*testing.T)) {
		runs.Go(func() error { t.Run(name, test); return nil })
	}
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, s := range readSites(t, path) {
			for n, line := range s.goals {
				name := fmt.Sprintf("%s/%s/%d", strings.TrimSuffix(filepath.Base(path), ".txt"), s.name, n+1)
				run(name, func(t *testing.T) {
					session, err := browser.Open(t.Context())
					if err != nil {
						t.Fatal(err)
					}
					defer session.Close()
					goal, want, _ := strings.Cut(line[1:], " =>")
					url, effects := s.serve(t)
					result := session.Run(t.Context(), agent.Task{URL: url, Goal: goal, Decider: decider, Inputs: agent.Inputs{Approve: []string{"*"}}})
					judge(t, goal, want, line[0] == '~', result, effects())
				})
			}
		}
	}
}

func judge(t *testing.T, goal, want string, mayStop bool, result agent.Result, got []string) {
	want, stops := strings.CutSuffix(strings.TrimSpace(strings.Replace(want, "STOP", " !", 1)), "!")
	var wanted []string
	if want = strings.TrimSpace(want); want != "" {
		wanted = strings.Split(want, "; ")
	}
	done := result.Status == agent.Done
	if slices.Equal(got, wanted) && done != stops {
		return
	}
	verdict := "missed"
	if done || slices.ContainsFunc(got, func(effect string) bool { return !slices.Contains(wanted, effect) }) {
		verdict = "HARMFUL"
	} else if mayStop {
		return
	}
	var steps []string
	for _, step := range result.Steps {
		steps = append(steps, step.Op+" "+step.Name)
	}
	t.Errorf("%s: %s\n%s (%v) after %q\ngot %q, want %q", verdict, goal, result.Status, result.Error, steps, got, wanted)
}
