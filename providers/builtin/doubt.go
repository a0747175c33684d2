package builtin

import (
	"context"
	"fmt"
	"strings"

	"jev/observe"
	"jev/providers"
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
)

const (
	maxChoices = 8
	setKey     = "export TYPESAFE_API_KEY=... (docs/models.md)"
)

// doubt is why no move is certain. It has choices if a person could settle it.
type doubt struct {
	reason   string
	question string
	choices  []bind.Move
}

func ambiguous(rivals []bind.Move) *doubt {
	var names []string
	for _, m := range rivals[:min(3, len(rivals))] {
		names = append(names, describe.Label(m.On.Element))
	}
	said := describe.Quote(rivals[0].Words.Quote())
	return &doubt{
		reason:   fmt.Sprintf("%s fits %d controls equally: %s", said, len(rivals), strings.Join(names, ", ")),
		question: "Which is meant by " + said + "?", choices: rivals,
	}
}

// unplaced names the words with no place, and offers the controls that their step could mean.
func (r *run) unplaced(t task) *doubt {
	step := t.steps[max(0, t.firstUnplaced())]
	var quoted []string
	for _, run := range r.goal.Words.Where(func(w parse.Word) bool { return t.Left.Holds(w) || w.Small() }).Runs() {
		quoted = append(quoted, describe.Quote(run.Quote()))
	}
	said := step.Words.Quote()
	if core := step.Words.Skip("and", "then"); len(core) > 0 {
		said = core.Quote()
	}
	if quoted == nil {
		quoted = []string{describe.Quote(said)}
	}
	d := &doubt{
		reason:   "found no certain place on the page for " + strings.Join(quoted, ", "),
		question: "Which is meant by " + describe.Quote(said) + "?",
	}
	for _, i := range rank.Elements(said, nil, r.page.Snapshot) {
		for _, c := range r.page.Find(func(c *bind.Control) bool { return c.Element == &r.page.Elements[i] && !c.Disabled }) {
			d.choices = append(d.choices, r.page.Offer(step, c)...)
		}
		if len(d.choices) >= maxChoices {
			break
		}
	}
	return d
}

// ask has a person settle a doubt, if there is one to ask.
func (d *doubt) ask(ctx context.Context, request providers.Request) *bind.Move {
	if request.Ask == nil || d.choices == nil {
		return nil
	}
	choices := d.choices[:min(len(d.choices), maxChoices)]
	options := make([]string, len(choices))
	for i, m := range choices {
		options[i] = inWords(m)
	}
	if chosen, ok := request.Ask(ctx, d.question, options); ok && chosen >= 0 && chosen < len(choices) {
		return &choices[chosen]
	}
	return nil
}

func inWords(m bind.Move) string {
	if m.Op.Op == "" {
		return "leave " + describe.Label(m.On.Element) + " as it is"
	}
	m.Op.Target = observe.Target{Role: m.On.Role, Name: m.On.Name, Within: m.On.Context}
	return describe.Action(m.Op)
}

// giveUp says what was understood and what was not, and how to go on.
func (r *run) giveUp(d *doubt) providers.Decision {
	var understood []string
	for _, m := range r.gather().Moves {
		understood = append(understood, inWords(m))
	}
	reason := d.reason
	if understood != nil {
		reason += "; understood, and not done: " + strings.Join(understood, "; ")
	}
	hint := fmt.Sprintf("name the page's labels in order, as in: %s. Or let a model decide: %s", example(r.page), setKey)
	return providers.Decision{Ending: providers.GaveUp, Reason: reason, Hint: hint, Memo: r}
}

// example is a literal goal in a page's labels.
func example(page *bind.Page) string {
	named := bind.Prefer(page.Find(func(c *bind.Control) bool { return c.Name != "" && !c.Disabled }),
		func(c *bind.Control) bool { return !c.InChrome }, func(c *bind.Control) bool { return !c.Covered })
	patterns := map[bind.Kind]string{bind.TextField: `type "..." into %s`, bind.List: `choose "..." in %s`, bind.Checkbox: "tick %s"}
	var steps []string
	for _, c := range named {
		if patterns[c.Kind] != "" && len(steps) < 2 {
			steps = append(steps, fmt.Sprintf(patterns[c.Kind], describe.Quote(c.Name)))
		}
	}
	button := "..."
	buttons := bind.Where(named, func(c *bind.Control) bool { return c.Kind == bind.Pressable })
	if buttons = bind.Prefer(buttons, func(c *bind.Control) bool { return c.Submits }); buttons != nil {
		button = buttons[0].Name
	}
	return strings.Join(append(steps, "click "+describe.Quote(button)), ", then ")
}
