package bind

import (
	"slices"

	"jev/providers/builtin/internal/parse"
)

// Senders are the buttons that could send a field's form.
func (p *Page) Senders(field *Control) []*Control {
	return p.Find(func(c *Control) bool {
		// A dialog often has its buttons below the form.
		belongs := c.Form == field.Form || c.Form == 0 && c.InDialog && field.InDialog
		if c.Kind != Pressable || c.Href != "" || !belongs || c.Label.Has("retreat") && !c.Label.Starts("commit") {
			return false
		}
		beside := c.InDialog == field.InDialog && c.InChrome == field.InChrome && (c.Record() == nil || field.Record() != nil)
		// Outside a form, "Add" sends a text, and has nothing to do with a box that was ticked.
		suits := field.Kind == TextField || field.InDialog || c.Label.Starts("finish", "forward", "query")
		sends := c.Submits && c.Form != 0 || beside && suits && !c.Unfolds() && c.Label.Starts("commit", "forward", "query", "finish")
		return sends && !p.inOtherRow(c, field)
	})
}

// IsPaired reports whether a list of several choices has a second one after it, and something to press between the two.
func (p *Page) IsPaired(list *Control) bool {
	several := func(c *Control) bool { return c.Kind == List && c.Input.Multiple && c.Form == list.Form }
	after := p.Controls[slices.Index(p.Controls, list)+1:]
	next := slices.IndexFunc(after, several)
	return several(list) && next >= 0 && slices.ContainsFunc(after[:next], func(c *Control) bool { return c.Kind == Pressable })
}

func (p *Page) inOtherRow(button, field *Control) bool {
	record := field.Record()
	if record == nil {
		return false
	}
	other := record.Collection.RecordOf(button.Element)
	return other != nil && other.Subject != record.Subject && p.Around(button).Twins > 0
}

// OpenChoice returns a box or a list of a button's form that is not set as one of the words says, or nil.
func (p *Page) OpenChoice(words parse.Phrase, button *Control) *Control {
	for _, w := range words {
		for _, m := range p.mentions(parse.Phrase{w}) {
			isOpen := m.on.Kind == Checkbox && !m.on.Checked || m.option != nil && !m.option.Selected
			if isOpen && m.on.Form == button.Form && !m.on.InChrome {
				return m.on
			}
		}
	}
	return nil
}
