package describe

import (
	"cmp"
	"slices"
	"strings"

	"jev/observe"
)

const (
	maxLabel         = 160
	maxChromeContext = 30
)

// Label names an element as a person would point at it.
func Label(el *observe.Element) string {
	label := el.Role + " " + Quote(el.Name)
	if el.Alias != "" {
		label += " (" + observe.Clip(el.Alias, maxLabel) + ")"
	}
	if el.Field != nil && el.Field.Group != "" && el.Field.Group != el.Name {
		label += " under " + Quote(el.Field.Group)
	}
	if el.Context != "" {
		label += " in " + Quote(observe.Clip(el.Context, contextSize(el)))
	}
	return label
}

// Element is Label and the element's state.
func Element(el *observe.Element) string {
	return strings.Join(append([]string{Label(el)}, states(el)...), ", ")
}

// Target is Element for a list of options, where all that can be chosen is in the dialog if any is.
func Target(el *observe.Element) string {
	plain := *el
	plain.InDialog = false
	return Element(&plain)
}

// contextSize is less in the site's own navigation, where the context is only more navigation.
func contextSize(el *observe.Element) int {
	if el.InChrome {
		return maxChromeContext
	}
	return maxLabel
}

func states(el *observe.Element) []string {
	var parts []string
	note := func(holds bool, text string) {
		if holds {
			parts = append(parts, text)
		}
	}
	field := cmp.Or(el.Field, &observe.Field{})
	note(el.Checkable && el.Checked, "checked")
	note(el.Checkable && !el.Checked, "not checked")
	note(!el.Checkable && el.Value != "" && el.Value != el.Name, "holds "+Quote(el.Value))
	note(el.Editable && el.Value == "", "empty")
	note(el.Editable && !slices.Contains([]string{"", "text", "textarea", "search", "editor"}, field.Type), "type "+field.Type)
	note(field.Required, "required")
	note(field.Multiple, "takes several")
	note(field.Min != "" && field.Max != "", "from "+field.Min+" to "+field.Max)
	note(field.Invalid != "", "invalid: "+Quote(field.Invalid))
	note(el.Current, "selected")
	note(el.Role == "tab" && !el.Current, "its fields are not shown")
	note(el.Expanded, "open")
	note(el.HasPopup && !el.Expanded, "opens a menu")
	note(el.Hoverable, "opens on hover")
	note(el.Draggable, "draggable")
	note(el.ScrollsDown || el.ScrollsUp, "scrolls")
	note(el.InDialog, "in the dialog")
	note(el.Disabled, "disabled")
	return parts
}

// Quote clips text and puts it in quotes, leaving its characters as they are.
func Quote(text string) string { return `"` + observe.Clip(text, maxLabel) + `"` }
