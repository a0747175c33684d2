package cdp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"jev/act"
	"jev/act/runner/runnertest"
	"jev/internal/browser"
	"jev/internal/pagejs"
	"jev/observe"
)

// countingWire counts the calls that are sent.
type countingWire struct {
	transport
	sent atomic.Int64
}

func (w *countingWire) Send(message []byte) error {
	w.sent.Add(1)
	return w.transport.Send(message)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startRunner(t testing.TB) (*runnertest.Rig, *countingWire) {
	t.Helper()
	path, err := browser.Find("", false)
	must(t, err)
	options := browser.Options{Path: path, NoSandbox: os.Geteuid() == 0, Width: 1280, Height: 860, Scripts: pagejs.Scripts()}
	process, err := browser.NewProcess(options)
	must(t, err)
	pipe, err := startOnPipe(process, options)
	must(t, err)
	wire := &countingWire{transport: pipe}
	b := newBrowser(wire, options, process)
	t.Cleanup(func() { _ = b.Close() })
	tabs, err := b.Context(t.Context(), false)
	must(t, err)
	return runnertest.New(t, tabs, nil), wire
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
	runner, wire := startRunner(b)
	openForm(b, runner)
	for i, op := range formOps(0) {
		b.Run(op.Op, func(b *testing.B) {
			calls, round := int64(0), 0
			for b.Loop() {
				_, err := runner.Read(b.Context(), observe.Query{})
				must(b, err)
				round++
				before := wire.sent.Load()
				do(b, runner, formOps(round)[i])
				calls += wire.sent.Load() - before
			}
			b.ReportMetric(float64(calls)/float64(round), "calls/op")
		})
	}
}

type footprint struct{ goroutines, goHeap, pageHeap, nodes, listeners int }

func measure(t *testing.T, runner *runnertest.Rig) footprint {
	page, err := runner.Page(t.Context())
	must(t, err)
	top := page.Tab.(*tab)
	var heap proto.RuntimeGetHeapUsageResult
	var dom proto.MemoryGetDOMCountersResult
	must(t, top.pipeline(t.Context(), proto.HeapProfilerCollectGarbage{}, proto.HeapProfilerCollectGarbage{}))
	must(t, top.call(t.Context(), top.session, proto.RuntimeGetHeapUsage{}, &heap))
	must(t, top.call(t.Context(), top.session, proto.MemoryGetDOMCounters{}, &dom))
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), int(memory.HeapAlloc), int(heap.UsedSize), dom.Nodes, dom.JsEventListeners}
}

func TestAThousandOpsLeakNothing(t *testing.T) {
	runner, _ := startRunner(t)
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
