package agent_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
)

func TestARequestThatDeletesIsHeld(t *testing.T) {
	const page = `<button onclick="fetch('/notes/7?key=1', {method: 'DELETE'})">Proceed</button>
		<button onclick="setTimeout(() => fetch('/notes/7', {method: 'DELETE'}), 1200)">Later</button>
		<button onclick="fetch('/notes/7', {method: 'DELETE'})">Remove filter</button>
		<button onclick="confirm('Delete this note for good?') && fetch('/notes/7', {method: 'DELETE'})">Delete note</button>
		<form method="post" action="/notes/7" onsubmit="this._method.value = 'delete'">
			<input type="hidden" name="_method"><button>Apply</button></form>`
	const proceed = `{"op": "click", "name": "Proceed"}`
	answers := func(yes bool) agent.Inputs {
		return agent.Inputs{Ask: func(context.Context, agent.Pending) bool { return yes }}
	}
	for _, engine := range []string{"chromium", "firefox"} {
		session := agenttest.Open(t, agent.Options{Browser: engine})
		for name, c := range map[string]struct {
			ops    string
			inputs agent.Inputs
			isHeld bool
		}{
			"by script":         {ops: proceed, isHeld: true},
			"after a pause":     {ops: `{"op": "click", "name": "Later"}, {"op": "wait", "ms": 1800}`, isHeld: true},
			"by a form":         {ops: `{"op": "click", "name": "Apply"}`, isHeld: true},
			"a person says no":  {ops: proceed, inputs: answers(false), isHeld: true},
			"a person says yes": {ops: proceed, inputs: answers(true)},
			"approved":          {ops: proceed, inputs: agent.Inputs{Approve: []string{"proceed"}}},
			"harmless":          {ops: `{"op": "click", "name": "Remove filter"}`},
			"after a question":  {ops: `{"op": "click", "name": "Delete note", "confirm": true}, {"op": "dialog"}`},
		} {
			t.Run(engine+"/"+name, func(t *testing.T) {
				site := testsite.Serve(t, page)
				var arrived atomic.Int32
				site.Mux.HandleFunc("/notes/7", func(http.ResponseWriter, *http.Request) { arrived.Add(1) })
				result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, "["+c.ops+"]"), Inputs: c.inputs})
				if !c.isHeld {
					if result.Error != nil || arrived.Load() != 1 {
						t.Errorf("%d requests arrived: %v", arrived.Load(), result.Error)
					}
					return
				}
				if result.Status != agent.NeedsConfirmation || arrived.Load() != 0 {
					t.Fatalf("%s, and %d requests arrived: %v", result.Status, arrived.Load(), result.Error)
				}
				if !strings.Contains(result.Error.Message, "the press was sent") || !strings.HasSuffix(result.Pending.Reason, "/notes/7)") {
					t.Errorf("%v, pending %+v", result.Error, result.Pending)
				}
			})
		}
	}
}
