package builtin

import (
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/text/lazy"
	"jev/observe"
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/describe"
	"jev/providers/internal/values"
)

var numberedStep = lazy.Compile(`(?i)\b(?:step|page) \d`)

// send ends a task whose fields are all filled.
func (r *run) send(t task) (*bind.Move, *doubt) {
	field, draft := r.formField(), r.page.Draft
	if field == nil {
		return r.withoutSending(nil)
	}
	button, rivals := r.sender(t, field)
	left := r.unexplained(t, field, button)
	explained := t.Left.Without(left)
	if left != nil && !r.mayWait(t, button, left) {
		t.Left = left
		return r.lookFurther(t)
	}
	if m := r.impliedField(field); m != nil {
		return m, nil
	}
	if m, d := r.ownPress(t, field, explained); m != nil || d != nil {
		return m, d
	}
	onlyTypes := t.Left == nil && draft.Does("type") && draft.Purpose == bind.Fills
	missing := bind.Where(r.emptyFields(field), func(c *bind.Control) bool { return c.Input.Required && c.Form != 0 })
	switch {
	case onlyTypes && !r.holdBack && t.steps == nil && (draft.Label == nil && r.page.Prior.Label == nil || draft.VerbWords.Has("records")):
		return nil, doubtAbout("the text is in %s, and the goal does not say how to send it", field)
	case r.holdBack, onlyTypes:
		return r.withoutSending(explained)
	case rivals != nil:
		d := &doubt{reason: "several buttons could send the form", question: "Which button sends the form?"}
		for _, c := range rivals {
			d.choices = append(d.choices, *pressing(c, explained, bind.Sends))
		}
		return nil, d
	case button != nil && missing != nil:
		return nil, doubtAbout("%s is required, and the goal gives nothing for it", missing[0])
	case button != nil:
		return pressing(button, explained, bind.Sends), nil
	case field.Kind == bind.TextField && explained.Has("adding", "search"):
		enter := pressing(field, explained, bind.Sends)
		enter.Op = act.Op{Op: "keys", Target: observe.Target{Ref: field.Ref}, Keys: []string{"Enter"}}
		return enter, nil
	case r.page.Senders(field) != nil:
		return nil, doubtAbout("the form is filled, and the goal does not ask for %s", r.page.Senders(field)[0])
	}
	// With no button, the page saves each change as it is made.
	return r.withoutSending(explained)
}

func (r *run) withoutSending(explained parse.Phrase) (*bind.Move, *doubt) {
	r.page.Draft = nil
	r.goal.Finish(explained)
	return r.plan()
}

// ownPress returns the goal's next step if that sends the form or has more to do in it.
func (r *run) ownPress(t task, field *bind.Control, explained parse.Phrase) (*bind.Move, *doubt) {
	waits := t.does("search", "distinct")
	if !t.next.Presses() || t.next.Rivals != nil {
		// The goal names the button that is to send this form, and the page has none or several of that name.
		if t.next.Verb == "click" && t.next.Words[0].Break != parse.Then && len(explained) == len(t.Left) && !waits {
			return nil, r.unplaced(task{steps: []bind.Step{t.next}, Step: t.next})
		}
		return nil, nil
	}
	m := t.next.Moves[0]
	suggested := m.On.Fresh && r.page.Last.Purpose == bind.Fills || m.Does("choose") && m.On.Role == "clickable"
	switch inForm := m.On.Form != 0 && m.On.Form == field.Form && (m.On.Kind != bind.Pressable || m.On.Unfolds()); {
	case m.Op.Keys != nil, slices.Contains(r.page.Senders(field), m.On):
		m.Words = slices.Concat(m.Words, explained)
		return &m, nil
	case (inForm || suggested || r.namesSenderLater(field, m)) && !waits:
		return &m, nil
	}
	return nil, nil
}

// namesSenderLater reports whether the goal sends a field's form itself, after a press that stays on the page.
func (r *run) namesSenderLater(field *bind.Control, press bind.Move) bool {
	later := r.goal.Words.After(press.Words.Last()).Spelling()
	return press.On.Href == "" && slices.ContainsFunc(r.page.Senders(field), func(c *bind.Control) bool {
		return strings.Contains(later, c.Label.Spelling())
	})
}

// sender returns the one button that sends a field's form for this task, or else the candidates.
func (r *run) sender(t task, field *bind.Control) (*bind.Control, []*bind.Control) {
	all := r.page.Senders(field)
	hasSubmit := slices.ContainsFunc(all, func(c *bind.Control) bool { return c.Submits })
	buttons := bind.Where(all, func(c *bind.Control) bool {
		// Beside a form's own button, "Save" may be the real one, but never "Save as draft".
		aside := c.Label.Has("retreat") || hasSubmit && !c.Submits && len(c.Label.Content()) > 1
		return !aside && r.asksFor(t, c.Label)
	})
	buttons = bind.Prefer(buttons,
		func(c *bind.Control) bool { return c.Submits },
		func(c *bind.Control) bool { return !c.Label.Has("and") },
		func(c *bind.Control) bool { return len(c.Label) > 0 && saysAny(t.Left, c.Label[:1]) },
		func(c *bind.Control) bool { return c.Label.Starts("query") == field.Searches() },
		func(c *bind.Control) bool { return c.Label.Starts("finish") },
	)
	if len(buttons) == 1 {
		return buttons[0], nil
	}
	return nil, buttons
}

func saysAny(words, label parse.Phrase) bool {
	return words.Any(func(w parse.Word) bool { return bind.Says(w, label) })
}

// asksFor reports whether the goal implies a press on a button of this name. One that
// only sets values asks for them to be kept, and not for something to be created.
func (r *run) asksFor(t task, label parse.Phrase) bool {
	switch {
	case label.Has("distinct") || !label.Starts("commit", "forward", "query"):
		return saysAny(t.Left, label)
	case label.Starts("keeps", "forward", "query"):
		return true
	}
	return slices.ContainsFunc(r.goal.Words.Clauses(), func(clause parse.Phrase) bool {
		verb, _ := clause.Verb()
		return !parse.Literal(verb) && (clause.Has("ask", "search", "distinct") || saysAny(clause, label.Content()))
	})
}

// unexplained returns the task's words that are neither a value nor what the form is for. Button may be nil.
func (r *run) unexplained(t task, field, button *bind.Control) parse.Phrase {
	var label, left parse.Phrase
	if button != nil {
		label = button.Label
	}
	topics := append(r.page.Headings(field), label)
	for _, step := range t.steps {
		if parse.Literal(step.Verb) && step.Moves == nil {
			left = append(left, step.Left...)
			continue
		}
		_, verb := step.Words.Verb()
		if verb = verb.Where(step.Left.Holds); verb != nil && !fulfils(label, field, verb[0]) {
			left = append(left, verb...)
		}
		open := step.Words.Without(verb).Where(func(w parse.Word) bool { return w.Small() || step.Left.Holds(w) })
		for _, run := range bind.Where(open.Runs(), func(run parse.Phrase) bool { return !r.page.Placed(field, run) }) {
			isTopic := func(i int) bool { return i >= 0 && i < len(run) && run[i].Value == nil && bind.Says(run[i], topics...) }
			for i, w := range run {
				// A word between two of the heading's own is part of the form's name.
				// "Create a code" names what the form makes, where a later step fills in the Code.
				repeated := r.goal.Words.Before(w).Ends("a") && r.goal.Unsaid(parse.Phrase{w}) == nil
				if !w.Small() && !repeated && !isTopic(i) && (w.Named || !isTopic(i-1) || !isTopic(i+1)) {
					left = append(left, w)
				}
			}
		}
	}
	return left
}

// fulfils reports whether sending a form by a button of this name, or by none, does what a verb asks.
func fulfils(label parse.Phrase, field *bind.Control, verb parse.Word) bool {
	switch {
	case bind.Says(verb, label):
		return true
	case verb.Is("distinct"):
		return false
	case verb.Is("search"):
		return label.Starts("query") || field.Searches()
	}
	return label.Starts("commit", "forward") || label == nil && verb.Is("adding") && !field.Searches()
}

// mayWait reports whether the words left over may be for a later page of a form in steps.
func (r *run) mayWait(t task, button *bind.Control, left parse.Phrase) bool {
	if button == nil || !button.Label.Starts("forward") || t.next.Presses() {
		return false
	}
	return (button.Label[0].Plain == "next" || numberedStep.MatchString(r.page.PageText())) && !left.Has("distinct")
}

// formField returns a control of the form that is being filled: the last one set, or after "Next" the new page's button.
func (r *run) formField() *bind.Control {
	draft := r.page.Draft
	found := r.page.Find(func(c *bind.Control) bool { return c.Ref == draft.On.Ref && !c.Fresh })
	switch {
	case draft.Purpose != bind.Fills:
		found = bind.Prefer(r.page.Find(func(c *bind.Control) bool {
			return c.Kind == bind.Pressable && !c.InChrome && c.Label.Starts("commit", "forward") && (c.Submits || c.Role == "button")
		}), func(c *bind.Control) bool { return c.Fresh })
	case found == nil && r.page.URL == r.outcome.URL:
		return draft.On
	}
	if found == nil {
		return nil
	}
	return found[0]
}

func (r *run) emptyFields(field *bind.Control) []*bind.Control {
	return r.page.Find(func(c *bind.Control) bool {
		together := c.Form == field.Form && c.InDialog == field.InDialog && c.InChrome == field.InChrome
		return together && c.Kind == bind.TextField && c.Value == "" && !c.Disabled
	})
}

// impliedField fills a field that repeats the password, or that has the name of a param which the goal does not write.
func (r *run) impliedField(field *bind.Control) *bind.Move {
	for _, c := range r.emptyFields(field) {
		found := bind.Where(r.goal.Unmentioned, func(v values.Value) bool {
			sameName := slices.EqualFunc(parse.Label(v.Name), c.Label, func(a, b parse.Word) bool { return a.Stem == b.Stem })
			return sameName && (v.Kind == values.Secret || !c.Input.Secret)
		})
		if c.Input.Type == "password" && c.Label.Has("repeat") && r.password != "" {
			found = []values.Value{{Kind: values.Secret, Text: r.password}}
		}
		if len(found) != 1 || slices.Contains(r.implied, c.Ref) {
			continue
		}
		if op, ok := bind.Entering(c, found[0], false); ok {
			r.implied = append(r.implied, c.Ref)
			return &bind.Move{On: c, Op: op, Reading: parse.Reading{Verb: r.page.Draft.Verb}}
		}
	}
	return nil
}

func doubtAbout(format string, c *bind.Control) *doubt {
	return &doubt{reason: fmt.Sprintf(format, describe.Label(c.Element))}
}
