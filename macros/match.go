package macros

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros/internal/wording"
	"jev/observe"
)

// Finder returns the strict matcher of the step's target, with the params filled in.
func (s Step) Finder(params map[string]string) observe.Finder {
	return newMatcher(s.Op.Target, s.Context, params).find
}

// ToFinder is the Finder of the place where a drag ends.
func (s Step) ToFinder(params map[string]string) observe.Finder {
	if s.Op.To == nil {
		return nil
	}
	return newMatcher(*s.Op.To, s.ToContext, params).find
}

// matcher finds one recorded target. All of its text is filled in.
type matcher struct {
	target observe.Target
	name   wording.Name
	// givenName is set when a param is in the name, which then takes no rewording.
	givenName bool
	place
}

func newMatcher(target observe.Target, context *Context, params map[string]string) *matcher {
	fill := filler(params)
	m := &matcher{place: newPlace(context, target.Within, fill), givenName: fill(target.Name) != target.Name}
	m.target = observe.Target{Role: target.Role, Name: fill(target.Name), Within: fill(target.Within)}
	m.name = wording.NewName(m.target.Name, isFieldRole(target.Role), m.topic())
	return m
}

func filler(params map[string]string) func(string) string {
	return func(text string) string {
		return placeholder.Expand(text, func(name string) (string, bool) {
			value, ok := params[name]
			return value, ok
		})
	}
}

func isFieldRole(role string) bool { return observe.SimilarRoles(role, "textbox") || role == "listbox" }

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
	likeness := m.name.Compare(el.Name)
	if m.target.Name == "" && !m.recorded {
		likeness = wording.Same
	}
	switch {
	case likeness == wording.Unlike, likeness != wording.Same && m.givenName:
		return unfit
	case !sameRole || likeness == wording.Reworded:
		return resembles
	case likeness == wording.Recounted:
		return recounted
	}
	return exact
}

// candidate is a control whose role and name fit.
type candidate struct {
	*spot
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
	for _, at := range spots(page, indexes) {
		c := candidate{spot: at, grade: m.grade(at.el)}
		if c.grade != exact && m.wasOther(at.el, c.grade) {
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
		likeness := wording.NewName(name, isFieldRole(role), nil).Compare(el.Name)
		return likeness >= wording.Recounted && (role == el.Role || name != m.target.Name) || likeness == wording.Reworded && fit == resembles
	})
}

func (m *matcher) find(page *observe.Snapshot) (observe.Match, error) {
	all := m.candidates(page)
	fit := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.why != "" })
	if len(fit) == 0 {
		return observe.Match{}, m.notFound(page, all)
	}
	fit = m.prefer(fit)
	if slices.ContainsFunc(fit, func(c candidate) bool { return !fit[0].doesTheSame(c.spot) }) {
		return observe.Match{}, fault.New(fault.Ambiguous, "%d controls fit as well as each other%s", len(fit), listCandidates(fit)).
			WithHint("nothing that was recorded tells them apart: record the macro again, giving this step a \"within\"")
	}
	return observe.Match{Element: fit[0].el, Loose: fit[0].loose || fit[0].grade == resembles}, nil
}

// prefer narrows the candidates by each recorded fact that some of them still have.
func (m *matcher) prefer(fit []candidate) []candidate {
	for _, better := range []func(candidate) bool{
		func(c candidate) bool { return !c.loose },
		func(c candidate) bool { return !m.recorded || c.region() == m.Region },
		func(c candidate) bool { return c.grade > resembles },
		func(c candidate) bool { return c.el.InDialog && !c.el.Covered },
		func(c candidate) bool { return len(m.Labels) > 0 && !m.givenKey && slices.Equal(m.Labels, c.Labels) },
		func(c candidate) bool { return !m.givenKey && m.cellsLeft(c.spot) == len(m.steady) },
	} {
		if len(fit) > 1 && slices.ContainsFunc(fit, better) {
			fit = slices.DeleteFunc(fit, func(c candidate) bool { return !better(c) })
		}
	}
	return fit
}

const shownCandidates = 4

func listCandidates(all []candidate) string {
	var list strings.Builder
	for _, c := range all[:min(len(all), shownCandidates)] {
		list.WriteString("\n    " + c.describe())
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
	nearness := map[*spot]int{}
	for _, c := range lost {
		nearness[c.spot] = sharedLetters(wanted, strings.Join(c.cells(c.whole(), isText), " "))
	}
	slices.SortStableFunc(lost, func(a, b candidate) int { return cmp.Compare(nearness[b.spot], nearness[a.spot]) })
	if len(lost) == 0 {
		lost = m.nearMisses(page)
	}
	refusal := fault.New(fault.NotFound, "no control is like the recorded one")
	if len(lost) > 0 {
		refusal = fault.New(fault.NotFound, "the recorded control is not on the page\n  nearest:%s", listCandidates(lost))
	}
	return refusal.WithHint("check the params; if the page has changed for good, replay with --heal or record the macro again")
}

// nearMisses lists the controls whose names share most with the target's.
func (m *matcher) nearMisses(page *observe.Snapshot) []candidate {
	var near []candidate
	nearness := map[*observe.Element]int{}
	for i := range page.Elements {
		el := &page.Elements[i]
		why := "its name means something else"
		if m.name.Compare(el.Name) == wording.Same {
			why = "it is another kind of control"
		}
		if nearness[el] = 2 * sharedLetters(m.target.Name, el.Name); el.Role == m.target.Role {
			nearness[el]++
		}
		if nearness[el] > 0 {
			near = append(near, candidate{spot: &spot{el: el}, verdict: verdict{why: why}})
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(nearness[b.el], nearness[a.el]) })
	return near[:min(len(near), shownCandidates)]
}

func sharedLetters(wanted, text string) int {
	text, letters := strings.ToLower(text), 0
	for word := range strings.FieldsSeq(strings.ToLower(wanted)) {
		if len(word) > 2 && strings.Contains(text, word) {
			letters += len(word)
		}
	}
	return letters
}
