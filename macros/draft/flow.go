package draft

import (
	"slices"
	"strings"

	"jev/act"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/match"
	"jev/observe"
)

// addFlow keeps a flow op as it was written, and gives the steps inside it their context.
func (r *recorder) addFlow(done Performed) {
	// Mapping makes a deep copy.
	ops := []act.Op{done.Op.MapText(func(_, text string) string { return text })}
	var step macros.Step
	act.Walk(ops, func(path string, op *act.Op) {
		inner := strings.TrimPrefix(path, "1.")
		performed := done.Inner[inner]
		if path == "1" {
			performed = done
		}
		op.Confirm = false
		for i := range op.Fields {
			op.Fields[i].Confirm = false
		}
		if op.Ref != "" && performed.Element != nil {
			op.Target = targetOf(performed.Element)
		}
		if performed.IntoSecret {
			performed.Op = *op
			r.hideTyped(&performed)
			op.Text = performed.Op.Text
		}
		recorded := macros.Step{Accepted: performed.Accepted}
		if performed.Element != nil && !op.Is(act.Composite) {
			recorded.Context = r.describeUnplaced(performed.Page, performed.Element, op.Target)
		}
		step.SetInner(inner, recorded)
	})
	step.Op = ops[0]
	// What the page shows from here on depends on what the flow met.
	r.led = true
	r.macro.Steps = append(r.macro.Steps, step)
}

func targetOf(el *observe.Element) observe.Target {
	return observe.Target{Role: el.Role, Name: el.Name, Within: strings.TrimSuffix(el.Context, "…")}
}

// usesKeptValue reports whether a target is named by a value that an earlier step has read.
func (r *recorder) usesKeptValue(target observe.Target) bool {
	return slices.ContainsFunc(placeholder.Names(target.Name+" "+target.Within), func(name string) bool { return !r.taken(name) })
}

// describeUnplaced records what holds of a target whichever record or value it is used with.
func (r *recorder) describeUnplaced(page *observe.Snapshot, el *observe.Element, written observe.Target) *macros.Context {
	context := &macros.Context{
		Naming: observe.Naming, Unplaced: true, Region: (&around.Control{Element: el}).Region(),
		OnSite: el.Href != "" && around.OnSite(el.Href, page),
	}
	context.Others = lookalikes(macros.Step{Op: act.Op{Target: written}, Context: context}, r.known.values, page, el)
	return context
}

// lookalikes lists the controls that may never stand in for el. Those in other rows are left out, since the keys exclude them.
func lookalikes(step macros.Step, values map[string]string, page *observe.Snapshot, el *observe.Element) []string {
	var others []string
	for _, alike := range match.Lookalikes(step, values, page) {
		other := alike.Role + " " + alike.Name
		if around.Identity(alike) != around.Identity(el) && !slices.Contains(others, other) && len(others) < maxOthers {
			others = append(others, other)
		}
	}
	return others
}
