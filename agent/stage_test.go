package agent_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/internal/testsite"
	"jev/macros"
	"jev/observe"
)

// stage is one page whose body is replaced in place. It notes the id of whatever gets a click or text.
type stage struct{ session *agent.Session }

func launch(t *testing.T) *agent.Browser {
	browser, err := agent.Launch(t.Context(), agent.Options{AllowJS: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { browser.Close() })
	return browser
}

func newStage(t *testing.T, browser *agent.Browser) stage {
	site := testsite.Serve(t, `<script>
		hits = new Set()
		for (const kind of ["click", "input"]) addEventListener(kind, (event) => {
			if (event.target.closest("a")) event.preventDefault()
			hits.add(event.target.closest("a, button, input")?.id || "another")
		})
	</script><body>`)
	session, err := browser.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := session.Observe(t.Context(), agent.Look{URL: site.URL}); err != nil {
		t.Fatal(err)
	}
	return stage{session}
}

func (s stage) eval(t *testing.T, js string) string {
	result := s.session.Act(t.Context(), agent.Batch{Ops: []act.Op{{Op: "eval", JS: js}}})
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	return strings.Trim(result.Steps[0].Output, `"`)
}

func (s stage) show(t *testing.T, html string) {
	quoted, _ := json.Marshal(html)
	s.eval(t, "hits.clear(), document.body.innerHTML = "+string(quoted)+", 0")
}

func paramOf(value string) agent.Inputs {
	inputs := agent.Inputs{Approve: []string{"*"}}
	if value != "" {
		inputs.Params = map[string]string{"p": value}
	}
	return inputs
}

// record clicks, or types into, the control with the id "it".
func (s stage) record(t *testing.T, d drift) macros.Macro {
	s.show(t, d.before)
	s.eval(t, "it.focus()")
	seen, err := s.session.Observe(t.Context(), agent.Look{})
	if err != nil {
		t.Fatal(err)
	}
	el := seen.Page.Elements[slices.IndexFunc(seen.Page.Elements, func(el observe.Element) bool { return el.Focused })]
	op := act.Op{Op: "click", Target: observe.Target{Ref: el.Ref}}
	if d.within != "" {
		op.Target = observe.Target{Role: el.Role, Name: el.Name, Within: d.within}
	}
	if el.Editable {
		op.Op, op.Text = "type", "text"
	}
	s.session.StartRecording()
	result := s.session.Act(t.Context(), agent.Batch{Ops: []act.Op{op}, Inputs: paramOf(d.param[0])})
	draft, err := s.session.StopRecording("m", "")
	if result.Error != nil || err != nil || draft.Warnings != nil {
		t.Fatalf("recording %+v: %v, %v, %v", d, result.Error, err, draft.Warnings)
	}
	// The page stays open, and is whole from the start, so there is nothing to wait for.
	draft.Macro.URL, draft.Macro.Steps[0].Op.TimeoutMS = "", 1
	return draft.Macro
}

// replay approves everything, so that only the matcher can stop it, and returns the ids that got input.
func (s stage) replay(t *testing.T, macro macros.Macro, html, param string) (string, agent.Result) {
	return s.play(t, agent.Replay{Macro: macro, Inputs: paramOf(param)}, html)
}

func (s stage) play(t *testing.T, replay agent.Replay, html string) (string, agent.Result) {
	s.show(t, html)
	result := s.session.Replay(t.Context(), replay)
	return s.eval(t, "[...hits].join()"), result
}
