// Package match finds a recorded target again, or refuses. None of it is promised.
package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// Finder returns the strict matcher of the step's target, with the values filled in. It looks
// only at the elements that among accepts, or at all if that is nil. A step with no context
// finds what its op would find alone.
func Finder(step macros.Step, values map[string]string, among func(*observe.Element) bool) observe.Finder {
	return finder(step.Op, step.Context, values, among)
}

// ToFinder is the Finder of the place where a drag ends, or nil.
func ToFinder(step macros.Step, values map[string]string) observe.Finder {
	if step.Op.To == nil {
		return nil
	}
	return finder(act.Op{Target: *step.Op.To}, step.ToContext, values, nil)
}

func finder(op act.Op, context *macros.Context, values map[string]string, among func(*observe.Element) bool) observe.Finder {
	fill := macros.Filler(values)
	target := observe.MapTarget(op.Target, func(_, text string) string { return fill(text) })
	asWritten := func(page *observe.Snapshot) (observe.Match, error) { return target.FindAmong(page, among, op.Fits) }
	if context == nil {
		return asWritten
	}
	m := newMatcher(op.Target, context, values)
	m.among = among
	if !context.Unplaced || context.Naming == 0 {
		return m.find
	}
	// All that was recorded of such a step is what may not stand in for its target.
	return func(page *observe.Snapshot) (observe.Match, error) {
		found, err := asWritten(page)
		if fault.Is(err, fault.NotFound) && target.Within == "" {
			return m.find(page)
		}
		if err != nil {
			return found, err
		}
		if why := m.judgeDestination(&around.Control{Element: found.Element}, page).why; why != "" {
			return observe.Match{}, fault.New(fault.NotFound, "%s is not the recorded link: %s", found.Element.Describe(), why).
				WithHint(changedHint)
		}
		return found, nil
	}
}

// Lookalikes returns the controls that resemble a target, and that its keys do not rule out.
func Lookalikes(step macros.Step, values map[string]string, page *observe.Snapshot) []*observe.Element {
	m := newMatcher(step.Op.Target, step.Context, values)
	var alike []*observe.Element
	for _, c := range m.candidates(page) {
		if c.grade != exact && (c.why == "" || len(m.keys) == 0) {
			alike = append(alike, c.Element)
		}
	}
	return alike
}

// Passing returns those of the controls that have every key of the step, or with no keys are in its region.
func Passing(step macros.Step, values map[string]string, controls []*around.Control) []*around.Control {
	p := newPlace(step.Context, step.Op.Within, macros.Filler(values))
	return slices.DeleteFunc(slices.Clone(controls), func(at *around.Control) bool {
		lacks := func(k key) bool { return p.judgeKey(k, at).why != "" }
		return len(p.keys) == 0 && at.Region() != p.Region || slices.ContainsFunc(p.keys, lacks)
	})
}

// matcher finds one recorded target. All of its text is filled in.
type matcher struct {
	target observe.Target
	name   english.Name
	// given holds the values of the params in the name, which then takes no rewording.
	given []string
	among func(*observe.Element) bool
	place
}

func newMatcher(target observe.Target, context *macros.Context, params map[string]string) *matcher {
	fill := macros.Filler(params)
	m := &matcher{place: newPlace(context, target.Within, fill)}
	for _, name := range placeholder.Names(target.Name) {
		if value, known := params[name]; known {
			m.given = append(m.given, value)
		}
	}
	m.target = observe.Target{Role: target.Role, Name: fill(target.Name), Within: fill(target.Within)}
	m.name = english.NewName(m.target.Name, isFieldRole(target.Role), m.topic())
	return m
}

func isFieldRole(role string) bool { return observe.RoleIs(role, observe.TakesText|observe.HasOptions) }

// grade says how well a control's role and name fit. Higher is better.
type grade int

const (
	unfit grade = iota
	resembles
	recounted
	exact
)

func (m *matcher) grade(el *observe.Element) grade {
	sameRole := el.Role == m.target.Role || m.target.Role == ""
	if !sameRole && (el.Incidental || !observe.SimilarRoles(m.target.Role, el.Role)) {
		return unfit
	}
	likeness := m.likeness(el)
	if m.target.Name == "" && (!m.recorded || m.Record != nil && around.SelectsRow(el)) {
		likeness = english.Same
	}
	switch {
	case likeness == english.Unlike, likeness != english.Same && m.given != nil:
		return unfit
	case !sameRole || likeness == english.Reworded:
		return resembles
	case likeness == english.Recounted:
		return recounted
	}
	return exact
}

// likeness also goes by the other names that the target had, and that the control has.
func (m *matcher) likeness(el *observe.Element) english.Likeness {
	likeness := m.name.Compare(el.Name)
	if el.Former != "" && m.Naming < observe.Naming {
		likeness = max(likeness, m.name.Compare(el.Former))
	}
	// A field's label may come or go, and a guess may change. A name that has grown has gained meaning.
	if likeness != english.Unlike || el.Field == nil && !el.NameGuessed || m.target.Name == "" ||
		observe.ContainsWords(observe.Fold(el.Name), observe.Normalize(m.target.Name)) {
		return likeness
	}
	isNow := func(name string) bool { return observe.Normalize(name) == observe.Normalize(el.Name) }
	hadIt := len(m.Names) > 0 && m.Names[0] == m.target.Name && slices.ContainsFunc(m.Names[1:], isNow)
	if hadIt || el.Alias != "" && m.name.Compare(el.Alias) == english.Same {
		return english.Reworded
	}
	return english.Unlike
}

// judgeGivenName holds a param that names a link or a row's control to its letter case.
func (m *matcher) judgeGivenName(at *around.Control) verdict {
	el := at.Element
	for _, value := range m.given {
		if strings.Contains(observe.Plain(el.Name), observe.Plain(value)) {
			continue
		}
		if el.Role == "link" || len(at.Records()) > 0 || observe.IsCode(value) {
			return refuse("it has %q only in another letter case", value)
		}
		return verdict{inexact: true}
	}
	return verdict{}
}

// candidate is a control whose role and name fit.
type candidate struct {
	*around.Control
	grade grade
	verdict
}

func (m *matcher) candidates(page *observe.Snapshot) []candidate {
	var indexes []int
	for i := range page.Elements {
		if m.grade(&page.Elements[i]) != unfit {
			indexes = append(indexes, i)
		}
	}
	var all []candidate
	for _, at := range around.Controls(page, indexes) {
		if m.among != nil && !m.among(at.Element) {
			continue
		}
		c := candidate{Control: at, grade: m.grade(at.Element)}
		if c.grade != exact && m.wasOther(at.Element, c.grade) {
			c.verdict = refuse("it may be another control that was there when recorded")
		} else {
			c.verdict = m.judge(at, page)
		}
		all = append(all, c)
	}
	return all
}

// wasOther reports whether el may be a look-alike that stood beside the target when it was recorded.
func (m *matcher) wasOther(el *observe.Element, fit grade) bool {
	return slices.ContainsFunc(m.Others, func(other string) bool {
		role, name, _ := strings.Cut(other, " ")
		likeness := english.NewName(name, isFieldRole(role), nil).Compare(el.Name)
		return likeness >= english.Recounted && (role == el.Role || name != m.target.Name) || likeness == english.Reworded && fit == resembles
	})
}

func (m *matcher) find(page *observe.Snapshot) (observe.Match, error) {
	all := m.candidates(page)
	fit := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.why != "" })
	if len(fit) == 0 {
		return observe.Match{}, m.notFound(page, all)
	}
	fit = m.prefer(fit)
	if slices.ContainsFunc(fit, func(c candidate) bool { return !fit[0].DoesTheSame(c.Control) }) {
		return observe.Match{}, fault.New(fault.Ambiguous, "%d controls fit as well as each other%s", len(fit), listCandidates(fit)).
			WithHint("nothing that was recorded tells them apart: record the macro again, giving this step a \"within\"")
	}
	return observe.Match{Element: fit[0].Element, Loose: fit[0].loose || fit[0].grade == resembles}, nil
}

// prefer narrows the candidates by each recorded fact that some of them still have.
func (m *matcher) prefer(fit []candidate) []candidate {
	for _, better := range []func(candidate) bool{
		func(c candidate) bool { return !c.loose },
		func(c candidate) bool { return !c.inexact },
		func(c candidate) bool { return !m.recorded || c.Region() == m.Region },
		func(c candidate) bool { return c.grade > resembles },
		func(c candidate) bool { return c.Element.InDialog && !c.Element.Covered },
		func(c candidate) bool { return len(m.Labels) > 0 && !m.givenKey && slices.Equal(m.Labels, c.Labels) },
		func(c candidate) bool { return !m.givenKey && m.cellsLeft(c.Control) == len(m.steady) },
	} {
		if len(fit) > 1 && slices.ContainsFunc(fit, better) {
			fit = slices.DeleteFunc(fit, func(c candidate) bool { return !better(c) })
		}
	}
	return fit
}

const (
	shownCandidates = 4
	changedHint     = "check the params; if the page has changed for good, replay with --heal or record the macro again"
)

func listCandidates(all []candidate) string {
	var list strings.Builder
	for _, c := range all[:min(len(all), shownCandidates)] {
		list.WriteString("\n    " + c.Describe())
		if c.why != "" {
			list.WriteString(": " + c.why)
		}
	}
	if len(all) > shownCandidates {
		fmt.Fprintf(&list, "\n    and %d more", len(all)-shownCandidates)
	}
	return list.String()
}

func (m *matcher) notFound(page *observe.Snapshot, lost []candidate) error {
	wanted := strings.Join(mapKeys(m.keys), " ")
	nearness := map[*around.Control]int{}
	for _, c := range lost {
		nearness[c.Control] = english.SharedLetters(wanted, strings.Join(c.Cells(c.Whole(), around.IsText), " "))
	}
	slices.SortStableFunc(lost, func(a, b candidate) int { return cmp.Compare(nearness[b.Control], nearness[a.Control]) })
	if len(lost) == 0 {
		lost = m.nearMisses(page)
	}
	refusal := fault.New(fault.NotFound, "no control is like the recorded one")
	if len(lost) > 0 {
		refusal = fault.New(fault.NotFound, "the recorded control is not on the page\n  nearest:%s", listCandidates(lost))
	}
	return refusal.WithHint(changedHint)
}

// nearMisses lists the controls whose names share most with the target's.
func (m *matcher) nearMisses(page *observe.Snapshot) []candidate {
	var near []candidate
	nearness := map[*observe.Element]int{}
	for i := range page.Elements {
		el := &page.Elements[i]
		why := "its name means something else"
		if m.name.Compare(el.Name) == english.Same {
			why = "it is another kind of control"
		}
		nearness[el] = 2 * english.SharedLetters(m.target.Name, el.Name)
		if m.name.Compare(el.Name) == english.Same {
			nearness[el] += 2
		}
		if el.Role == m.target.Role {
			nearness[el]++
		}
		if nearness[el] > 1 {
			near = append(near, candidate{Control: &around.Control{Element: el}, verdict: verdict{why: why}})
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(nearness[b.Element], nearness[a.Element]) })
	return near[:min(len(near), shownCandidates)]
}
