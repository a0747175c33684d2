package builtin

import (
	"cmp"
	"fmt"
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/describe"
)

// Stage 3: plan. All that the goal wants of this page is bound before its first move is made.

// task is the clauses that one form has to satisfy, or one press.
type task struct {
	binding
	clauses []clause
	// following is the clause after them, if there is one, and next is its binding.
	following *clause
	next      binding
}

// openClauses returns what is left of the goal.
func (r *run) openClauses() []clause {
	return where(r.clauses, func(c clause) bool {
		return r.open(c, nil) != nil || c.verb != "" && !slices.Contains(r.used[c.from:c.to], true)
	})
}

// gather binds the open clauses up to the first that belongs to a later moment.
func (r *run) gather() task {
	var t task
	defer func(places []string, prior move) { r.places, r.prior = places, prior }(r.places, r.prior)
	for open := r.openClauses(); len(open) > 0; {
		c, b, taken := r.bindNext(open)
		open = open[taken:]
		// Words such as "save" name a button once there is something to save. Before that they say what a form is for.
		begun := t.moves != nil || r.draft != nil && (r.draft.clause.to <= c.from || r.has(c.span, "before"))
		if !c.literal() && begun {
			b = r.orPress(c, b)
		}
		apart := b.isPress() || c.does(gestures...) && (!c.borrowed || b.moves == nil)
		// Searching and signing in are done before whatever else the goal asks. Other clauses may be about the same form.
		another := c.verbAt.to > 0 && t.does("search", "distinct") && !r.has(c.span, "not")
		later := c.then && t.left != nil || !b.placed() && (c.then || another)
		if t.clauses != nil && (apart || later) {
			t.following, t.next = &c, b
			break
		}
		t.clauses, t.moves, t.left = append(t.clauses, c), append(t.moves, b.moves...), append(t.left, b.left...)
		for _, m := range b.moves {
			if r.prior = m; m.places != nil {
				r.places = m.places
			}
		}
		if t.rivals == nil {
			t.rivals = b.rivals
		}
		if apart {
			break
		}
	}
	return t
}

func (t task) does(verbs ...string) bool {
	return slices.ContainsFunc(t.clauses, func(c clause) bool { return c.does(verbs...) })
}

// orPress returns the binding of a clause as a press, if that accounts for all of it and the fields do not.
func (r *run) orPress(c clause, asFields binding) binding {
	if pressed := r.bindOne(c, r.pressMoves(c)); pressed.left == nil && !asFields.placed() {
		return pressed
	}
	return asFields
}

// plan returns the next move, or says why there is none. With neither, the goal is reached.
func (r *run) plan() (*move, *doubt) {
	if r.page.Prompt != nil {
		return r.answerPrompt()
	}
	if unsupported := r.condition(); unsupported != nil {
		return nil, unsupported
	}
	t := r.gather()
	if suggestion := r.suggestion(t); suggestion != nil {
		return suggestion, nil
	}
	switch {
	case t.clauses == nil && r.draft == nil:
		return r.conclude()
	case t.clauses == nil:
		return r.send(t)
	case r.agrees(t.clauses[0]) && t.moves == nil:
		yes := r.confirmations()[0]
		return &move{on: yes, op: clicking(yes), words: t.clauses[0].indexes(), purpose: presses, clause: r.last.clause}, nil
	case t.moves == nil && r.draft == nil && !t.clauses[0].literal():
		if pressed, ok := r.onlyPress(t); ok {
			t.binding = pressed
		}
	}
	switch {
	case t.rivals != nil:
		return nil, r.ambiguous(t.rivals)
	case t.isPress():
		return r.press(t.moves[0])
	case t.clauses[0].does(gestures...) && t.moves == nil:
		return r.lookFurther(t)
	case t.moves != nil:
		return r.fill(t)
	case r.draft != nil:
		return r.send(t)
	}
	return r.lookFurther(t)
}

// onlyPress reads a task with nothing to fill, such as "approve claim 5520", as a press. What
// follows without a verb might narrow it ("..., the one in Leeds"), so that must be a press too.
func (r *run) onlyPress(t task) (binding, bool) {
	var first binding
	for _, c := range slices.Backward(t.clauses) {
		if record := r.anchorAt(c.to - 1); record.of == aPlace && r.is(c.from, "and") && record.from == r.start(c.span) {
			continue
		}
		if first = r.bindOne(c, r.pressMoves(c)); first.left != nil && (c.verb == "" || c == t.clauses[0]) {
			return first, false
		}
	}
	return first, true
}

// condition refuses a goal with a clause that limits the others, before any of them is carried out.
func (r *run) condition() *doubt {
	for _, c := range r.openClauses() {
		first := r.start(c.span)
		excludes := r.is(first, "not") && r.words[first].plain == "not" || r.words[c.from].plain == "but" && c.verbAt.to == 0 ||
			r.is(first, "after") && c.to == len(r.words)
		if r.is(first, "condition") || excludes && !r.bind(c).placed() {
			return &doubt{reason: "it cannot weigh " + describe.Quote(r.quote(span{first, c.to}))}
		}
	}
	return nil
}

// press sends the form first if the press would leave behind a change that the goal asked for.
func (r *run) press(m move) (*move, *doubt) {
	if r.draft != nil && slices.Contains(r.senders(r.draft.on), m.on) {
		return cmp.Or(r.impliedField(r.draft.on), &m), nil
	}
	leaves := m.on.Href != "" && m.on.Role == "link" && !m.on.unfolds() && !m.on.name().has("commit", "retreat", "forward")
	if r.draft != nil && leaves && m.clause.does("open") && r.draft.clause.does("set") && !r.holdBack {
		if button, _ := r.sender(task{}, r.draft.on); button != nil && button.Submits {
			return &move{on: button, op: clicking(button), purpose: sends}, nil
		}
	}
	return &m, nil
}

func clicking(c *control) act.Op { return act.Op{Op: "click", Target: observe.Target{Ref: c.Ref}} }

// fill makes the task's first move if the whole task has a place, or if the rest may yet appear and nothing is sent meanwhile.
func (r *run) fill(t task) (*move, *doubt) {
	first := t.moves[0]
	for i, m := range t.moves {
		if n := slices.IndexFunc(t.moves[:i], func(other move) bool { return other.on == m.on }); n >= 0 && !m.on.field().Multiple &&
			!t.moves[n].clause.literal() {
			return nil, &doubt{reason: "the goal gives " + describe.Label(m.on.Element) + " two values"}
		}
	}
	button, _ := r.sender(t, first.on)
	left := r.unexplained(t, first.on, button)
	if left == nil || r.mayWait(t, button, left) {
		return &first, nil
	}
	// A choice may bring more fields, and typing may bring suggestions or narrow a list.
	at := slices.IndexFunc(t.moves, func(m move) bool {
		reveals := m.on.kind != textField && (r.senders(m.on) != nil || t.following != nil || m.on.isOption())
		whole := !slices.ContainsFunc(left, m.clause.holds)
		return whole && (reveals || m.on.searches() || m.on.Role == "combobox" || m.on.HasPopup || m.on.field().Autocomplete == "off")
	})
	skips := first.clause.literal() && left[0] < first.clause.from && t.clauses[0].literal()
	if at >= 0 && t.moves[at].op.Op != "" && !skips {
		if first.clause.literal() {
			return &first, nil
		}
		return &t.moves[at], nil
	}
	if first.clause.literal() && first.clause == t.clauses[0] && r.wayOn(t.clauses[1:]) {
		return &first, nil
	}
	t.left = left
	return r.lookFurther(t)
}

// suggestion takes the option that typing has brought up, if it is the very text and the goal does not pick one itself.
func (r *run) suggestion(t task) *move {
	typed := r.last.op.Text
	if typed == "" || r.last.on.searches() || t.moves != nil && t.moves[0].on.isOption() {
		return nil
	}
	options := where(r.controls, func(c *control) bool {
		return c.Role == "option" && observe.Compare(c.Name, typed) != observe.Different
	})
	if len(options) != 1 {
		return nil
	}
	picked := &move{on: options[0], op: clicking(options[0]), clause: r.last.clause}
	// "... and pick it from the list" asks for no more than that.
	if t.clauses != nil && t.clauses[0].does("choose", "click") && r.open(t.clauses[0], nil) == nil {
		picked.words = t.clauses[0].indexes()
	}
	return picked
}

// answerPrompt answers a native dialog as the next clause says, or agrees to one that repeats the press that was asked for.
func (r *run) answerPrompt() (*move, *doubt) {
	prompt := r.page.Prompt
	answer := move{on: r.last.on, op: act.Op{Op: "dialog"}, purpose: presses, clause: r.last.clause}
	for _, c := range r.openClauses() {
		said := label(r.words[c.from:c.to])
		given := where(r.valuesIn(c), func(v value) bool { return v.given() })
		if prompt.Kind == "prompt" && answer.op.Text == "" && !c.does(gestures...) && (len(given) == 1 || c.does("type")) {
			given = append(given, r.object(c, &control{Element: &observe.Element{}})...)
			if given != nil {
				answer.op.Text, answer.op.Accept, answer.words = given[0].Text, new(true), c.indexes()
				continue
			}
		}
		said = newLabel(spelling(said))
		agrees, declines := said.has("affirm"), said.has("retreat", "decline")
		if agrees != declines && !r.has(c.span, "not") && len(r.open(c, nil)) <= 2 {
			answer.op.Accept, answer.words = &agrees, append(answer.words, c.indexes()...)
		}
		break
	}
	if answer.op.Accept == nil && prompt.Kind == "confirm" && r.last.on != nil && repeatsVerb(newLabel(prompt.Message), r.last.on) {
		answer.op.Accept = new(true)
	}
	if answer.op.Accept == nil || answer.on == nil {
		return nil, &doubt{reason: fmt.Sprintf("the page asks %s, and the goal does not say how to answer", describe.Quote(prompt.Message))}
	}
	return &answer, nil
}

func repeatsVerb(text label, pressed *control) bool {
	return len(pressed.name()) > 0 && text.index([]string{pressed.name()[0].stem}) >= 0
}
