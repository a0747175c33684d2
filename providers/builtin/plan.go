package builtin

import (
	"cmp"
	"slices"

	"jev/observe"
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/describe"
)

// maxLooks bounds the presses that a goal does not ask for.
const maxLooks = 8

// plan returns the next move, or says why there is none. With neither, the goal is reached.
func (r *run) plan() (*bind.Move, *doubt) {
	next, d := r.nextMove()
	if last := r.page.Last; next != nil && next.Purpose == bind.Sends && last.Purpose == bind.Sends && r.before.PageText() == r.page.PageText() {
		return nil, doubtAbout("the page showed no effect of %s", last.On)
	}
	if next == nil || r.page.Draft == nil || !slices.Contains(r.page.Senders(r.page.Draft.On), next.On) {
		return next, d
	}
	if r.paired != nil && next.On.Submits {
		return nil, doubtAbout("what is chosen in %s may have to be moved to the other list first", r.paired)
	}
	// "I want it private. Type ... and click Create" on a form with a box for that.
	if choice := r.page.OpenChoice(r.wished, next.On); choice != nil {
		return nil, doubtAbout("the goal may ask for %s, and no step sets it", choice)
	}
	return next, nil
}

func (r *run) nextMove() (*bind.Move, *doubt) {
	if r.page.Prompt != nil {
		return r.answerPrompt()
	}
	if limit := r.goal.Limit(); limit != nil && !r.page.HasLabel(limit) {
		return nil, &doubt{reason: "it cannot weigh " + describe.Quote(limit.Quote())}
	}
	t := r.gather()
	if suggestion := r.suggestion(t); suggestion != nil {
		return suggestion, nil
	}
	switch {
	case t.steps == nil && r.page.Draft == nil:
		return r.conclude()
	case t.steps == nil:
		return r.send(t)
	case r.agrees(t.steps[0].Words):
		return pressing(r.confirmations()[0], t.steps[0].Words, bind.Presses), nil
	case t.Rivals != nil:
		return nil, ambiguous(t.Rivals)
	case t.Presses():
		return r.press(t.Moves[0]), nil
	case t.Moves != nil:
		return r.fill(t)
	case r.page.Draft != nil && !isGesture(t.steps[0]):
		return r.send(t)
	}
	return r.lookFurther(t)
}

func pressing(c *bind.Control, words parse.Phrase, purpose bind.Purpose) *bind.Move {
	return &bind.Move{On: c, Op: bind.Clicking(c), Purpose: purpose, Reading: parse.Reading{Words: words}, Implied: purpose == bind.Sends}
}

// press sends the form first if the press would leave behind a change that the goal asked for.
func (r *run) press(m bind.Move) *bind.Move {
	draft := r.page.Draft
	if draft != nil && slices.Contains(r.page.Senders(draft.On), m.On) {
		return cmp.Or(r.impliedField(draft.On), &m)
	}
	leaves := m.On.Href != "" && m.On.Role == "link" && !m.On.Unfolds() && !m.On.Label.Has("commit", "retreat", "forward")
	if draft != nil && leaves && m.Does("open") && draft.Does("set") && !r.holdBack {
		if button, _ := r.sender(task{}, draft.On); button != nil && button.Submits {
			return pressing(button, nil, bind.Sends)
		}
	}
	return &m
}

// fill makes the task's first move if the whole task has a place, or if the rest may yet appear and nothing is sent meanwhile.
func (r *run) fill(t task) (*bind.Move, *doubt) {
	first := t.Moves[0]
	for i, m := range t.Moves {
		twice := slices.ContainsFunc(t.Moves[:i], func(other bind.Move) bool {
			retypes := m.On.Kind == bind.TextField && m.On.Role != "combobox" && other.Op.Text != ""
			return other.On.SameField(m.On) && (!parse.Literal(other.Verb) || retypes)
		})
		if twice && !m.On.Input.Multiple {
			return nil, &doubt{reason: "the goal gives " + describe.Label(m.On.Element) + " two values"}
		}
	}
	button, _ := r.sender(t, first.On)
	left := r.unexplained(t, first.On, button)
	if left == nil || r.mayWait(t, button, left) {
		return &first, nil
	}
	// The steps of a literal goal keep their order. A description has none.
	inTurn := t.steps[0].Placed() && !first.Part
	for _, step := range t.steps {
		for _, m := range step.Moves {
			switch {
			case !r.mayReveal(t, m) || step.Words.Any(left.Holds):
			case inTurn:
				return &first, nil
			case !parse.Literal(t.steps[0].Verb) || t.steps[0].Placed():
				return &m, nil
			}
		}
	}
	if t.Left = left; inTurn && slices.ContainsFunc(r.ways(t), func(m bind.Move) bool { return m.On.Href == "" || m.On.Unfolds() }) {
		return &first, nil
	}
	return r.lookFurther(t)
}

// mayReveal reports whether a move may bring more fields, bring suggestions or narrow a list, and so commits nothing.
func (r *run) mayReveal(t task, m bind.Move) bool {
	c := m.On
	chooses := c.Kind != bind.TextField && (r.page.Senders(c) != nil || t.next.Words != nil || c.IsOption())
	return m.Op.Op != "" && (chooses || c.Searches() || c.Role == "combobox" || c.HasPopup || c.Input.Autocomplete == "off")
}

// ways are those of the first step that has words left.
func (r *run) ways(t task) []bind.Move {
	at := t.firstUnplaced()
	if at < 0 || len(r.looked) == maxLooks {
		return nil
	}
	return r.page.Ways(t.steps[at], func(c *bind.Control) bool {
		return !slices.Contains(r.looked, r.page.URL+describe.Label(c.Element))
	})
}

func (r *run) lookFurther(t task) (*bind.Move, *doubt) {
	if found := r.ways(t); len(found) == 1 {
		return &found[0], nil
	}
	return nil, r.unplaced(t)
}

// suggestion takes the option that typing has brought up, if it is the very text and the goal does not pick one itself.
func (r *run) suggestion(t task) *bind.Move {
	last := r.page.Last
	if last.Op.Text == "" || last.On.Searches() || t.Moves != nil && t.Moves[0].On.IsOption() {
		return nil
	}
	options := r.page.Find(func(c *bind.Control) bool {
		return c.Role == "option" && observe.Compare(c.Name, last.Op.Text) != observe.Different
	})
	if len(options) != 1 {
		return nil
	}
	picked := pressing(options[0], nil, bind.Fills)
	// "... and pick it from the list" asks for no more than that.
	if t.steps != nil && t.steps[0].Moves == nil && len(t.steps[0].Words.Content()) == 1 && t.steps[0].Left.Starts("choose", "click") {
		picked.Words = t.steps[0].Words
	}
	picked.Verb = last.Verb
	return picked
}
