package agent_test

import (
	"context"
	"strings"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/assert"
	"jev/internal/fault"
	"jev/macros"
	"jev/observe"
	"jev/providers"
)

// aiming is a decider that uses these targets in turn, and then says done.
type aiming struct{ targets []observe.Target }

func (a *aiming) Decide(_ context.Context, request providers.Request) (providers.Decision, error) {
	if len(a.targets) == 0 {
		return providers.Decision{Ending: providers.Done}, nil
	}
	found, err := a.targets[0].Find(request.Page)
	if err != nil {
		return providers.Decision{}, err
	}
	a.targets = a.targets[1:]
	op := act.Op{Op: "click", Target: observe.Target{Ref: found.Element.Ref}}
	if found.Element.Editable {
		op.Op, op.Text = "type", "text"
	}
	return providers.Decision{Ops: []act.Op{op}}, nil
}

func TestHealingFindsAControlAgainButNoOtherSubject(t *testing.T) {
	crew := func(button string, rows ...string) string {
		return "<h1>Crew</h1>" + strings.Replace(table(button, rows...), "<table>", "<table><tr><th>Member<th>Manager<th>", 1)
	}
	section := func(title, field, id string) string {
		return "<section><h2>" + title + " address</h2><label>" + field + " <input id=" + id + "></label></section>"
	}
	byRow := drift{before: crew("Remind", "*Ann|Eve", "Bo|Eve"), within: "{{p}}", param: [2]string{"Ann", "Bo"}}
	bySection := drift{before: "<h1>Places</h1>" + section("Home", "City", "it") + section("Work", "City", "work"), within: "Home address"}
	stage := newStage(t, launch(t))
	for name, c := range map[string]struct {
		drift
		page   string
		chosen observe.Target
		want   string
	}{
		"renamed in its row":        {byRow, crew("Nudge", "Cy|Eve", "*Bo|Eve"), observe.Target{Name: "Nudge", Within: "Bo"}, "it"},
		"renamed, in another row":   {byRow, crew("Nudge", "Cy|Bo", "*Bo|Eve"), observe.Target{Name: "Nudge", Within: "Cy"}, ""},
		"the row is gone":           {byRow, crew("Remind", "Cy|Bo"), observe.Target{Name: "Remind"}, ""},
		"a button for all the rows": {byRow, crew("Open", "Bo|Eve") + other("Remind all"), observe.Target{Name: "Remind all"}, ""},
		"renamed in its section":    {bySection, "<h1>Places</h1>" + section("Home", "Town", "it"), observe.Target{Name: "Town"}, "it"},
		"the section is gone":       {bySection, "<h1>Places</h1>" + section("Work", "Town", "work"), observe.Target{Name: "Town"}, ""},
	} {
		macro := stage.record(t, c.drift)
		macro.Goal, macro.Checks = "Do it", []assert.Check{{Type: "element_exists", Target: observe.Target{Role: "heading"}}}
		var healed *macros.Draft
		replay := agent.Replay{
			Macro: macro, Inputs: paramOf(c.param[1]), Heal: &aiming{[]observe.Target{c.chosen}},
			OnHealed: func(draft macros.Draft) { healed = &draft },
		}
		got, result := stage.play(t, replay, c.page)
		if heals := c.want != ""; got != c.want || (healed != nil) != heals || (result.Status == agent.Done) != heals {
			t.Errorf("%s: input went to %q, it ended %s (%v), and saved %+v", name, got, result.Status, result.Error, healed)
		}
	}
}

func TestHealingChoosesNoOtherOptionThanAParamNames(t *testing.T) {
	macro, err := macros.Import(strings.NewReader("{goal: Pick, steps: [{op: select, name: Size, value: '{{p}}', timeout_ms: 1}]}"))
	if err != nil {
		t.Fatal(err)
	}
	replay := agent.Replay{Macro: macro, Inputs: paramOf("Huge"), Heal: &aiming{}}
	_, result := newStage(t, launch(t)).play(t, replay, "<select aria-label=Size><option>Small<option>Large</select>")
	if result.Error == nil || result.Error.Code != fault.NoSuchOption {
		t.Errorf("it ended %s: %v", result.Status, result.Error)
	}
}

func TestAParamThatAGoalUsesTwiceAlsoPicksTheRow(t *testing.T) {
	page := func(rows ...string) string { return "<label>Customer <input></label>" + table("Remind", rows...) }
	stage := newStage(t, launch(t))
	save := func(goal string, steps ...observe.Target) (macros.Draft, error) {
		stage.session.StartRecording()
		stage.session.Run(t.Context(), agent.Task{Goal: goal, Decider: &aiming{steps}, Inputs: paramOf("text")})
		return stage.session.StopRecording("m", goal)
	}

	stage.show(t, page("memo", "text"))
	draft, err := save("Type {{p}} and remind {{p}}", observe.Target{Name: "Customer"}, observe.Target{Name: "Remind", Within: "text"})
	if err != nil {
		t.Fatal(err)
	}
	draft.Macro.URL = ""
	if got, result := stage.replay(t, draft.Macro, page("*42", "text"), "42"); got != "another,it" {
		t.Errorf("input went to %q: %v", got, result.Error)
	}

	stage.show(t, "<input type=search aria-label=Find>"+table("Open", "textile", "context"))
	_, err = save("Look for {{p}} and open the first", observe.Target{Name: "Find"}, observe.Target{Name: "Open", Within: "textile"})
	if err == nil || !strings.Contains(err.Error(), `picks the row "textile" by fixed text`) {
		t.Errorf("a search for a param and then a fixed row: %v", err)
	}
}
