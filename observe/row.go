package observe

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

const (
	maxShownName  = 160
	maxShownValue = 200
)

// row prints an element as a line of the table, without its context.
func (e *Element) row(maxOptions int) string {
	code := cmp.Or(roles[e.Role].code, e.Role)
	line := fmt.Sprintf("%-4s %s%-3s %s", e.Ref, code, e.flags(), Clip(e.Name, maxShownName))
	if e.Alias != "" && (!hasWord(e.Name) || e.NameGuessed && e.Context != "") {
		line += " (" + Clip(e.Alias, maxShownName) + ")"
	}
	if e.Field == nil || e.Checkable && e.Field.Invalid == "" {
		return line
	}
	switch {
	case e.Field.Options != nil:
		line += " ▸ " + Clip(e.Value, maxShownValue) + " " + listOptions(e.Field.Options, maxOptions)
	case e.Editable || e.Value != "":
		line += " ▸ " + e.shownValue()
	}
	switch e.Field.Type {
	case "date", "time", "datetime-local", "month", "week", "color":
		line += " type=" + e.Field.Type
	case "file":
		line += " accept=" + cmp.Or(e.Field.Accept, "*")
		if e.Field.Multiple {
			line += " [multiple]"
		}
	}
	if e.Field.Invalid != "" {
		line += "  ✗ " + e.Field.Invalid
	}
	return line
}

func (e *Element) shownValue() string {
	if e.Value == Hidden {
		return Hidden
	}
	return fmt.Sprintf("%q", Clip(e.Value, maxShownValue))
}

func (e *Element) flags() string {
	var flags string
	for _, flag := range [...]struct {
		on   bool
		sign string
	}{
		{e.Editable, "*"}, {e.Covered, "⊘"}, {e.Offscreen && !e.Covered, "»"}, {e.Disabled, "⊗"},
		{e.HasPopup || e.Hoverable, "⋮"}, {e.Expanded, "▾"}, {e.Role == "row" && e.Expandable && !e.Expanded, "▹"},
		{e.Checked || e.Current, "✓"}, {e.Checkable && !e.Checked, "·"},
		{e.ScrollsDown || e.ScrollsUp, "↕"}, {e.Draggable, "✥"},
	} {
		if flag.on {
			flags += flag.sign
		}
	}
	return flags
}

func listOptions(options []Option, limit int) string {
	var parts []string
	for _, option := range options[:min(limit, len(options))] {
		part := Clip(option.Label, 60)
		if option.Value != option.Label {
			part += "=" + Clip(option.Value, 40)
		}
		parts = append(parts, part)
	}
	list := strings.Join(parts, " | ")
	if len(options) > limit {
		list += fmt.Sprintf(" +%d", len(options)-limit)
	}
	return "opts{" + list + "}"
}

// Printable keeps text on one line, and keeps it from steering a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		// Tag characters are invisible to people and legible to models.
		if r >= 0xE0000 && r <= 0xE007F {
			return -1
		}
		return r
	}, text)
}
