package observe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"jev/internal/fault"
)

// Target names an element by Ref, or by Name with an optional Role and Within.
type Target struct {
	Ref  string `json:"ref,omitempty"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Within is text of the enclosing row, card, group, dialog or section.
	Within string `json:"within,omitempty"`
}

// Describe words a target for a message.
func (t Target) Describe() string {
	if t.Ref != "" {
		return canonicalRef(t.Ref)
	}
	text := t.Role
	if t.Name != "" {
		text = strings.TrimSpace(fmt.Sprintf("%s %q", t.Role, t.Name))
	}
	if t.Within != "" {
		text += fmt.Sprintf(" within %q", t.Within)
	}
	return text
}

// Describe words an element for a message.
func (e *Element) Describe() string {
	if e.Context != "" {
		return fmt.Sprintf("%s (%s %q @%s)", e.Ref, e.Role, e.Name, e.Context)
	}
	return fmt.Sprintf("%s (%s %q)", e.Ref, e.Role, e.Name)
}

// Match is the element that a Finder chose.
type Match struct {
	Element *Element
	// Loose is set when the element only resembles the target. It is used
	// once the page has had time to show an exact match and has not.
	Loose bool
}

// Finder picks a target in a snapshot. It refuses with a not_found, ambiguous
// or stale_ref fault, and is then asked again on a newer snapshot until time runs out.
type Finder func(*Snapshot) (Match, error)

// Find is the Finder of a target that a caller wrote.
func (t Target) Find(s *Snapshot) (Match, error) { return t.FindFit(s, nil) }

// FindFit is Find for a purpose: where several elements match and some fit it, only those count.
func (t Target) FindFit(s *Snapshot, fits func(*Element) bool) (Match, error) {
	return t.FindAmong(s, nil, fits)
}

// FindAmong is FindFit on the elements that among accepts, such as those of one record. A nil among accepts all.
func (t Target) FindAmong(s *Snapshot, among, fits func(*Element) bool) (Match, error) {
	if t.Ref != "" {
		if el := s.ByRef(t.Ref); el != nil {
			return Match{Element: el}, nil
		}
		return Match{}, fault.New(fault.StaleRef, "%s is gone, hidden or now means something else", t.Describe()).
			WithHint("observe again and use a current ref")
	}
	for _, tier := range t.tiers() {
		found := s.indexes(func(el *Element) bool { return tier.matches(el) && (among == nil || among(el)) })
		if fits != nil && slices.ContainsFunc(found, func(i int) bool { return fits(&s.Elements[i]) }) {
			found = slices.DeleteFunc(found, func(i int) bool { return !fits(&s.Elements[i]) })
		}
		found = s.plainest(s.narrow(s.withoutWrappers(found), t.Within), t.Name)
		switch {
		case len(found) == 1 || len(found) > 1 && s.sameDestination(found):
			return Match{Element: &s.Elements[found[0]], Loose: tier.loose}, nil
		case len(found) > 1:
			return Match{}, fault.New(fault.Ambiguous, "%d controls match: %s", len(found), s.list(found)).
				WithHint("add \"within\" with text of the right row or section, or use a ref")
		}
	}
	return Match{}, s.notFound(t)
}

type tier struct {
	matches func(*Element) bool
	loose   bool
}

// A count or a shortcut in brackets is not part of what a control is: "Inbox (3)", "Edit [e]", "Find (Ctrl+F)".
var counter = regexp.MustCompile(`\s*(?:[(\[](?:\d+\+?|(?:(?:ctrl|control|alt|option|shift|cmd|⌘) ?[-+]? ?)+\S+)[)\]]|\[[^\s\d]\])$`)

// tiers go from the surest match to the loosest. None takes a name that only
// contains the target's: "Delete" must never find "Delete all customers".
func (t Target) tiers() []tier {
	name := Normalize(t.Name)
	named := func(el *Element) bool { return t.Name == "" || el.Name == t.Name || Normalize(el.Name) == name }
	aliased := func(el *Element) bool {
		return el.Alias != "" && Normalize(el.Alias) == name || counter.ReplaceAllString(Normalize(el.Name), "") == name
	}
	sameRole := func(el *Element) bool { return t.Role == el.Role || t.Role == "" && !el.Incidental }
	nearRole := func(el *Element) bool { return sameRole(el) || !el.Incidental && SimilarRoles(t.Role, el.Role) }
	return []tier{
		{matches: func(el *Element) bool { return sameRole(el) && named(el) }},
		{matches: func(el *Element) bool { return sameRole(el) && aliased(el) }},
		{matches: func(el *Element) bool { return nearRole(el) && (named(el) || aliased(el)) }, loose: true},
		{matches: func(el *Element) bool { return t.Role == "" && named(el) }, loose: true},
	}
}

func (s *Snapshot) indexes(keep func(*Element) bool) []int {
	var found []int
	for i := range s.Elements {
		if keep(&s.Elements[i]) {
			found = append(found, i)
		}
	}
	return found
}

// withoutWrappers drops a clickable or a row that has its name from the control just inside it.
func (s *Snapshot) withoutWrappers(found []int) []int {
	var kept []int
	for n, i := range found {
		wraps := n+1 < len(found) && found[n+1] == i+1 && s.Elements[i].Role == "clickable" && s.Elements[i].At == s.Elements[i+1].At
		holdsNext := s.Elements[i].Role == "row" && n+1 < len(found) && s.Elements[i].record != nil &&
			s.Elements[found[n+1]].record == s.Elements[i].record
		if !holdsNext && (!wraps || s.Elements[i+1].Role == "clickable") {
			kept = append(kept, i)
		}
	}
	return kept
}

// Within returns those of the elements that keep accepts which stand within the text.
func (s *Snapshot) Within(text string, keep func(*Element) bool) []*Element {
	found := s.indexes(keep)
	var inside []*Element
	for self, i := range found {
		if text == "" || s.surroundings(found, self).Fit(text).Rank > Absent {
			inside = append(inside, &s.Elements[i])
		}
	}
	return inside
}

// narrow keeps the twins that stand closest to the within text, and of those
// the ones in a dialog if the others lie covered behind it.
func (s *Snapshot) narrow(twins []int, within string) []int {
	if within != "" {
		var closest []int
		best := 1
		for self, i := range twins {
			score := s.surroundings(twins, self).Fit(within).score()
			if score > best {
				best, closest = score, nil
			}
			if score == best {
				closest = append(closest, i)
			}
		}
		twins = closest
	}
	if slices.ContainsFunc(twins, func(i int) bool { return s.Elements[i].InDialog && !s.Elements[i].Covered }) {
		return slices.DeleteFunc(twins, func(i int) bool { return s.Elements[i].Covered })
	}
	return twins
}

// plainest prefers, outside records, a control to a heading or label that repeats its name, and the very name to one with a colon.
func (s *Snapshot) plainest(found []int, name string) []int {
	isProse := func(el *Element) bool {
		if el.Role != "clickable" || el.At >= len(s.Text) {
			return false
		}
		return el.Hoverable || s.Text[el.At].Heading || s.Text[el.At].InLabel
	}
	differs := func(el *Element) bool { return Fold(el.Name) != Fold(name) }
	for _, worse := range []func(*Element) bool{isProse, differs} {
		yields := func(i int) bool {
			el := &s.Elements[i]
			return worse(el) && (el.record == nil || el.record.Collection.IsMenu())
		}
		if kept := slices.DeleteFunc(slices.Clone(found), yields); len(kept) > 0 {
			found = kept
		}
	}
	return found
}

func (s *Snapshot) notFound(t Target) error {
	words := strings.Fields(Normalize(t.Name))
	shared := make([]int, len(s.Elements))
	for i := range s.Elements {
		name := Fold(s.Elements[i].Name)
		for _, word := range words {
			if strings.Contains(name, word) {
				shared[i] += len(word)
			}
		}
	}
	var near []int
	for i, letters := range shared {
		if letters > 2 {
			near = append(near, i)
		}
	}
	if len(near) == 0 {
		return fault.New(fault.NotFound, "no visible control matches").
			WithHint("observe the page to see the roles and names on it")
	}
	slices.SortStableFunc(near, func(a, b int) int { return cmp.Compare(shared[b], shared[a]) })
	return fault.New(fault.NotFound, "no visible control matches; nearest: %s", s.list(near)).
		WithHint("give the whole name and the role as the page has them")
}

func (s *Snapshot) list(indexes []int) string {
	const shown = 4
	var parts []string
	for _, i := range indexes[:min(shown, len(indexes))] {
		parts = append(parts, s.Elements[i].Describe())
	}
	if len(indexes) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(indexes)-shown))
	}
	return strings.Join(parts, ", ")
}

// canonicalRef turns the spellings "12" and "e12:3" into "e12".
func canonicalRef(ref string) string {
	ref, _, _ = strings.Cut(strings.TrimSpace(ref), ":")
	return "e" + strings.TrimPrefix(strings.ToLower(ref), "e")
}
