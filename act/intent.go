package act

import "jev/observe"

// Effect is what an op can do. Every op has one, so none can miss the gate.
type Effect string

// The effects.
const (
	// Reads leaves the page as it is: looking, waiting, scrolling, hovering.
	Reads Effect = "reads"
	// Presses activates a control: by pointer, by key, by choosing or toggling, by dropping, or by answering a dialog.
	Presses   Effect = "presses"
	Types     Effect = "types"
	Navigates Effect = "navigates"
	Uploads   Effect = "uploads"
	// Configures changes the browser's state: cookies, storage, emulation.
	Configures Effect = "configures"
	RunsCode   Effect = "runs code"
)

// Intent is what an input is about to do, read from the page just before it is sent.
// One op may have several: typing with submit has one that types and one that presses.
type Intent struct {
	Op     string
	Effect Effect
	// Origin is that of the frame that gets the input.
	Origin string
	// Controls is all that the input would activate, innermost first: the
	// element under the pointer or with the focus, the controls around it, a
	// label's control, the default button of a form that Enter submits, the
	// option chosen, the place of a drop. Accepting a native dialog is a button
	// "OK" in a dialog whose Around is the message; dismissing it has none.
	Controls []Control
	// Field is the field that would get text.
	Field *observe.Element
	// Character is set when a keys op would put a character into Field, or paste there.
	Character bool
	// Pastes is set when a keys op would paste.
	Pastes bool
	// EditsSecret is set when a keys op could change, or move within, a secret that a field holds.
	EditsSecret bool
	// Resends is set for a reload that would send a form again.
	Resends bool
	// Question is the message of the native dialog that the input would accept or dismiss.
	Question string
	// Grave, if set, is why the input needs approval whatever its controls say.
	Grave string
	// URL is where a navigation goes.
	URL string
	// Paths are the files of an upload, absolute.
	Paths []string
}

// Control is something that an input activates, with what a person would read on and around it.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Labels is whatever else it says, where that is not the name: visible text, title, value, icon name.
	Labels []string `json:"labels"`
	// Href is the absolute address that a link opens, or that a form is sent to.
	Href string `json:"href"`
	// Submits is set when it sends a form, and Posts when it does so by POST.
	Submits bool `json:"submits"`
	Posts   bool `json:"posts"`
	// Unchecks is set when it is a checkbox or switch that the input turns off.
	Unchecks bool `json:"unchecks"`
	InDialog bool `json:"inDialog"`
	// Near is the visible text of its row or smallest block that has text, without buttons' text.
	Near string `json:"near"`
	// Around is the visible text of its dialog, or else of its form or section, without
	// buttons' text. Where that has little text, the text before it is included.
	Around string `json:"around"`
	// Heading is the nearest heading above it.
	Heading string `json:"heading"`
	// Chosen lists the selected options, checked radios and newly checked boxes of the form that it submits.
	Chosen []string `json:"chosen"`
	// Changed lists those of Chosen that were not so when the page came.
	Changed []string `json:"changed"`
	// Fields are the visible fields of the form that it submits, without values. Their Hints include their names.
	Fields []observe.Field `json:"fields"`
	Structure
}

// Structure is what a page says about a control without words.
type Structure struct {
	// Method is the one that its attributes or its form's declare, in capitals.
	Method string `json:"method"`
	// Addresses are where its attributes would have a script send a request.
	Addresses []string `json:"addresses"`
	// Commands is a query of the fields that tell the server what to do with its form.
	Commands string `json:"commands"`
	// Confirms is set by an attribute that has the site ask first, and Question is its text.
	Confirms bool   `json:"confirms"`
	Question string `json:"question"`
	// Danger is styling that sets it apart. RedPeers are the other buttons that have it.
	Danger   bool     `json:"danger"`
	RedPeers []string `json:"redPeers"`
	// Bin is set when it shows a waste bin.
	Bin bool `json:"bin"`
	// RepeatsName is set when its form or dialog had a name typed out as proof of intent.
	RepeatsName bool `json:"repeatsName"`
	// OnlyAsks is set in a dialog of a few buttons and no fields, and Alerts in an alertdialog.
	OnlyAsks bool `json:"onlyAsks"`
	Alerts   bool `json:"alerts"`
	// Dismisses is set when the markup calls it its dialog's way out.
	Dismisses bool `json:"dismisses"`
	// Opens is set when it shows a menu or a panel.
	Opens bool `json:"opens"`
	// Resets is a form's reset button, and Searches a control of a search form that is sent by GET.
	Resets   bool `json:"resets"`
	Searches bool `json:"searches"`
	// EditsField is a tool of an editor, or a part of a combobox.
	EditsField bool `json:"editsField"`
	// AtOnce is set unless it waits for its form or dialog to be sent.
	AtOnce bool `json:"atOnce"`
	// FollowsFields is set when it sends no form, but stands beside fields.
	FollowsFields bool `json:"followsFields"`
	// Language is the one that the page declares for it.
	Language string `json:"language"`
}
