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

func textContains(c Check, snap *observe.Snapshot) (bool, string) {
	found := !c.Regex && snap.Shows(c.Text)
	if c.Regex {
		found, _ = regexp.MatchString("(?i)"+c.Text, snap.PageText())
	}
	if found {
		return true, fmt.Sprintf("the page shows %q", c.Text)
	}
	return false, fmt.Sprintf("the page does not show %q", c.Text)
}

func textAbsent(c Check, snap *observe.Snapshot) (bool, string) {
	found, detail := textContains(c, snap)
	return !found, detail
}

// spellings are the address as it is sent and as a person reads it.
func spellings(address string) []string {
	path, _ := url.PathUnescape(address)
	query, _ := url.QueryUnescape(address)
	return []string{address, path, query}
}

func urlMatches(c Check, snap *observe.Snapshot) (bool, string) {
	ok := slices.ContainsFunc(spellings(snap.URL), func(address string) bool { return observe.MatchesGlob(c.Pattern, address) })
	return ok, fmt.Sprintf("the address is %s, against %q", snap.URL, c.Pattern)
}

func urlContains(c Check, snap *observe.Snapshot) (bool, string) {
	ok := slices.ContainsFunc(spellings(snap.URL), func(address string) bool { return containsFolded(address, c.Text) })
	return ok, fmt.Sprintf("the address is %s, against %q", snap.URL, c.Text)
}

func titleMatches(c Check, snap *observe.Snapshot) (bool, string) {
	ok := containsFolded(snap.Title, c.Pattern) || observe.MatchesGlob(observe.Fold(c.Pattern), observe.Fold(snap.Title))
	return ok, fmt.Sprintf("the title is %q, against %q", snap.Title, c.Pattern)
}

func containsFolded(text, part string) bool {
	return strings.Contains(observe.Fold(text), observe.Fold(part))
}

func (c Check) target() observe.Target {
	target := c.Target
	target.Name = cmp.Or(c.Name, c.Text)
	return target
}

func matching(target observe.Target, snap *observe.Snapshot) []*observe.Element {
	if target.Ref != "" {
		if el := snap.ByRef(target.Ref); el != nil {
			return []*observe.Element{el}
		}
		return nil
	}
	return snap.Within(target.Within, func(el *observe.Element) bool {
		return (target.Role == "" || el.Role == target.Role) && containsFolded(el.Name, target.Name)
	})
}

func countAtLeast(c Check, snap *observe.Snapshot) (bool, string) {
	count := len(matching(c.target(), snap))
	return count >= *cmp.Or(c.Min, new(1)), fmt.Sprintf("%d found for %s", count, c.target().Describe())
}

func elementExists(c Check, snap *observe.Snapshot) (bool, string) { return countAtLeast(c, snap) }

func elementGone(c Check, snap *observe.Snapshot) (bool, string) {
	exists, detail := elementExists(c, snap)
	return !exists, detail
}

// theField finds the one field that a check is about.
func theField(c Check, snap *observe.Snapshot) (*observe.Element, string) {
	match, err := c.FindFit(snap, func(el *observe.Element) bool { return el.Field != nil || el.Checkable })
	if err == nil {
		return match.Element, ""
	}
	if parts := matching(c.Target, snap); len(parts) == 1 {
		return parts[0], ""
	}
	return nil, c.Describe() + ": " + fault.From(err, fault.NotFound).Message
}

func valueEquals(c Check, snap *observe.Snapshot) (bool, string) {
	el, why := theField(c, snap)
	if el == nil {
		return false, why
	}
	if el.Field == nil {
		return false, el.Describe() + " holds no value"
	}
	ok := el.Value == *c.Value || slices.ContainsFunc(el.Field.Options, func(o observe.Option) bool { return o.Selected && o.Value == *c.Value })
	if el.Field.Secret {
		return ok, fmt.Sprintf("%s holds %s", el.Describe(), observe.Hidden)
	}
	return ok, fmt.Sprintf("%s holds %q, against %q", el.Describe(), el.Value, *c.Value)
}

func checked(c Check, snap *observe.Snapshot) (bool, string) {
	el, why := theField(c, snap)
	if el == nil {
		return false, why
	}
	if !el.Checkable {
		return false, el.Describe() + " has no on and off"
	}
	return el.Checked == *c.State, fmt.Sprintf("%s is %s", el.Describe(), map[bool]string{true: "on", false: "off"}[el.Checked])
}
