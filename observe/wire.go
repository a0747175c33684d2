package observe

import (
	"slices"
	"strconv"
	"strings"
)

// reading is what js/read.js returns for one frame. Most of it is in columns
// of numbers, which are much faster to send and decode than an object each.
type reading struct {
	TooLarge           bool
	Document           string
	URL, Title         string
	Loading            bool
	ScrollY, ScrollMax int
	Suspects           int
	NextRef            int
	Text               string
	Unread             int
	TextBits           packed
	Headings           map[int]int
	Dialogs            []Dialog
	Messages           []Message
	Frames             []frameOwner
	Collections        []drawnCollection
	Scopes             packed
	ScopeLabels        map[int]string
	Roles, Names       []string
	Controls           packed
	Extras             []struct {
		Index                      int
		Alias, Former, Value, Href string
		Field                      *Field
	}
}

// frameOwner is an iframe element.
type frameOwner struct {
	ID    int
	Bits  int32
	Label string
}

const (
	// inTableBit is added to the kind of a scope that is a table's row.
	inTableBit     = 8
	scopeColumns   = 6
	controlColumns = 8
)

// add appends a frame's reading. What is true of its iframe element is true of all in it.
func (s *Snapshot) add(r *reading, frame *Frame, owner frameOwner) {
	textBase, scopeBase, elementBase := len(s.Text), len(s.scopes), len(s.Elements)
	outer := decodeState(owner.Bits)
	s.Text = slices.Grow(s.Text, len(r.TextBits))
	for i, text := range strings.SplitN(r.Text, "\n", len(r.TextBits)) {
		piece := decodePiece(text, r.TextBits[i])
		piece.Offscreen, piece.InDialog = piece.Offscreen || outer.Offscreen, piece.InDialog || outer.InDialog
		s.Text = append(s.Text, piece)
	}
	shift := func(heading int) int {
		if heading == 0 {
			return 0
		}
		return textBase + heading
	}
	for heading, above := range r.Headings {
		s.headingAbove[shift(heading)] = shift(above)
	}
	s.scopes = slices.Grow(s.scopes, len(r.Scopes)/scopeColumns)
	for id := range len(r.Scopes) / scopeColumns {
		n := r.Scopes[id*scopeColumns:]
		s.scopes = append(s.scopes, scope{
			kind: scopeKind(n[0] &^ inTableBit), inTable: n[0]&inTableBit != 0,
			label: r.ScopeLabels[id], parent: scopeBase + int(n[1]),
			textFrom: textBase + int(n[2]), textTo: textBase + int(n[3]),
			first: elementBase + int(n[4]), end: elementBase + int(n[5]),
		})
	}
	if len(s.scopes) > scopeBase {
		s.scopes[scopeBase].label = owner.Label
	}
	s.Elements = slices.Grow(s.Elements, len(r.Controls)/controlColumns)
	for i := range len(r.Controls) / controlColumns {
		n := r.Controls[i*controlColumns:]
		el := Element{
			Ref: "e" + strconv.Itoa(int(n[0])), Role: r.Roles[n[1]], Name: r.Names[n[7]], State: decodeState(n[2] | owner.Bits),
			At: textBase + int(n[3]), scope: scopeBase + int(n[4]), heading: shift(int(n[5])), frame: frame,
		}
		if n[6] != 0 {
			el.Form = elementBase + int(n[6])
		}
		s.Elements = append(s.Elements, el)
	}
	for _, extra := range r.Extras {
		el := &s.Elements[elementBase+extra.Index]
		el.Alias, el.Value, el.Href, el.Field = extra.Alias, extra.Value, extra.Href, extra.Field
		el.Former = extra.Former
	}
	for _, drawn := range r.Collections {
		drawn.textBase, drawn.elementBase = textBase, elementBase
		drawn.Heading, drawn.Bits = shift(drawn.Heading), drawn.Bits|owner.Bits
		s.drawn = append(s.drawn, drawn)
	}
	s.UnreadRows += r.Unread
	s.Dialogs = append(s.Dialogs, r.Dialogs...)
	s.Messages = append(s.Messages, r.Messages...)
}

// decodeState mirrors StateBit in js/controls.js.
func decodeState(bits int32) (s State) {
	for i, flag := range [...]*bool{
		&s.Editable, &s.Disabled, &s.Checkable, &s.Checked, &s.Current, &s.Expanded, &s.HasPopup, &s.Hoverable,
		&s.Draggable, &s.DropZone, &s.ScrollsDown, &s.ScrollsUp, &s.Submits, &s.Focused, &s.Offscreen, &s.Covered,
		&s.InDialog, &s.InChrome, &s.NameGuessed, &s.Incidental, &s.Expandable,
	} {
		*flag = bits&(1<<i) != 0
	}
	return s
}

// decodePiece mirrors PieceBit in js/text.js.
func decodePiece(text string, bits int32) (p Piece) {
	for i, flag := range [...]*bool{&p.StartsLine, &p.Glued, &p.InControl, &p.InLink, &p.InLabel, &p.Heading, &p.InDialog, &p.Offscreen} {
		*flag = bits&(1<<i) != 0
	}
	p.Text = text
	return p
}
