package builtin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
	"jev/providers/internal/values"
)

const (
	maxChoices = 8
	setKey     = "export TYPESAFE_API_KEY=... (docs/models.md)"
)

// doubt is why no move is certain. It has choices if a person could settle it.
type doubt struct {
	reason   string
	question string
	choices  []move
}

func (r *run) ambiguous(rivals []move) *doubt {
	var names []string
	for _, m := range rivals[:min(3, len(rivals))] {
		names = append(names, describe.Label(m.on.Element))
	}
	said := describe.Quote(r.quote(rivals[0].clause.span))
	return &doubt{
		reason:   fmt.Sprintf("%s fits %d controls equally: %s", said, len(rivals), strings.Join(names, ", ")),
		question: "Which is meant by " + said + "?", choices: rivals,
	}
}

// unplaced names the words with no place, and offers the controls that their clause could mean.
func (r *run) unplaced(t task) *doubt {
	cl := t.clauses[max(0, slices.IndexFunc(t.clauses, func(c clause) bool { return slices.ContainsFunc(t.left, c.holds) }))]
	var quoted []string
	for _, s := range r.phrases(t.left) {
		quoted = append(quoted, describe.Quote(r.quote(s)))
	}
	said := r.quote(span{r.firstWord(cl.span, "and", "then"), cl.to})
	if quoted == nil {
		quoted = []string{describe.Quote(said)}
	}
	d := &doubt{
		reason:   "found no certain place on the page for " + strings.Join(quoted, ", "),
		question: "Which is meant by " + describe.Quote(said) + "?",
	}
	given := where(r.valuesIn(cl), func(v value) bool { return v.Kind != values.Name && slices.Contains(t.left, v.from) })
	for _, i := range rank.Elements(said, nil, r.page) {
		at := slices.IndexFunc(r.controls, func(c *control) bool { return c.Element == &r.page.Elements[i] })
		if at >= 0 && !r.controls[at].Disabled && len(d.choices) < maxChoices {
			d.choices = append(d.choices, r.offer(cl, r.controls[at], given)...)
		}
	}
	return d
}

// offer returns the move that a clause would make on a control, if a person said that this one is meant.
func (r *run) offer(cl clause, c *control, given []value) []move {
	m := move{on: c, words: cl.indexes(), clause: cl}
	var fits bool
	switch {
	case cl.does(gestures...) && !cl.does("drag"), given == nil && !cl.literal():
		m.op, m.purpose, fits = r.gesture(cl, c)
	case c.kind == checkbox && cl.does("tick", "untick"):
		m.op, fits = toggling(c, cl.does("tick")), !r.has(cl.span, "not")
	case c.kind == textField && given != nil:
		v := given[len(given)-1]
		if len(given) > 1 || !cl.literal() {
			m.words = v.indexes()
		}
		m.op, fits = entering(cl, c, v.Value)
	}
	if m.op.Ref = c.Ref; !fits {
		return nil
	}
	return []move{m}
}

// ask has a person settle a doubt, if there is one to ask.
func (r *run) ask(ctx context.Context, request providers.Request, d *doubt) *move {
	if request.Ask == nil || d.choices == nil {
		return nil
	}
	choices := d.choices[:min(len(d.choices), maxChoices)]
	options := make([]string, len(choices))
	for i, m := range choices {
		options[i] = m.describe()
	}
	if chosen, ok := request.Ask(ctx, d.question, options); ok && chosen >= 0 && chosen < len(choices) {
		return &choices[chosen]
	}
	return nil
}

func (m move) describe() string {
	if m.op.Op == "" {
		return "leave " + describe.Label(m.on.Element) + " as it is"
	}
	m.op.Target = observe.Target{Role: m.on.Role, Name: m.on.Name, Within: m.on.Context}
	return describe.Action(m.op)
}

// giveUp says what was understood and what was not, and how to go on.
func (r *run) giveUp(d *doubt) providers.Decision {
	var understood []string
	for _, m := range r.gather().moves {
		understood = append(understood, m.describe())
	}
	reason := d.reason
	if understood != nil {
		reason += "; understood, and not done: " + strings.Join(understood, "; ")
	}
	hint := fmt.Sprintf("name the page's labels in order, as in: %s. Or let a model decide: %s", r.example(), setKey)
	return providers.Decision{Ending: providers.GaveUp, Reason: reason, Hint: hint, Memo: r}
}

// example is a literal goal in this page's labels.
func (r *run) example() string {
	named := prefer(where(r.controls, func(c *control) bool { return c.Name != "" && !c.Disabled }),
		func(c *control) bool { return !c.InChrome }, func(c *control) bool { return !c.Covered })
	var steps []string
	for _, c := range named {
		pattern := map[kind]string{textField: `type "..." into %s`, list: `choose "..." in %s`, checkbox: "tick %s"}[c.kind]
		if pattern != "" && len(steps) < 2 {
			steps = append(steps, fmt.Sprintf(pattern, describe.Quote(c.Name)))
		}
	}
	buttons := prefer(where(named, func(c *control) bool { return c.kind == pressable }), func(c *control) bool { return c.Submits })
	if buttons == nil {
		return strings.Join(append(steps, `click "..."`), ", then ")
	}
	return strings.Join(append(steps, "click "+describe.Quote(buttons[0].Name)), ", then ")
}
