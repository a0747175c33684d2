package observe

import "slices"

// Setting is where a control stands, in more detail than Surroundings: enough
// to tell its own card from a list of cards when it has no twin to bound it.
type Setting struct {
	// Text is that of the widest row, card, group or dialog that holds no
	// twin, without the control's own and that of rows beside it. It includes the text of other controls.
	Text []Piece
	// Before counts the pieces of Text that precede the control.
	Before int
	// Boxes are the spans of Text of the containers around the control, innermost first.
	Boxes [][2]int
	// InRow is set when Text is a table row, list item or article.
	InRow bool
	// Labels name the enclosing groups, sections and dialog, innermost first.
	Labels []string
}

// Settings describes each of twins, which are ascending indexes of Elements.
func (s *Snapshot) Settings(twins []int) []Setting {
	settings := make([]Setting, len(twins))
	for self, i := range twins {
		el, setting := &s.Elements[i], &settings[self]
		if row := el.tableRow(); row != nil && s.settingInRow(setting, el, row) {
			continue
		}
		spans, inRow := s.ownSpans(twins, self)
		setting.InRow, setting.Labels, setting.Boxes = inRow, s.labels(el), make([][2]int, len(spans))
		if len(spans) == 0 {
			continue
		}
		widest := spans[len(spans)-1]
		var foreign []scope
		if len(twins) == 1 && !inRow {
			foreign = slices.DeleteFunc(slices.Clone(s.scopes), func(box scope) bool {
				return box.kind != scopeRow || box.first <= i && i < box.end || box.textTo <= widest[0] || box.textFrom >= widest[1]
			})
		}
		for at := widest[0]; at < min(widest[1], widest[0]+10*maxCardPieces); at++ {
			if !s.tells(el, at) || slices.ContainsFunc(foreign, func(row scope) bool { return row.textFrom <= at && at < row.textTo }) {
				continue
			}
			setting.add(s.Text[at], at, el.At, spans)
		}
	}
	return settings
}

// settingInRow reads all the parts of a table's row. It reports whether they say anything.
func (s *Snapshot) settingInRow(setting *Setting, el *Element, row *Record) bool {
	var found Setting
	for _, span := range row.spans {
		for at := span.textFrom; at < min(span.textTo, span.textFrom+10*maxCardPieces); at++ {
			if s.tells(el, at) {
				found.add(s.Text[at], at, el.At, nil)
			}
		}
	}
	if !slices.ContainsFunc(found.Text, func(p Piece) bool { return !p.InControl || p.InLink }) {
		return false
	}
	found.InRow, found.Labels, found.Boxes = true, s.labels(el), [][2]int{{0, len(found.Text)}}
	*setting = found
	return true
}

// add appends the piece at an index, and counts it for each edge that it lies before.
func (s *Setting) add(piece Piece, at, control int, spans [][2]int) {
	s.Text = append(s.Text, piece)
	if at < control {
		s.Before++
	}
	for box, span := range spans {
		for side, edge := range span {
			if at < edge {
				s.Boxes[box][side]++
			}
		}
	}
}

// tells reports whether a piece says something other than el's name.
func (s *Snapshot) tells(el *Element, at int) bool {
	piece := &s.Text[at]
	// A field has no text of its own: the piece at its place is the next control's.
	isOwn := piece.InControl && at == el.At && (el.Field == nil || !piece.InLink)
	return hasWord(piece.Text) && piece.Text != el.Name && !isOwn
}

// ownSpans returns the spans of Snapshot.Text of the containers of twins[self] that hold no other twin.
func (s *Snapshot) ownSpans(twins []int, self int) (spans [][2]int, inRow bool) {
	el := &s.Elements[twins[self]]
	before, after := -1, len(s.Elements)
	if self > 0 {
		before = twins[self-1]
	}
	if self+1 < len(twins) {
		after = twins[self+1]
	}
	hasText, row := false, 0
	for id := el.scope; id < len(s.scopes); id = s.scopes[id].parent {
		box := s.scopes[id]
		shared := box.first <= before || after < box.end
		tooWide := box.kind != scopeRow && box.kind != scopeDialog && box.textTo-box.textFrom > maxCardPieces
		if tooWide || shared && (box.kind != scopeRow || hasText) {
			break
		}
		end := s.rowEnd(box, after)
		spans = append(spans, [2]int{box.textFrom, end})
		text := s.readable(el, box.textFrom, end)
		hasText = len(text) > 0
		isCard := box.kind == scopeCard && len(twins) == 1 && slices.ContainsFunc(text, func(at int) bool { return !s.Text[at].InLabel })
		switch {
		case box.kind == scopeRow && hasText, isCard:
			return spans, true
		case box.kind == scopeRow:
			row = len(spans)
		case box.kind == scopeDialog, box.kind == scopePage, box.parent == id:
			return bareRow(spans, row)
		}
	}
	if !hasText && row == 0 && !s.inRow(el) {
		if lead := s.leadIn(el, before); len(lead) > 0 {
			return [][2]int{{lead[0], el.At}}, false
		}
	}
	return bareRow(spans, row)
}

// bareRow cuts spans back to a row that holds only controls, if there was one.
func bareRow(spans [][2]int, row int) ([][2]int, bool) {
	if row > 0 && spans[row-1][1]-spans[row-1][0] > 1 {
		return spans[:row], true
	}
	return spans, false
}
