package builtin

import (
	"slices"

	"jev/internal/text/lazy"
	"jev/observe"
)

// kind is what can be done with a control.
type kind int

const (
	pressable kind = iota
	textField
	checkbox
	radio
	// list is a native select; closedList is one that a script draws once it is opened.
	list
	closedList
	fileField
)

var (
	// trimming is what a person leaves out of a name: a remark in brackets, a count, a shortcut.
	trimming = lazy.Compile(`(?i)\s*(?:[(\[][^()]*[)\]]|\b(?:ctrl|cmd|alt|shift)[-+]\S+)`)
	// detail follows the name of an option: "Express - 2 days", "Yes, I will attend".
	detail = lazy.Compile(`(?:[,:]\s|\s[-–—·]\s).*`)
	badge  = lazy.Compile(`\s\d+$`)
)

type control struct {
	*observe.Element
	kind kind
	// names holds its name, and then what else it may be called.
	names []label
	// fresh is set when the last step brought it.
	fresh bool
}

func (c *control) name() label { return c.names[0] }

func (c *control) field() observe.Field {
	if c.Field == nil {
		return observe.Field{}
	}
	return *c.Field
}

func (c *control) isOption() bool {
	return c.kind == pressable && observe.RoleIs(c.Role, observe.IsOption)
}

func (c *control) searches() bool {
	return c.kind == textField && (c.Role == "searchbox" || c.name().has("search"))
}

// unfolds reports whether pressing it only shows more of the page.
func (c *control) unfolds() bool {
	return c.Role == "tab" || c.HasPopup || c.Expandable || c.Hoverable || c.kind == closedList
}

// isPartOf reports whether it is a field, a tab or a list in the form of another control.
func (c *control) isPartOf(other *control) bool {
	return c.Form != 0 && c.Form == other.Form && (c.kind != pressable || c.unfolds())
}

// readControls lists what a person could use now. Previous is the page before the last step, or nil.
func readControls(page, previous *observe.Snapshot) []*control {
	known := map[string]bool{}
	if previous != nil && previous.Document == page.Document {
		for _, el := range previous.Elements {
			known[el.Ref] = true
		}
	}
	modal := slices.ContainsFunc(page.Dialogs, func(d observe.Dialog) bool { return d.Modal })
	var controls []*control
	for i := range page.Elements {
		el := &page.Elements[i]
		if el.Incidental || modal && el.Covered && !el.InDialog {
			continue
		}
		c := &control{Element: el, kind: kindOf(el), fresh: previous != nil && !known[el.Ref]}
		c.names = namesOf(el.Name, c.kind == radio || c.kind == checkbox || c.Role == "option", el.Alias, c.field().Placeholder)
		if el.Role == "tab" || el.Role == "link" && el.Record() == nil || el.InChrome {
			c.names = append(c.names, newLabel(badge.ReplaceAllString(el.Name, "")))
		}
		// A tile is called by its title, which is the first of its lines.
		if at := el.At; c.kind == pressable && at+1 < len(page.Text) && page.Text[at+1].StartsLine &&
			len(el.Name) > len(page.Text[at].Text) && el.Name[:len(page.Text[at].Text)] == page.Text[at].Text {
			c.names = append(c.names, newLabel(page.Text[at].Text))
		}
		controls = append(controls, c)
	}
	return controls
}

func namesOf(name string, isChoice bool, others ...string) []label {
	short := trimming.ReplaceAllString(name, "")
	others = append(others, short)
	if isChoice {
		others = append(others, detail.ReplaceAllString(short, ""))
	}
	names := []label{newLabel(name)}
	for _, other := range others {
		if other != "" && other != name {
			names = append(names, newLabel(other))
		}
	}
	return names
}

func kindOf(el *observe.Element) kind {
	switch {
	case observe.RoleIs(el.Role, observe.Excludes):
		return radio
	case el.Checkable:
		return checkbox
	case el.Role == "file":
		return fileField
	case el.Field != nil && el.Field.Type == "select":
		return list
	case el.Editable || el.Role == "slider" || el.Role == "spinbutton" || el.Field != nil && el.Field.Type == "color":
		return textField
	case el.Role == "combobox":
		return closedList
	}
	return pressable
}

// where returns the items that pass a test.
func where[T any](all []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// prefer applies each test in turn, unless nothing would pass it.
func prefer[T any](all []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if kept := where(all, test); kept != nil {
			all = kept
		}
	}
	return all
}

// best returns the items with the highest score.
func best[T any](all []T, score func(T) int) []T {
	var kept []T
	top := 0
	for _, item := range all {
		points := score(item)
		if kept == nil || points > top {
			kept, top = nil, points
		}
		if points == top {
			kept = append(kept, item)
		}
	}
	return kept
}
