// Package observe reads a page into a snapshot, prints it as a table or a
// delta, and finds a target in it or refuses.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package observe

// Naming is the version of the rules that name controls. Macros store names, so it rises when a name may change.
const Naming = 2

// Snapshot is a page and all of its frames at one moment, in document order.
type Snapshot struct {
	URL   string
	Title string
	// Document changes whenever the tab loads another document.
	Document  string
	Loading   bool
	ScrollY   int
	ScrollMax int

	Elements []Element
	Text     []Piece
	Dialogs  []Dialog
	Messages []Message
	// Earlier is what the last input made the page say. Only checks and waits are given it.
	Earlier []Message
	// Unread counts the frames that were not read, for their number or because they did not answer.
	Unread int
	// UnreadRows counts those that a brief query passed over.
	UnreadRows int
	// Frames holds the URL of each visible frame below the top one.
	Frames []string
	// Prompt is set while a native confirm or prompt blocks the page. The
	// rest of the snapshot is then the last one read before it opened.
	Prompt *Prompt
	// Notes tell what happened beside the page: a new tab, an alert, a download.
	Notes []string

	// Collections are the tables, lists and runs of cards, in document order.
	Collections []*Collection

	// drawn is what Collections are made from.
	drawn  []drawnCollection
	scopes []scope
	// headingAbove leads from a heading to the one that it stands under; see Element.heading.
	headingAbove map[int]int
}

// Element is one control.
type Element struct {
	Ref string
	// Role is the ARIA role, "file" for a file input, "clickable" for a
	// control with no role, or "pane" for an unnamed area that scrolls.
	Role string
	Name string
	// Alias is what else a person may call it: its visible text, title or
	// placeholder, where that is not the name.
	Alias string
	// Former is the name that it had under Naming 1, where that was another.
	Former string
	// Value is a field's text, or the label of a select's chosen option.
	Value string
	// Context is the text of the row, card or section. Only twins have one.
	Context string
	// Href is where a link leads; empty for one that only runs a script.
	Href string
	// Field is set for whatever holds a value: text, select, checkbox, radio, slider, file.
	Field *Field
	// Form is equal for the controls of one <form>, and 0 outside any.
	Form int
	// At is the index in Snapshot.Text of the first piece at or after the element.
	At int
	State

	scope int
	// record is the innermost that holds the element, and column its cell there, or -1.
	record *Record
	column int
	// heading is 1 + the index in Snapshot.Text of the heading above, or 0.
	heading int
	frame   *Frame
}

// State is an element's yes-or-no facts.
type State struct {
	Editable  bool
	Disabled  bool
	Checkable bool
	Checked   bool
	// Current marks the selected tab or option, or the link to this page.
	Current   bool
	Expanded  bool
	HasPopup  bool
	Hoverable bool
	Draggable bool
	DropZone  bool
	// ScrollsDown and ScrollsUp say which way an inner pane has more.
	ScrollsDown bool
	ScrollsUp   bool
	Submits     bool
	Focused     bool
	Offscreen   bool
	// Covered is set under an overlay and behind a modal dialog.
	Covered  bool
	InDialog bool
	// InChrome is set in the site's header, navigation, sidebar or footer.
	InChrome bool
	// NameGuessed is set when ARIA gives no name and nearby text or an icon did.
	NameGuessed bool
	// Incidental marks an element that is no control and was read only because a Query named it.
	Incidental bool
	// Expandable marks a control that shows and hides a part of the page, whichever it does now.
	Expandable bool
}

// Field describes what a control accepts.
type Field struct {
	// Type is the input's type, or "select", "textarea", "editor", or "" for an ARIA widget.
	Type         string `json:"type"`
	Autocomplete string `json:"autocomplete"`
	Placeholder  string `json:"placeholder"`
	// Hints holds the name and id attributes.
	Hints string `json:"hints"`
	// Group is the legend or label of the enclosing group.
	Group    string   `json:"group"`
	Options  []Option `json:"options"`
	Min      string   `json:"min"`
	Max      string   `json:"max"`
	Accept   string   `json:"accept"`
	Multiple bool     `json:"multiple"`
	Required bool     `json:"required"`
	// Invalid is the validation error that the page shows for it.
	Invalid string `json:"invalid"`
	// Secret is set for a password input, and by the session for any field
	// that the gate calls secret. A filled one's Value is then Hidden.
	Secret bool `json:"secret"`
}

// Hidden stands in for a secret value.
const Hidden = "«hidden»"

// Option is one choice of a native select.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Piece is a run of visible text. Runs end at blocks, cells and controls.
type Piece struct {
	Text string
	// StartsLine is set for the first piece of a block or cell.
	StartsLine bool
	// Glued is set when no space parts it from the piece before.
	Glued     bool
	InControl bool
	InLink    bool
	InLabel   bool
	Heading   bool
	InDialog  bool
	Offscreen bool
	// InRecord is set in a row, a list item or a card.
	InRecord bool
}

// Dialog is an open dialog drawn by the page.
type Dialog struct {
	Name  string `json:"name"`
	Modal bool   `json:"modal"`
}

// Message is text that the page announces.
type Message struct {
	// Kind is "error", "alert" or "status".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Prompt is a native dialog that waits for a dialog op.
type Prompt struct {
	// Kind is "confirm" or "prompt".
	Kind    string
	Message string
	Default string
}

// ByRef returns the element with this ref, or nil.
func (s *Snapshot) ByRef(ref string) *Element {
	ref = canonicalRef(ref)
	for i := range s.Elements {
		if s.Elements[i].Ref == ref {
			return &s.Elements[i]
		}
	}
	return nil
}
