package runnertest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"testing"

	"jev/act"
	"jev/act/runner/runnertest"
	"jev/internal/browser"
	"jev/internal/browser/cdp"
	"jev/internal/pagejs"
	"jev/observe"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startRunner(t testing.TB) *runnertest.Rig {
	t.Helper()
	path, err := browser.Find("", false)
	must(t, err)
	options := browser.Options{Path: path, NoSandbox: os.Geteuid() == 0, Width: 1280, Height: 860, Scripts: pagejs.Scripts()}
	b, err := cdp.Launch(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { _ = b.Close() })
	tabs, err := b.Context(t.Context(), false)
	must(t, err)
	return runnertest.New(t, tabs, nil)
}

func inspect(t testing.TB, runner *runnertest.Rig) cdp.Inspector {
	page, err := runner.Page(t.Context())
	must(t, err)
	return cdp.Inspect(page.Tab)
}

func do(t testing.TB, runner *runnertest.Rig, op act.Op) {
	t.Helper()
	_, err := runner.Do(t.Context(), op)
	must(t, err)
}

// openForm's button replaces itself, so that each click leaves an element behind that nothing should hold.
func openForm(t testing.TB, runner *runnertest.Rig) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE HTML><input aria-label="Name"><select aria-label="Size"><option>0<option>1</select>
			<input type="checkbox" aria-label="Gift"><p><button onclick="this.outerHTML = this.outerHTML">Save</button>`)
	}))
	t.Cleanup(site.Close)
	do(t, runner, act.Op{Op: "nav", URL: site.URL})
}

func formOps(round int) []act.Op {
	return []act.Op{
		{Op: "type", Target: observe.Target{Name: "Name"}, Text: fmt.Sprint("Kim ", round)},
		{Op: "select", Target: observe.Target{Name: "Size"}, Value: fmt.Sprint(round % 2)},
		{Op: "toggle", Target: observe.Target{Name: "Gift"}},
		{Op: "click", Target: observe.Target{Name: "Save"}},
	}
}

func BenchmarkCallsPerOp(b *testing.B) {
	runner := startRunner(b)
	openForm(b, runner)
	tab := inspect(b, runner)
	for i, op := range formOps(0) {
		b.Run(op.Op, func(b *testing.B) {
			calls, round := 0, 0
			for b.Loop() {
				_, err := runner.Read(b.Context(), observe.Query{})
				must(b, err)
				round++
				before := tab.Calls()
				do(b, runner, formOps(round)[i])
				calls += tab.Calls() - before
			}
			b.ReportMetric(float64(calls)/float64(round), "calls/op")
		})
	}
}

type footprint struct{ goroutines, goHeap, pageHeap, nodes, listeners int }

func measure(t *testing.T, runner *runnertest.Rig) footprint {
	tab := inspect(t, runner)
	var heap struct{ UsedSize float64 }
	var dom struct{ Nodes, JsEventListeners int }
	for range 2 {
		must(t, tab.Ask(t.Context(), "HeapProfiler.collectGarbage", map[string]any{}, nil))
	}
	must(t, tab.Ask(t.Context(), "Runtime.getHeapUsage", map[string]any{}, &heap))
	must(t, tab.Ask(t.Context(), "Memory.getDOMCounters", map[string]any{}, &dom))
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), int(memory.HeapAlloc), int(heap.UsedSize), dom.Nodes, dom.JsEventListeners}
}

func TestAThousandOpsLeakNothing(t *testing.T) {
	runner := startRunner(t)
	openForm(t, runner)
	rounds := func(count int) footprint {
		for round := range count {
			for _, op := range formOps(round) {
				do(t, runner, op)
			}
		}
		return measure(t, runner)
	}
	before, after := rounds(25), rounds(250)
	t.Logf("before %+v, after %+v", before, after)
	// The browser's undo history keeps a text node for each round. A kept button would add two more.
	if after.goroutines > before.goroutines+5 || after.goHeap > before.goHeap+300<<10 || after.pageHeap > before.pageHeap+700<<10 ||
		after.nodes > before.nodes+250+50 || after.listeners > before.listeners+50 {
		t.Error("something grew with the ops")
	}
}
