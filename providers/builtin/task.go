package builtin

import (
	"slices"

	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
)

// task is the steps that one form has to satisfy, or one press. All of it is bound before its first move is made.
type task struct {
	steps []bind.Step
	// Step holds the moves and the words left of all the steps, and the rivals of the first that has any.
	bind.Step
	// next is the step after them, which has no words if there is none.
	next bind.Step
}

func (t task) does(verbs ...string) bool {
	return slices.ContainsFunc(t.steps, func(s bind.Step) bool { return slices.Contains(verbs, s.Verb) })
}

// firstUnplaced is the index of the first step that has words left, or -1.
func (t task) firstUnplaced() int {
	return slices.IndexFunc(t.steps, func(s bind.Step) bool { return s.Words.Any(t.Left.Holds) })
}

func isGesture(s bind.Step) bool { return slices.Contains(parse.Gestures, s.Verb) }

// gather binds the open words up to the first step that belongs to a later moment.
func (r *run) gather() task {
	var t task
	r.passed = nil
	defer func(memory bind.Memory) { r.page.Memory = memory }(r.page.Memory)
	for open := r.goal.Words; len(open) > 0; {
		step, asks := r.read(open, t)
		open = open[len(step.Words):]
		if !asks {
			r.passed = append(r.passed, step.Words...)
			continue
		}
		apart := step.Presses() || isGesture(step) && step.Moves == nil
		// Searching and signing in are done before whatever else the goal asks. Other clauses may be about the same form.
		another := (step.Verb != "" && t.does("search", "distinct") || t.Left.Starts("sign in")) && !step.Words.Has("not")
		then := step.Words[0].Break == parse.Then || step.Words.Starts("then")
		if t.steps != nil && (apart || then && t.Left != nil || !step.Placed() && (then || another)) {
			t.next = step
			break
		}
		t.steps, t.Moves, t.Left = append(t.steps, step), append(t.Moves, step.Moves...), append(t.Left, step.Left...)
		if t.Rivals == nil {
			t.Rivals = step.Rivals
		}
		if apart {
			break
		}
		for _, m := range step.Moves {
			r.page.Remember(m)
		}
	}
	return t
}

// read returns the step that the open words start with, and whether it asks for anything.
func (r *run) read(open parse.Phrase, sofar task) (step bind.Step, asks bool) {
	clause := open.Clause()
	passed := bind.Step{Words: clause}
	if clause.Begun() && clause.Content() == nil {
		return passed, false
	}
	if step = r.page.SignIn(open); step.Words != nil {
		return step, true
	}
	// What is left of a description is no step of its own.
	if !clause.Any(r.described.Holds) {
		step = r.page.Literal(open)
	}
	// "Skip payment" and "Don't save" may be buttons.
	isButton := step.Presses() && step.Verb == ""
	if spared := parse.Spared(open, r.page.NamesField); spared != nil && !isButton {
		return bind.Step{Words: spared}, false
	}
	if parse.Forbids(clause) && !isButton {
		r.holdBack = true
		return passed, false
	}
	aside, weighed := r.goal.Aside(open)
	// What follows a text without quotes may be more of that text.
	mayBeText := weighed && r.page.Prior.Open() && r.page.Prior.On.Kind == bind.TextField &&
		(clause[0].Break == parse.Comma || r.page.Prior.On.Input.Type == "textarea")
	switch {
	case step.Words != nil && !r.announces(step, open, sofar) && (!aside || r.outweighs(step, open, weighed)):
		return step, true
	case aside && !mayBeText && (!weighed || !r.page.NamesField(r.goal.Unsaid(clause))), r.page.IsAt(clause):
		r.page.Remarks = slices.Concat(r.page.Remarks, clause)
		if weighed && (clause.Has("wish") || clause.Has("a")) {
			r.wished = append(r.wished.Without(clause), r.goal.Unsaid(clause)...)
		}
		return passed, false
	}
	step = r.page.Described(open)
	return step, step.Left != nil || step.Moves != nil || step.Rivals != nil
}

// outweighs reports whether a step that could also be a remark is meant as a step.
func (r *run) outweighs(step bind.Step, open parse.Phrase, weighed bool) bool {
	m := slices.Concat(step.Moves, step.Rivals)[0]
	switch {
	case m.VerbWords != nil:
		return !m.Words.Has("before", "after") || m.Words.Has("story")
	case m.Purpose == bind.Fills:
		return weighed
	case m.Words.Starts("speaker") && !m.Words.Has("wish"):
		// "It will be labelled Draft" only tells of a control.
		return false
	case weighed && m.Rest.Content() == nil && (m.On.Href != "" || m.On.Unfolds()) && !m.On.Current:
		// In "Account: set ..." the link is the way, unless the next step is on this page.
		if following := open[len(step.Words):]; len(following) > 0 && r.page.Literal(following).Words == nil {
			return true
		}
	}
	// A press is a step unless the next steps say it again: "Add a member: click Add member".
	return !m.Implied || weighed && (m.Places != nil || r.goal.Unsaid(m.Label) != nil && m.Rest.Content() == nil)
}

// announces reports whether the name of a button, with nothing yet to send, only says what the fields after it are for:
// "Sign in: user ada, ...".
func (r *run) announces(step bind.Step, open parse.Phrase, sofar task) bool {
	if len(step.Moves) != 1 || !step.Presses() || step.Verb != "" || sofar.Moves != nil {
		return false
	}
	if draft := r.page.Draft; draft != nil {
		return draft.Words != nil && draft.Words.Before(open[0]) == nil
	}
	button, following := step.Moves[0].On, open[len(step.Words):]
	if len(following) == 0 || following[0].Break == parse.Then {
		return false
	}
	return slices.ContainsFunc(slices.Concat(r.page.Literal(following).Moves, r.page.Described(following).Moves), func(m bind.Move) bool {
		return m.Purpose == bind.Fills && slices.Contains(bind.Prefer(r.page.Senders(m.On), func(c *bind.Control) bool { return c.Submits }), button)
	})
}
