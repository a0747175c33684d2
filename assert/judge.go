package assert

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/observe"
)

// verdict is whether a check holds. The last two fail it, with "not" as without.
type verdict int

const (
	no verdict = iota
	yes
	// undecidable is for a check about a field that is not there, or values that do not compare.
	undecidable
	unread
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

func (v verdict) negated() verdict {
	if v != yes && v != no {
		return v
	}
	return verdictOf(v == no)
}

// absentUnlessUnread is the verdict on what was not found: it may be in a frame that was not read.
func absentUnlessUnread(snap *observe.Snapshot, detail string) (verdict, string) {
	if snap.Unread > 0 {
		return unread, fmt.Sprintf("%s, and %d of its frames could not be read", detail, snap.Unread)
	}
	return no, detail
}

func textContains(c Check, snap *observe.Snapshot) (verdict, string) {
	// An error that has gone still speaks against a text's absence. A note such as "Saved" is meant to go.
	return findText(c, snap, func(m observe.Message) bool { return !c.Not || m.Kind == "error" })
}

func textAbsent(c Check, snap *observe.Snapshot) (verdict, string) {
	found, detail := findText(c, snap, func(m observe.Message) bool { return c.Not || m.Kind == "error" })
	return found.negated(), detail
}

func findText(c Check, snap *observe.Snapshot, counts func(observe.Message) bool) (verdict, string) {
	isIn := func(text string) bool { return containsFolded(text, c.Text) }
	if pattern, err := regexp.Compile("(?i)" + c.Text); c.Regex {
		isIn = func(text string) bool { return err == nil && pattern.MatchString(text) }
	}
	if isIn(snap.PageText()) {
		return yes, fmt.Sprintf("the page shows %q", c.Text)
	}
	if slices.ContainsFunc(snap.Earlier, func(m observe.Message) bool { return counts(m) && isIn(m.Text) }) {
		return yes, fmt.Sprintf("the page showed %q after the last input", c.Text)
	}
	return absentUnlessUnread(snap, fmt.Sprintf("the page does not show %q", c.Text))
}

// spellings are the address as it is sent and as a person reads it.
func spellings(address string) []string {
	path, _ := url.PathUnescape(address)
	query, _ := url.QueryUnescape(address)
	return []string{address, path, query}
}

func urlMatches(c Check, snap *observe.Snapshot) (verdict, string) {
	ok := slices.ContainsFunc(spellings(snap.URL), func(address string) bool { return observe.MatchesGlob(c.Pattern, address) })
	return verdictOf(ok), fmt.Sprintf("the address is %s, against %q", snap.URL, c.Pattern)
}

func urlContains(c Check, snap *observe.Snapshot) (verdict, string) {
	ok := slices.ContainsFunc(spellings(snap.URL), func(address string) bool { return containsFolded(address, c.Text) })
	return verdictOf(ok), fmt.Sprintf("the address is %s, against %q", snap.URL, c.Text)
}

func titleMatches(c Check, snap *observe.Snapshot) (verdict, string) {
	ok := containsFolded(snap.Title, c.Pattern) || observe.MatchesGlob(observe.Fold(c.Pattern), observe.Fold(snap.Title))
	return verdictOf(ok), fmt.Sprintf("the title is %q, against %q", snap.Title, c.Pattern)
}

func containsFolded(text, part string) bool {
	return strings.Contains(observe.Fold(text), observe.Fold(part))
}

func (c Check) target() observe.Target {
	target := c.Target
	target.Name = cmp.Or(c.Name, c.Text)
	return target
}

func matching(target observe.Target, snap *observe.Snapshot, in *area) []*observe.Element {
	if target.Ref != "" {
		if el := snap.ByRef(target.Ref); el != nil {
			return []*observe.Element{el}
		}
		return nil
	}
	return snap.Within(target.Within, func(el *observe.Element) bool {
		isInArea := in.holds == nil || in.holds(el)
		return isInArea && (target.Role == "" || el.Role == target.Role) && containsFolded(el.Name, target.Name)
	})
}

func countAtLeast(c Check, snap *observe.Snapshot) (verdict, string) {
	count := len(matching(c.target(), snap, c.area))
	detail := fmt.Sprintf("%d found for %s", count, c.target().Describe())
	if count >= *cmp.Or(c.Min, new(1)) {
		return yes, detail
	}
	return absentUnlessUnread(snap, detail)
}

func elementExists(c Check, snap *observe.Snapshot) (verdict, string) { return countAtLeast(c, snap) }

func elementGone(c Check, snap *observe.Snapshot) (verdict, string) {
	exists, detail := elementExists(c, snap)
	return exists.negated(), detail
}

// theField finds the one field that a check is about.
func theField(c Check, snap *observe.Snapshot) (*observe.Element, string) {
	match, err := c.FindAmong(snap, c.area.holds, func(el *observe.Element) bool { return el.Field != nil || el.Checkable })
	if err == nil {
		return match.Element, ""
	}
	if parts := matching(c.Target, snap, c.area); len(parts) == 1 {
		return parts[0], ""
	}
	return nil, c.Describe() + ": " + fault.From(err, fault.NotFound).Message
}

func valueEquals(c Check, snap *observe.Snapshot) (verdict, string) {
	el, why := theField(c, snap)
	if el == nil {
		return undecidable, why
	}
	if el.Field == nil {
		return undecidable, el.Describe() + " holds no value"
	}
	ok := el.Value == *c.Value || slices.ContainsFunc(el.Field.Options, func(o observe.Option) bool { return o.Selected && o.Value == *c.Value })
	if el.Field.Secret {
		return verdictOf(ok), fmt.Sprintf("%s holds %s", el.Describe(), observe.Hidden)
	}
	return verdictOf(ok), fmt.Sprintf("%s holds %q, against %q", el.Describe(), el.Value, *c.Value)
}

func checked(c Check, snap *observe.Snapshot) (verdict, string) {
	el, why := theField(c, snap)
	if el == nil {
		return undecidable, why
	}
	if !el.Checkable {
		return undecidable, el.Describe() + " has no on and off"
	}
	return verdictOf(el.Checked == *c.State), fmt.Sprintf("%s is %s", el.Describe(), map[bool]string{true: "on", false: "off"}[el.Checked])
}
