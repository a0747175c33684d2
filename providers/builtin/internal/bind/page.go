// Package bind is the built-in decider's second stage. It finds the control that each reading of a clause names, and
// keeps a reading only if every word of it has a place on the page. A binding is certain or it is not made.
package bind

import (
	"slices"
	"strings"
	"unicode"

	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

// maxCaption is the most words in a text that labels the box after it.
const maxCaption = 6

// Kind is what can be done with a control.
type Kind int

// List is a native select, and ClosedList one that a script draws once it is opened.
const (
	Pressable Kind = iota
	TextField
	Checkbox
	Radio
	List
	ClosedList
	FileField
)

// Control is an element that a person could use now.
type Control struct {
	*observe.Element
	Kind  Kind
	Label parse.Phrase
	// Input is its Field, or the zero one.
	Input observe.Field
	// Fresh is set when the last step brought it.
	Fresh bool

	// captioned is set for a list that is known only by the text before it.
	captioned bool
	around    *observe.Surroundings
	headings  []parse.Phrase
}

// IsOption reports whether it is an item of a list or a menu that a script draws.
func (c *Control) IsOption() bool {
	return c.Kind == Pressable && observe.RoleIs(c.Role, observe.IsOption)
}

// SameField is true of a control and itself, and of two radio buttons of one group.
func (c *Control) SameField(other *Control) bool {
	return c == other || c.Kind == Radio && other.Kind == Radio && c.Input.Group == other.Input.Group && c.Record() == other.Record()
}

// Searches reports whether it is a search box.
func (c *Control) Searches() bool {
	return c.Kind == TextField && (c.Role == "searchbox" || c.Label.Has("search"))
}

// Unfolds reports whether pressing it only shows more of the page.
func (c *Control) Unfolds() bool {
	return c.Role == "tab" || c.HasPopup || c.Expandable || c.Hoverable || c.Kind == ClosedList
}

// Memory is what the steps so far let a goal leave unsaid.
type Memory struct {
	// Last is the latest move that was made, and Prior the latest, made or planned, that the goal asked for.
	Last, Prior Move
	// Draft is the latest move on a form that has yet to be sent, or nil.
	Draft *Move
	// Places name the row or section that the goal spoke of last.
	Places []string
	// Remarks are the clauses that were passed over on the way to the next step.
	Remarks parse.Phrase
}

// Remember notes a move that is made or planned.
func (memory *Memory) Remember(m Move) {
	if m.Places != nil {
		memory.Places = m.Places
	}
	if m.Purpose != Sends && m.Label != nil || m.Value != nil || m.Rest != nil {
		memory.Prior, memory.Remarks = m, nil
	}
}

// Page is a snapshot, read for binding a goal.
type Page struct {
	*observe.Snapshot
	Controls []*Control
	Memory

	goal *parse.Goal
	// labels is keyed by each sense of each word, and mentioned by a phrase's first and last word.
	labels    map[string][]*label
	mentioned map[[2]int][]mention
	// recordTexts is filled when it is first asked for.
	recordTexts []parse.Phrase
}

// Read lists a snapshot's controls. Previous is the page before the last step, or nil.
func Read(snapshot, previous *observe.Snapshot, goal *parse.Goal, memory Memory) *Page {
	p := &Page{Snapshot: snapshot, Memory: memory, goal: goal, labels: map[string][]*label{}, mentioned: map[[2]int][]mention{}}
	known := map[string]bool{}
	if previous != nil && previous.Document == snapshot.Document {
		for _, el := range previous.Elements {
			known[el.Ref] = true
		}
	}
	modal := slices.ContainsFunc(snapshot.Dialogs, func(d observe.Dialog) bool { return d.Modal })
	for i := range snapshot.Elements {
		el := &snapshot.Elements[i]
		if el.Incidental || modal && el.Covered && !el.InDialog {
			continue
		}
		c := &Control{Element: el, Kind: kindOf(el), Label: parse.Label(el.Name), Fresh: previous != nil && !known[el.Ref]}
		if el.Field != nil {
			c.Input = *el.Field
		}
		p.Controls = append(p.Controls, c)
		p.addLabels(c)
		if c.Kind == Pressable {
			goal.KeepWhole(c.Name)
		}
		if list := p.asDrawnList(c); list != nil {
			p.Controls = append(p.Controls, list)
			p.addLabel(list, nil, p.Text[c.At-1].Text)
		}
	}
	for _, piece := range snapshot.Text {
		if piece.Heading || piece.InRecord || piece.InLabel {
			goal.KeepWhole(piece.Text)
		}
	}
	return p
}

func kindOf(el *observe.Element) Kind {
	switch {
	case observe.RoleIs(el.Role, observe.Excludes):
		return Radio
	case el.Checkable:
		return Checkbox
	case el.Role == "file":
		return FileField
	case el.Field != nil && el.Field.Type == "select":
		return List
	case el.Editable || el.Role == "slider" || el.Role == "spinbutton" || el.Field != nil && el.Field.Type == "color":
		return TextField
	case el.Role == "combobox":
		return ClosedList
	}
	return Pressable
}

// asDrawnList returns a box with no role as the list that it is if a goal gives its caption a value, or nil.
func (p *Page) asDrawnList(c *Control) *Control {
	mayBeList := c.Role == "clickable" && c.Column() == "" || c.HasPopup && c.Record() == nil
	if c.Kind != Pressable || !mayBeList || c.At == 0 || c.At > len(p.Text) || c.InChrome || c.Label.Has("distinct", "commit") {
		return nil
	}
	caption := p.Text[c.At-1]
	list := &Control{Element: c.Element, Kind: ClosedList, Label: parse.Label(caption.Text), Fresh: c.Fresh, captioned: true}
	isOthers := caption.InControl || caption.InLink || caption.Heading || caption.InRecord && c.Record() == nil
	if isOthers || len(list.Label) == 0 || len(list.Label) > maxCaption {
		return nil
	}
	return list
}

// mainText returns the part of a control's text by which a person calls it: its first line, or all but a count.
func (p *Page) mainText(c *Control) string {
	var pieces []observe.Piece
	for at, rest := c.At, c.Name; c.Kind == Pressable && at < len(p.Text) && rest != ""; at++ {
		after, found := strings.CutPrefix(rest, p.Text[at].Text)
		if !found {
			break
		}
		pieces, rest = append(pieces, p.Text[at]), strings.TrimSpace(after)
	}
	worded := Where(pieces, func(piece observe.Piece) bool { return strings.ContainsFunc(piece.Text, unicode.IsLetter) })
	if len(pieces) > 1 && len(worded) > 0 && (len(worded) == 1 || worded[1].StartsLine || c.Unfolds()) {
		return worded[0].Text
	}
	return ""
}

// Find returns the controls that pass a test.
func (p *Page) Find(passes func(*Control) bool) []*Control { return Where(p.Controls, passes) }

// Around returns what a person reads to tell a control from its twins.
func (p *Page) Around(c *Control) observe.Surroundings {
	if c.around == nil {
		c.around = &observe.Surroundings{}
		// A key is pressed on no control.
		if c.Ref != "" {
			*c.around = p.Surroundings(c.Element)
		}
	}
	return *c.around
}

// Where returns the items that pass a test.
func Where[T any](all []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Prefer applies each test in turn, unless nothing would pass it.
func Prefer[T any](all []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if kept := Where(all, test); kept != nil {
			all = kept
		}
	}
	return all
}
