package macros

import (
	"slices"
	"strings"

	"jev/macros/internal/wording"
	"jev/observe"
)

const (
	maxCellLength = 300
	maxCells      = 30
	// maxNearby is how much a box that is no row or card may say and still be about its control.
	maxNearby = 6
)

// spot is a control of a snapshot and what stands around it.
type spot struct {
	observe.Setting
	el    *observe.Element
	title string
	twins int
}

// spots describes the controls at the indexes, each among those of its own role and name.
func spots(page *observe.Snapshot, indexes []int) []*spot {
	groups := map[string][]int{}
	var order []string
	for _, i := range indexes {
		key := identity(&page.Elements[i])
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], i)
	}
	title := ""
	if i := slices.IndexFunc(page.Text, func(p observe.Piece) bool { return p.Heading && !p.InDialog }); i >= 0 {
		title = observe.Clip(page.Text[i].Text, maxCellLength)
	}
	var all []*spot
	for _, key := range order {
		for n, setting := range page.Settings(groups[key]) {
			at := &spot{Setting: setting, el: &page.Elements[groups[key][n]], title: title, twins: len(groups[key]) - 1}
			at.tidy()
			all = append(all, at)
		}
	}
	return all
}

func identity(el *observe.Element) string { return el.Role + " " + observe.Normalize(el.Name) }

func (s *spot) tidy() {
	for i := range s.Text {
		s.Text[i].Text = observe.Clip(s.Text[i].Text, maxCellLength)
	}
	s.Labels = mapEach(s.Labels, func(label string) string { return observe.Clip(label, maxCellLength) })
	// The nearest heading above a card whose own comes after its button is another card's.
	own := slices.IndexFunc(s.Text, func(p observe.Piece) bool { return p.Heading })
	if (s.InRow || s.twins > 0) && own >= s.Before && len(s.Labels) > 0 {
		s.Labels[0] = s.Text[own].Text
	}
}

func (s *spot) region() string {
	switch {
	case s.el.InDialog:
		return "dialog"
	case s.el.InChrome:
		return "chrome"
	}
	return ""
}

// doesTheSame is true of two links to one address, and of a form's button at
// its top and again at its bottom. A link to a part of the page may run any script.
func (s *spot) doesTheSame(other *spot) bool {
	a, b := s.el, other.el
	if a.Href != "" && !strings.Contains(a.Href, "#") {
		return a.Href == b.Href
	}
	alone := func(at *spot) bool {
		return !at.InRow && !slices.ContainsFunc(at.Text, func(p observe.Piece) bool { return isMessage(p) && p.Text != at.title })
	}
	return a == b || a.Submits && b.Submits && a.Form != 0 && a.Form == b.Form && a.Name == b.Name && alone(s) && alone(other)
}

// cells returns the texts of a span of Text that keep accepts.
func (s *spot) cells(span [2]int, keep func(observe.Piece) bool) []string {
	var cells []string
	for _, piece := range s.Text[span[0]:span[1]] {
		if keep(piece) {
			cells = append(cells, piece.Text)
		}
	}
	return cells
}

func (s *spot) whole() [2]int { return [2]int{0, len(s.Text)} }

func isText(p observe.Piece) bool    { return !p.InControl || p.InLink }
func isMessage(p observe.Piece) bool { return isText(p) && !p.InLabel }
func isSteady(p observe.Piece) bool  { return isText(p) && wording.Steady(p.Text) != "" }
func isAny(observe.Piece) bool       { return true }

// nearby is the part of the smallest box that says something which lies under
// the control's own heading. Where that is long it is a list or a page, whose
// entries come and go, and only the control's own box counts.
func (s *spot) nearby() [2]int {
	says := func(p observe.Piece) bool { return isMessage(p) && isSteady(p) }
	var inner [2]int
	for _, box := range s.Boxes {
		if !slices.ContainsFunc(s.Text[box[0]:box[1]], says) {
			inner = box
			continue
		}
		from, to := box[0], box[1]
		for i := box[0]; i < box[1]; i++ {
			if s.Text[i].Heading && i < s.Before {
				from = i
			} else if s.Text[i].Heading && s.Text[from].Heading && from < s.Before {
				to = min(to, i)
			}
		}
		if from < s.Before && s.Text[from].Text == s.title {
			to = max(inner[1], s.Before)
		}
		if len(s.cells([2]int{from, to}, says)) <= maxNearby {
			return [2]int{from, to}
		}
		break
	}
	return inner
}

// looksLikeCard reports whether a box below the page begins with a caption and holds no fields, as a list's only entry does.
func (s *spot) looksLikeCard(span [2]int) bool {
	text := s.Text[span[0]:span[1]]
	return s.el.Field == nil && span[0] < s.Before && len(text) > 0 && slices.Contains(s.Boxes[:max(0, len(s.Boxes)-1)], span) &&
		isSteady(text[0]) && !text[0].InLink && !wording.IsProse(text[0].Text) && !strings.HasSuffix(text[0].Text, "?") &&
		!slices.ContainsFunc(text, func(p observe.Piece) bool { return p.InLabel || p.Heading })
}

// around returns the smallest box that holds the piece at index, and the box inside that one.
func (s *spot) around(index int) (box, inner [2]int) {
	for _, box := range s.Boxes {
		if box[0] <= index && index < box[1] {
			return box, inner
		}
		inner = box
	}
	return s.whole(), inner
}

// describe words the spot for a message.
func (s *spot) describe() string {
	shown := *s.el
	if cells := s.cells(s.whole(), isText); shown.Context == "" && s.InRow && len(cells) > 0 {
		shown.Context = observe.Clip(cells[0], 60)
	}
	return shown.Describe()
}

func steadyOf(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return wording.Steady(cell) == "" })
}
