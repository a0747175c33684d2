// Package around reads what stands around a control, for recording it and for finding it again.
package around

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"jev/macros/internal/english"
	"jev/observe"
)

const (
	// MaxCellLength is how much of one text is kept.
	MaxCellLength = 300
	// maxNearby is how much a box that is no row or card may say and still be about its control.
	maxNearby    = 6
	shortestCode = 4
)

// Control is a control of a snapshot and what stands around it.
type Control struct {
	observe.Setting
	Element *observe.Element
	// Title is the page's first heading.
	Title string
	// Twins counts the other controls of the same role and name.
	Twins int
}

// Controls describes the controls at the indexes, each among those of its own role and name.
func Controls(page *observe.Snapshot, indexes []int) []*Control {
	groups := map[string][]int{}
	var order []string
	for _, i := range indexes {
		key := Identity(&page.Elements[i])
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], i)
	}
	title := ""
	if i := slices.IndexFunc(page.Text, func(p observe.Piece) bool { return p.Heading && !p.InDialog }); i >= 0 {
		title = observe.Clip(page.Text[i].Text, MaxCellLength)
	}
	var all []*Control
	for _, key := range order {
		for n, setting := range page.Settings(groups[key]) {
			at := &Control{Setting: setting, Element: &page.Elements[groups[key][n]], Title: title, Twins: len(groups[key]) - 1}
			at.tidy()
			at.dropFreshCodes(page)
			all = append(all, at)
		}
	}
	return all
}

// Identity is equal for twins.
func Identity(el *observe.Element) string {
	if SelectsRow(el) {
		return el.Role
	}
	return el.Role + " " + observe.Normalize(el.Name)
}

func (c *Control) tidy() {
	for i := range c.Text {
		c.Text[i].Text = observe.Clip(c.Text[i].Text, MaxCellLength)
	}
	for i, label := range c.Labels {
		c.Labels[i] = observe.Clip(label, MaxCellLength)
	}
	// The nearest heading above a card whose own comes after its button is another card's.
	own := slices.IndexFunc(c.Text, func(p observe.Piece) bool { return p.Heading })
	if (c.InRow || c.Twins > 0) && own >= c.Before && len(c.Labels) > 0 {
		c.Labels[0] = c.Text[own].Text
	}
}

// dropFreshCodes takes out of a dialog's title a code that one of its fields offers: it is made anew each time.
func (c *Control) dropFreshCodes(page *observe.Snapshot) {
	if !c.Element.InDialog || c.InRow {
		return
	}
	for _, field := range page.Elements {
		code := field.Value
		if !field.InDialog || field.Field == nil || len(code) < shortestCode || strings.Contains(code, " ") {
			continue
		}
		without := func(title string) string {
			if !english.IsCreating(title) || !strings.Contains(title, "("+code+")") && !english.HasCode(code) {
				return title
			}
			return strings.TrimSpace(strings.NewReplacer("("+code+")", "", code, "").Replace(title))
		}
		for i, label := range c.Labels {
			c.Labels[i] = without(label)
		}
		for i, piece := range c.Text {
			c.Text[i].Text = without(piece.Text)
		}
	}
}

// Records returns those that hold the control, innermost first, without menus.
func (c *Control) Records() []*observe.Record {
	var records []*observe.Record
	for record := c.Element.Record(); record != nil; record = record.Collection.Parent {
		if !record.Collection.IsMenu() {
			records = append(records, record)
		}
	}
	return records
}

// Region is "dialog", "chrome" or empty.
func (c *Control) Region() string {
	switch {
	case c.Element.InDialog:
		return "dialog"
	case c.Element.InChrome:
		return "chrome"
	}
	return ""
}

// DoesTheSame is true of two links to one address, and of a form's button at
// its top and again at its bottom. A link to a part of the page may run any script.
func (c *Control) DoesTheSame(other *Control) bool {
	a, b := c.Element, other.Element
	if a.Href != "" && !strings.Contains(a.Href, "#") {
		return a.Href == b.Href
	}
	alone := func(at *Control) bool {
		return !at.InRow && !slices.ContainsFunc(at.Text, func(p observe.Piece) bool { return IsMessage(p) && p.Text != at.Title })
	}
	return a == b || a.Submits && b.Submits && a.Form != 0 && a.Form == b.Form && a.Name == b.Name && alone(c) && alone(other)
}

// Cells returns the texts of a span of Text that keep accepts.
func (c *Control) Cells(span [2]int, keep func(observe.Piece) bool) []string {
	var cells []string
	for _, piece := range c.Text[span[0]:span[1]] {
		if keep(piece) {
			cells = append(cells, piece.Text)
		}
	}
	return cells
}

// Whole is the span of all the text.
func (c *Control) Whole() [2]int { return [2]int{0, len(c.Text)} }

// IsText leaves out the text of buttons.
func IsText(p observe.Piece) bool { return !p.InControl || p.InLink }

// IsMessage also leaves out the labels of fields.
func IsMessage(p observe.Piece) bool { return IsText(p) && !p.InLabel }

// IsSteady is text that does not change by itself.
func IsSteady(p observe.Piece) bool { return IsText(p) && english.Steady(p.Text) != "" }

// IsAny keeps every piece.
func IsAny(observe.Piece) bool { return true }

// Nearby is the part of the smallest box that says something which lies under
// the control's own heading. Where that is long it is a list or a page, whose
// entries come and go, and only the control's own box counts.
func (c *Control) Nearby() [2]int {
	says := func(p observe.Piece) bool { return IsMessage(p) && IsSteady(p) }
	var inner [2]int
	for _, box := range c.Boxes {
		if !slices.ContainsFunc(c.Text[box[0]:box[1]], says) {
			inner = box
			continue
		}
		from, to := box[0], box[1]
		for i := box[0]; i < box[1]; i++ {
			if c.Text[i].Heading && i < c.Before {
				from = i
			} else if c.Text[i].Heading && c.Text[from].Heading && from < c.Before {
				to = min(to, i)
			}
		}
		if from < c.Before && c.Text[from].Text == c.Title {
			to = max(inner[1], c.Before)
		}
		if len(c.Cells([2]int{from, to}, says)) <= maxNearby {
			return [2]int{from, to}
		}
		break
	}
	return inner
}

// LooksLikeCard reports whether a box below the page begins with a caption and holds no fields, as a list's only entry does.
func (c *Control) LooksLikeCard(span [2]int) bool {
	text := c.Text[span[0]:span[1]]
	return c.Element.Field == nil && span[0] < c.Before && len(text) > 0 && slices.Contains(c.Boxes[:max(0, len(c.Boxes)-1)], span) &&
		IsSteady(text[0]) && !text[0].InLink && !english.IsProse(text[0].Text) && !strings.HasSuffix(text[0].Text, "?") &&
		!slices.ContainsFunc(text, func(p observe.Piece) bool { return p.InLabel || p.Heading })
}

// BoxOf returns the smallest box that holds the piece at index, and the box inside that one.
func (c *Control) BoxOf(index int) (box, inner [2]int) {
	for _, box := range c.Boxes {
		if box[0] <= index && index < box[1] {
			return box, inner
		}
		inner = box
	}
	return c.Whole(), inner
}

// Describe words the control for a message.
func (c *Control) Describe() string {
	shown := *c.Element
	if cells := c.Cells(c.Whole(), IsText); shown.Context == "" && c.InRow && len(cells) > 0 {
		shown.Context = observe.Clip(cells[0], 60)
	}
	return shown.Describe()
}

// SteadyOf leaves out the cells that change by themselves.
func SteadyOf(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return english.Steady(cell) == "" })
}

// OnSite reports whether a link stays on the host of the page or of one of its frames, give or take a subdomain.
func OnSite(href string, page *observe.Snapshot) bool {
	host := func(address string) string {
		parsed, _ := url.Parse(address)
		return "." + cmp.Or(parsed, &url.URL{}).Hostname()
	}
	return slices.ContainsFunc(append([]string{page.URL}, page.Frames...), func(address string) bool {
		to, from := host(href), strings.TrimPrefix(host(address), ".www")
		return to != "." && (strings.HasSuffix(to, from) || strings.HasSuffix(from, to))
	})
}

// FrameOf returns the text that is part, or else the first that holds it.
func FrameOf(texts []string, part string) string {
	normal := observe.Normalize(part)
	i := slices.Index(texts, part)
	if i < 0 {
		i = slices.IndexFunc(texts, func(text string) bool { return observe.Normalize(text) == normal })
	}
	if i < 0 {
		i = slices.IndexFunc(texts, func(text string) bool { return observe.ContainsWords(observe.Fold(text), normal) })
	}
	if i < 0 {
		return ""
	}
	return texts[i]
}

// Of describes one element of the page, and returns its twins.
func Of(page *observe.Snapshot, el *observe.Element) (self *Control, twins []*Control) {
	var indexes []int
	identity := Identity(el)
	for i := range page.Elements {
		other := &page.Elements[i]
		if other.Role == el.Role && Identity(other) == identity {
			indexes = append(indexes, i)
		}
	}
	all := Controls(page, indexes)
	self = &Control{Element: el}
	if i := slices.IndexFunc(all, func(at *Control) bool { return at.Element.Ref == el.Ref }); i >= 0 {
		self = all[i]
	}
	return self, slices.DeleteFunc(all, self.DoesTheSame)
}

// SelectsRow reports whether a control is the box that begins a table's row, under no header.
// What it is called says nothing: some sites give it no name, and some the row's.
func SelectsRow(el *observe.Element) bool {
	record := el.Record()
	if record == nil || !el.Checkable || el.Field == nil || record.Collection.Kind != observe.Table {
		return false
	}
	hasHeaders := slices.ContainsFunc(record.Collection.Columns, func(name string) bool { return name != "" })
	return hasHeaders && el.Column() == "" && record.Controls[0].Ref == el.Ref
}
