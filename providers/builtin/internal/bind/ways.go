package bind

import (
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

// maxSubject is the most words in a record's name.
const maxSubject = 10

// Ways finds the tab, menu, page or row that a step names on the way to what it wants. It never searches blindly.
func (p *Page) Ways(step Step, untried func(*Control) bool) []Move {
	usable := func(m Move) bool {
		c := m.On
		leavesDraft := p.Draft != nil && c.Href != "" && !c.Unfolds()
		return (c.Kind == Pressable || c.Kind == ClosedList) && !c.Disabled && !c.Covered && !c.Current && !c.Expanded && !leavesDraft &&
			(!c.Submits || c.Label.Starts("opener")) && untried(c)
	}
	found := Where(slices.Concat(p.namedWays(step), p.recordWays(step), p.formWays(step)), usable)
	for i, m := range found {
		found[i].Purpose, found[i].Verb, found[i].Op = Looks, step.Verb, Clicking(m.On)
		if m.On.Hoverable && (m.On.Href == "" || step.Words.Has("menu")) {
			found[i].Op.Op = "hover"
		}
	}
	return p.narrow(found)
}

// Clicking is the op that clicks a control.
func Clicking(c *Control) act.Op { return act.Op{Op: "click", Target: observe.Target{Ref: c.Ref}} }

// namedWays finds a control that only leads somewhere, and whose name the step says.
func (p *Page) namedWays(step Step) []Move {
	_, verb := step.Words.Verb()
	switch {
	case step.Verb == "distinct":
		verb = slices.Concat(verb, step.Words.Where(func(w parse.Word) bool { return w.Is("sign in") }))
	case step.Verb == "ask" && p.sendsLater(step):
		verb = nil
	}
	var found []Move
	for _, m := range p.mentionsIn(step.Words) {
		// The verb stays, for the form that the link leads to.
		way := Move{On: m.on, Reading: parse.Reading{Words: m.said.Without(verb)}, score: 100 * m.weight()}
		if parse.Literal(step.Verb) && m.grade == exactly && len(m.said) > 1 && step.Words.After(m.said.Last()).Starts("from") {
			way.Words = m.said
		}
		// Of two places, the first is the way to the second.
		isPlace := saysWhere(step, m)
		if isPlace {
			way.score = m.weight() + 1000*len(step.Words.After(m.said[0])) + 5000
		}
		// "Start a New invoice" and "file a Claim" ask for no more than the way.
		lead := step.Words.Before(m.said[0]).Core()
		begins := len(lead) == 2 && lead[1].Is("a") && !lead[0].Is("distinct", "not", "untick") && m.said[0].Named && m.grade == exactly &&
			(m.on.Href != "" || m.on.Label.Starts("opener"))
		if begins {
			way.Words, way.score = slices.Concat(lead, m.said), way.score+10000
		} else if m.option != nil || !p.leads(step, m, isPlace) || parse.Literal(step.Verb) && step.Left.Without(m.said) == nil {
			continue
		}
		// The other words may tell it from its twins: "add a group".
		if p.Around(m.on).Twins > 0 {
			p.tellFromTwins(&way, step.Words)
		}
		found = append(found, way)
	}
	return found
}

func (p *Page) tellFromTwins(way *Move, words parse.Phrase) {
	if record := way.On.Record(); record != nil {
		if subject := parse.Label(record.Subject); len(subject) > 0 && unsaid(subject, words) == nil {
			way.score, way.Places = way.score+maxSubject+len(subject), []string{record.Subject}
			return
		}
	}
	for _, name := range words.Without(way.Words).Where(parse.Word.Proper).Runs() {
		if way.On.Unfolds() && p.Around(way.On).Fit(name.Name()).Rank > observe.Absent && p.Placed(way.On, name) {
			way.score, way.Words, way.Places = way.score+len(name), slices.Concat(way.Words, name), append(way.Places, name.Name())
		}
	}
}

// saysWhere reports whether a step names a control as a place: "under Billing", "the File menu".
func saysWhere(step Step, m mention) bool {
	before, after := step.Words.Before(m.said[0]), step.Words.After(m.said.Last())
	// "On ticket 4821", "from the main menu".
	if len(before) > 1 && !before.Last().Proper() && (before.Ends("noun") || !before.Last().Known() && m.said[0].Proper()) {
		before = before[:len(before)-1]
	}
	for before.Ends("determiner") {
		before = before[:len(before)-1]
	}
	// In "click on Edit" the preposition is the verb's.
	_, verb := step.Words.Verb()
	ofVerb := verb != nil && len(before) > 1 && verb.Last().Index == before.Last().Index-1 && before.Last().Plain == "on"
	return before.Ends("place", "of") && !before.Ends("for", "beside") && !ofVerb || after.Starts("menu", "role tab") ||
		m.said[0].FollowsArrow() && len(before) > 0
}

// leads reports whether a control may be a step's way, and pressing it can change nothing.
func (p *Page) leads(step Step, m mention, isPlace bool) bool {
	c, before := m.on, step.Words.Before(m.said[0])
	_, verb := step.Words.Verb()
	isLink := c.Href != "" && (!c.Label.Has("distinct") || c.Label.Has("finish")) && !c.Label.Has("retreat")
	isSection := isPlace && c.Record() == nil && !c.Label.Has("distinct") && !c.Label.Starts("commit")
	switch {
	case slices.Contains(parse.Gestures, step.Verb), parse.Literal(step.Verb) && verb.Holds(m.said.Last()):
		return isSection || isPlace && (isLink || c.Unfolds())
	case parse.Literal(step.Verb):
		return c.Unfolds() || isSection || isLink && (isPlace || step.Verb == "set" && !before.Ends("link"))
	}
	return c.Unfolds() || isLink && m.said[0].Value == nil || p.opensForm(c) || isSection && m.grade >= byOtherName
}

// opensForm reports whether a button's name says that it brings a form, where the page shows none.
func (p *Page) opensForm(c *Control) bool {
	hasForm := p.Find(func(other *Control) bool { return other.Kind == TextField && !other.InChrome && !other.Searches() }) != nil
	makes := c.Label.Starts("maker") && !c.Label.Has("preposition") || c.Label.Opens("sign in") == len(c.Label)
	return c.Record() == nil && (c.Label.Starts("opener") || makes && !hasForm)
}

// recordWays finds the Edit button or the menu of the record that the step names by a whole cell.
func (p *Page) recordWays(step Step) []Move {
	sets := parse.Literal(step.Verb) && !slices.Contains(parse.Gestures, step.Verb)
	var found []Move
	for _, c := range p.Find(func(c *Control) bool { return c.Record() != nil && (c.HasPopup || sets && c.Label.Starts("opener")) }) {
		for _, name := range step.Words.Names(maxSubject) {
			rank := c.Record().Fit(name.Name()).Rank
			// What follows "to" is the new value, which another record may hold already.
			before := step.Words.Before(name[0])
			isValue := before.Ends("link") && !before.Ends("of")
			if rank < observe.OtherCell || isValue || name.Spelling() == c.Label.Spelling() || step.Left.Without(name) == nil {
				continue
			}
			way := Move{On: c, Reading: parse.Reading{Words: name}, Places: []string{name.Name()}, score: 100000*len(name) + 4*int(rank)}
			// A menu that the step names is the way, and otherwise Edit.
			named := step.Words.Without(name).Where(func(w parse.Word) bool { return !w.Done && Says(w, c.Label) })
			switch {
			case !c.HasPopup:
				way.score++
			case named.Content() != nil:
				way.Words, way.score = slices.Concat(name, named), way.score+2
			}
			found = append(found, way)
		}
	}
	return found
}

// sendsLater reports whether the goal goes on to send a form that is not on this page.
func (p *Page) sendsLater(step Step) bool {
	later := p.goal.Words.After(step.Words.Last())
	return later.Any(func(w parse.Word) bool { return w.Is("commit") }) && !slices.ContainsFunc(p.mentionsIn(later), func(m mention) bool {
		return m.on.Label.Starts("commit") && m.grade >= byOtherName && m.on.Href == ""
	})
}

// formWays finds the button of "Reschedule the Eye test to 11:30 and click Confirm". Only the later press shows that
// it brings a form, and does not act at once without the rest of the step.
func (p *Page) formWays(step Step) []Move {
	core := step.Words.Core()
	var found []Move
	for _, m := range p.mentionsIn(core) {
		after := core.After(m.said.Last())
		if !m.said.Holds(core[0]) || m.grade < byOtherName || m.on.Label.Has("distinct") || parse.Literal(step.Verb) || !p.sendsLater(step) {
			continue
		}
		for cut := 1; cut < len(after); cut++ {
			way := Move{On: m.on, Purpose: Presses, Reading: parse.Reading{Words: slices.Concat(m.said, after[:cut]), Verb: "click", Label: m.said}}
			_, placed := p.locate(&way, after[:cut])
			// "Compose a message".
			makes := cut == 2 && after.Starts("a") && !after[1].Proper() && m.on.Record() == nil
			if (placed || makes) && after[cut].Is("preposition") && !p.unplacedRecord(way) {
				way.score = 1000000 + cut
				found = append(found, way)
			}
		}
	}
	return found
}
