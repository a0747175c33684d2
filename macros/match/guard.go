package match

import (
	"cmp"
	"slices"

	"jev/internal/fault"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// Guard keeps a decider that heals a macro to the recorded rows, columns and sections.
// It may find a control again, under another name or behind a menu, but never another subject.
type Guard struct {
	// steps are those that have a target; the first done of them lie behind.
	steps []guarded
	done  int
	// skipped is set once a step that was about a row or a section has been passed over.
	skipped bool
	// inSubject is set when the last input only opened something in the next step's row.
	inSubject bool
}

type guarded struct {
	*matcher
	finder observe.Finder
}

// NewGuard follows the steps of a macro, of which the first finished have been replayed.
func NewGuard(steps []macros.Step, finished int, values map[string]string) *Guard {
	g := &Guard{}
	for i, step := range steps {
		if !step.Op.HasTarget() {
			continue
		}
		g.steps = append(g.steps, guarded{newMatcher(step.Op.Target, step.Context, values), Finder(step, values, nil)})
		if i < finished {
			g.done++
		}
	}
	return g
}

// hasSubject reports whether the step is about one row, card or section among others that there may be.
func (m *matcher) hasSubject() bool { return len(m.keys) > 0 || m.given != nil }

// SubjectIsGone reports whether the page shows the next step's list or its control, but not the row or section that it is about.
func (g *Guard) SubjectIsGone(page *observe.Snapshot) bool {
	if g.done == len(g.steps) || !g.steps[g.done].hasSubject() {
		return false
	}
	m := g.steps[g.done]
	isThere := len(m.candidates(page)) > 0
	for _, list := range page.Collections {
		isThere = isThere || m.Record != nil && !list.IsMenu() && list.Name() == m.Record.List
	}
	all := make([]int, len(page.Elements))
	for i := range all {
		all[i] = i
	}
	return isThere && !slices.ContainsFunc(around.Controls(page, all), m.isAboutSubject)
}

// isAboutSubject reports whether a control of any name has the keys, and the params that the target's name held.
func (m *matcher) isAboutSubject(at *around.Control) bool {
	for _, value := range m.given {
		isIt := func(text string) bool { return observe.Compare(text, value) == observe.Same }
		inName := observe.ContainsWords(observe.Plain(at.Element.Name), observe.Plain(value)) && !english.RunsOn(at.Element.Name, value)
		if !inName && !slices.ContainsFunc(at.Records(), func(r *observe.Record) bool { return isIt(r.Subject) }) {
			return false
		}
	}
	return !slices.ContainsFunc(m.keys, func(k key) bool { return m.judgeKey(k, at).why != "" })
}

// Admit refuses a control that is about something else. After the input has been sent, the caller calls sent.
func (g *Guard) Admit(page *observe.Snapshot, el *observe.Element) (sent func(), err error) {
	for i := g.done; i < len(g.steps); i++ {
		if found, err := g.steps[i].finder(page); err == nil && found.Element.Ref == el.Ref {
			return func() { g.reach(i) }, nil
		}
	}
	at, _ := around.Of(page, el)
	standsIn, why := g.judge(page, at)
	if why != "" {
		return nil, fault.New(fault.NotFound, "healing chose %s, but %s", at.Describe(), why).
			WithHint("healing keeps to the recorded row and section; check the params, or record the macro again")
	}
	return func() {
		if standsIn {
			g.reach(g.done)
		} else if g.done < len(g.steps) {
			g.inSubject = g.steps[g.done].hasSubject() && g.steps[g.done].isAboutSubject(at)
		}
	}, nil
}

// judge says whether a control that no step finds takes the place of the next step's target, or why it may not be used.
func (g *Guard) judge(page *observe.Snapshot, at *around.Control) (standsIn bool, why string) {
	el := at.Element
	// A menu stands outside the row that it was opened from.
	isOffered := g.inSubject && (el.Role == "menuitem" || el.InDialog) && len(at.Records()) == 0
	if isOffered {
		return true, ""
	}
	for _, m := range g.steps[g.done:] {
		if m.grade(el) == unfit {
			continue
		}
		if why := m.judge(at, page).why; why != "" {
			return false, why
		}
		if _, err := m.finder(page); fault.Is(err, fault.Ambiguous) {
			return false, "nothing that was recorded tells it from its twins"
		}
	}
	about := func(m guarded) bool { return m.hasSubject() && m.isAboutSubject(at) }
	if len(at.Records()) > 0 && slices.ContainsFunc(g.steps, guarded.hasSubject) && !slices.ContainsFunc(g.steps, about) {
		return false, "that is not the recorded row"
	}
	if g.done == len(g.steps) {
		return false, ""
	}
	return g.steps[g.done].judgeStandIn(page, at)
}

func (m guarded) judgeStandIn(page *observe.Snapshot, at *around.Control) (standsIn bool, why string) {
	el := at.Element
	onlyOpens := el.Field == nil && (el.HasPopup || el.Expandable || el.Role == "tab" || el.InChrome && m.Region != "chrome")
	_, err := m.finder(page)
	isOtherKind := m.target.Role != "" && !observe.SimilarRoles(m.target.Role, el.Role)
	if err == nil || onlyOpens || isOtherKind && el.Field == nil {
		return false, ""
	}
	if m.hasSubject() && m.isAboutSubject(at) {
		why = cmp.Or(m.judgeColumnOfControl(at).why, m.judgeSection(at, page).why)
		return true, why
	}
	// A dialog or a page that was not there may have to be got past.
	isElsewhere := el.InDialog && m.Region != "dialog" || m.judgeTitle(at).why != "" || m.judgeTitle(at).loose
	switch {
	case el.Role == "menuitem" && !m.hasSubject():
		return true, ""
	case isElsewhere && el.Field == nil:
		return false, ""
	case m.hasSubject():
		return false, "that is not in the recorded row or section"
	}
	return true, cmp.Or(m.judgeTitle(at).why, m.judgeSection(at, page).why)
}

func (g *Guard) reach(step int) {
	g.skipped = g.skipped || slices.ContainsFunc(g.steps[g.done:step], guarded.hasSubject)
	g.done, g.inSubject = step+1, false
}

// Kept reports whether every step that was about a row or a section has had its input there.
func (g *Guard) Kept() bool {
	return !g.skipped && !slices.ContainsFunc(g.steps[g.done:], guarded.hasSubject)
}
