package builtin

import (
	"slices"

	"jev/act"
	"jev/internal/text/lazy"
	"jev/observe"
	"jev/providers/internal/describe"
	"jev/providers/internal/values"
)

var numberedStep = lazy.Compile(`(?i)\b(?:step|page) \d`)

// senders are the buttons that could send a field's form.
func (r *run) senders(field *control) []*control {
	buttons := where(r.controls, func(c *control) bool {
		name := c.name()
		// A dialog often has its buttons below the form.
		belongs := c.Form == field.Form || c.Form == 0 && c.InDialog && field.InDialog
		if c.kind != pressable || c.Href != "" || !belongs || name.has("retreat") && !name.opens("commit") {
			return false
		}
		beside := c.InDialog == field.InDialog && c.InChrome == field.InChrome && (c.Record() == nil || field.Record() != nil)
		// Outside a form, "Add" sends a text, and has nothing to do with a box that was ticked.
		suits := field.kind == textField || field.InDialog || name.opens("finish", "forward", "query")
		return c.Submits && c.Form != 0 || beside && suits && !c.unfolds() && name.opens("commit", "forward", "query", "finish")
	})
	if record := field.Record(); record != nil {
		// Another row's button is never this row's.
		buttons = where(buttons, func(c *control) bool {
			other := record.Collection.RecordOf(c.Element)
			return other == nil || other.Subject == record.Subject || r.around(c).Twins == 0
		})
	}
	return buttons
}

// sender returns the one button that sends a field's form for this task, or else the candidates.
func (r *run) sender(t task, field *control) (*control, []*control) {
	all := r.senders(field)
	hasSubmit := slices.ContainsFunc(all, func(c *control) bool { return c.Submits })
	buttons := where(all, func(c *control) bool {
		// Beside a form's own button, "Save" may be the real one, but never "Save as draft".
		aside := c.name().has("retreat") || hasSubmit && !c.Submits && len(c.name().missing(nil)) > 1
		return !aside && r.asksFor(t, c.name())
	})
	buttons = prefer(buttons,
		func(c *control) bool { return c.Submits },
		func(c *control) bool { return !c.name().has("and") },
		func(c *control) bool {
			return slices.ContainsFunc(t.left, func(i int) bool { return r.says(i, c.name()[:min(1, len(c.name()))]) })
		},
		func(c *control) bool { return c.name().opens("query") == field.searches() },
		func(c *control) bool { return c.name().opens("finish") },
	)
	if len(buttons) == 1 {
		return buttons[0], nil
	}
	return nil, buttons
}

// asksFor reports whether the goal implies a press on a button of this name. One that
// only sets values asks for them to be kept, and not for something to be created.
func (r *run) asksFor(t task, name label) bool {
	says := func(i int) bool { return r.says(i, name) }
	switch {
	case name.has("distinct") || !name.opens("commit", "forward", "query"):
		return slices.ContainsFunc(t.left, says)
	case name.opens("keeps", "forward", "query"):
		return true
	}
	return slices.ContainsFunc(r.clauses, func(c clause) bool {
		return c.does(effectVerbs...) || !c.literal() && slices.ContainsFunc(c.indexes(), says)
	})
}

// unexplained returns the task's words that are neither a value nor what the form is for. Button may be nil.
func (r *run) unexplained(t task, field, button *control) []int {
	topics := r.headings(field)
	var name label
	if button != nil {
		name = button.name()
		topics = append(topics, name)
	}
	verbFits := func(i int) bool {
		w := r.words[i]
		switch {
		case r.says(i, name):
			return true
		case w.is("distinct"):
			return false
		case w.is("search"):
			return name.opens("query") || field.searches()
		}
		return name.opens("commit", "forward") || button == nil && w.is("adding") && !field.searches()
	}
	var left []int
	for _, c := range t.clauses {
		words := where(t.left, c.holds)
		if c.literal() {
			left = append(left, words...)
			continue
		}
		if verb := where(words, c.verbAt.holds); verb != nil && !verbFits(verb[0]) {
			left = append(left, verb...)
		}
		explained := func(i int) bool { return slices.Contains(words, i) && r.valueAt(i) == nil && r.says(i, topics...) }
		for _, s := range r.phrases(where(words, func(i int) bool { return !c.verbAt.holds(i) })) {
			if _, placed := r.locate(&move{on: field}, where(words, s.holds)); placed {
				continue
			}
			// A word between two of the heading's own is part of the form's name.
			left = append(left, where(where(words, s.holds), func(i int) bool {
				return !explained(i) && (r.named(i) || !explained(i-1) || !explained(i+1))
			})...)
		}
	}
	return left
}

// mayWait reports whether the words left over may be for a later page of a form in steps.
func (r *run) mayWait(t task, button *control, left []int) bool {
	if button == nil || !button.name().opens("forward") || t.next.isPress() {
		return false
	}
	inSteps := button.name()[0].plain == "next" || numberedStep.MatchString(r.page.PageText())
	return inSteps && !slices.ContainsFunc(left, func(i int) bool { return r.is(i, "distinct") })
}

// send ends a task whose fields are all filled.
func (r *run) send(t task) (*move, *doubt) {
	field := r.formField()
	if field == nil {
		r.draft = nil
		return r.plan()
	}
	button, rivals := r.sender(t, field)
	left := r.unexplained(t, field, button)
	explained := where(t.left, func(i int) bool { return !slices.Contains(left, i) })
	if left != nil && !r.mayWait(t, button, left) {
		t.left = left
		return r.lookFurther(t)
	}
	if m := r.impliedField(field); m != nil {
		return m, nil
	}
	onlyTypes := t.left == nil && r.draft.clause.does("type") && r.draft.purpose == fills
	named := t.next.isPress() && t.next.rivals == nil && slices.Contains(r.senders(field), t.next.moves[0].on)
	switch missing := r.missingField(field); {
	case named:
		t.next.moves[0].words = append(t.next.moves[0].words, explained...)
		return &t.next.moves[0], nil
	case t.next.isPress() && t.next.rivals == nil && t.next.moves[0].on.isPartOf(field) && !t.does("search", "distinct"):
		// The goal has more to do in this form.
		return &t.next.moves[0], nil
	case t.following != nil && t.following.does("click") && !t.following.then && t.next.left != nil && left == nil &&
		!slices.ContainsFunc(explained, func(i int) bool { return r.is(i, "distinct", "search") }):
		// The goal names the button that is to send this form, and the page has none of that name.
		return nil, r.unplaced(task{binding: t.next, clauses: []clause{*t.following}})
	case onlyTypes && !r.holdBack && t.clauses == nil && (r.draft.unnamed || r.has(r.draft.clause.verbAt, "records")):
		return nil, &doubt{reason: "the text is in " + describe.Label(field.Element) + ", and the goal does not say how to send it"}
	case r.holdBack, onlyTypes:
		r.draft = nil
		r.use(explained)
		return r.plan()
	case r.paired != nil:
		return nil, &doubt{reason: "what is chosen in " + describe.Label(r.paired.Element) + " may have to be moved to the other list first"}
	case rivals != nil:
		var moves []move
		for _, c := range rivals {
			moves = append(moves, move{on: c, op: clicking(c), words: explained, purpose: sends})
		}
		return nil, &doubt{reason: "several buttons could send the form", question: "Which button sends the form?", choices: moves}
	case button != nil && missing != nil:
		return nil, &doubt{reason: describe.Label(missing.Element) + " is required, and the goal gives nothing for it"}
	case button != nil:
		return &move{on: button, op: clicking(button), words: explained, purpose: sends}, nil
	case field.kind == textField && slices.ContainsFunc(explained, func(i int) bool { return r.words[i].is("adding", "search") }):
		enter := act.Op{Op: "keys", Target: observe.Target{Ref: field.Ref}, Keys: []string{"Enter"}}
		return &move{on: field, op: enter, words: explained, purpose: sends}, nil
	case r.senders(field) != nil:
		return nil, &doubt{reason: "the form is filled, and the goal does not ask for " + describe.Label(r.senders(field)[0].Element)}
	}
	// With no button, the page saves each change as it is made.
	r.draft = nil
	r.use(explained)
	return r.plan()
}

// formField returns a control of the form that is being filled: the last one set, or after "Next" the new page's button.
func (r *run) formField() *control {
	if r.draft.purpose == fills {
		if at := slices.IndexFunc(r.controls, func(c *control) bool { return c.Ref == r.draft.on.Ref }); at >= 0 && !r.controls[at].fresh {
			return r.controls[at]
		}
		if r.page.URL == r.lastURL {
			return r.draft.on
		}
		return nil
	}
	buttons := where(r.controls, func(c *control) bool {
		return c.kind == pressable && !c.InChrome && c.name().opens("commit", "forward") && (c.Submits || c.Role == "button")
	})
	if buttons = prefer(buttons, func(c *control) bool { return c.fresh }); buttons == nil {
		return nil
	}
	return buttons[0]
}

func (r *run) emptyFields(field *control) []*control {
	return where(r.controls, func(c *control) bool {
		return c.kind == textField && c.Value == "" && !c.Disabled && c.Form == field.Form && c.InDialog == field.InDialog &&
			c.InChrome == field.InChrome
	})
}

func (r *run) missingField(field *control) *control {
	if missing := where(r.emptyFields(field), func(c *control) bool { return c.field().Required }); missing != nil && field.Form != 0 {
		return missing[0]
	}
	return nil
}

// impliedField fills a field that repeats the password, or that has the name of a param which the goal does not write.
func (r *run) impliedField(field *control) *move {
	for _, c := range where(r.emptyFields(field), func(c *control) bool { return !slices.Contains(r.implied, c.Ref) }) {
		found := where(r.unmentioned, func(v values.Value) bool {
			return slices.Equal(stemsOf(split(v.Name)), stemsOf(c.name())) && (v.Kind == values.Secret || !c.field().Secret)
		})
		if c.field().Type == "password" && c.name().has("repeat") && r.password != "" {
			found = []values.Value{{Kind: values.Secret, Text: r.password}}
		}
		if len(found) != 1 {
			continue
		}
		if op, ok := entering(clause{}, c, found[0]); ok {
			op.Ref, r.implied = c.Ref, append(r.implied, c.Ref)
			return &move{on: c, op: op, clause: r.draft.clause}
		}
	}
	return nil
}
