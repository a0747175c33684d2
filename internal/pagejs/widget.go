package pagejs

import (
	"context"

	"jev/internal/browser"
)

// EditorText is what an editor holds.
type EditorText struct {
	Text string
	// Drawn is what stands around a field that only takes the editor's keys.
	Drawn    string
	HasFocus bool
}

// EditorText returns nil if the editor is gone. Once all is selected, the editor is asked for a copy.
func (n Node) EditorText(ctx context.Context, allIsSelected bool) (*EditorText, error) {
	return ask[*EditorText](ctx, n.Frame, "editorText", n.Ref, allIsSelected)
}

// ListState is that of a list which the page draws itself.
type ListState struct {
	// Ref is that of the control which opens it, as of the last walk.
	Ref                int
	Expanded, Multiple bool
	// Chosen holds labels. It is Certain when a native select stands behind the list.
	Chosen  []string
	Certain bool
	// Crosses are the refs of what removes each chip, or 0.
	Crosses map[string]int
	// Text is what the closed widget shows.
	Text string
}

// UseList makes a control's list the one that ListState tells of.
func (n Node) UseList(ctx context.Context) (*ListState, error) {
	return ask[*ListState](ctx, n.Frame, "useList", n.Ref)
}

// ListState returns nil once the list is gone.
func (f Frame) ListState(ctx context.Context) (*ListState, error) {
	return ask[*ListState](ctx, f, "listState")
}

// SeekOption scrolls for a while through the list that the node is an option of, and reports
// whether there is more to go through. With Ref 0 it goes on from where it was.
func (n Node) SeekOption(ctx context.Context, label string) (more bool, err error) {
	outcome, err := ask[string](ctx, n.Frame, "seekOption", n.Ref, label)
	return outcome == "more", err
}

// Slider is the state of a slider or a stepper.
type Slider struct {
	// Number is its value, and Text its aria-valuetext.
	Number, Text string
	HasFocus     bool
	// More and Less are the refs of its buttons, or 0.
	More, Less int
	Track      *Track
}

// Track is what a slider's knob is dragged along.
type Track struct {
	Left, Right float64
	Knob        browser.Point
}

// UseSlider gives a slider the focus, and makes it the one that SliderState tells of. It is nil for anything else.
func (n Node) UseSlider(ctx context.Context) (*Slider, error) {
	return ask[*Slider](ctx, n.Frame, "useSlider", n.Ref)
}

// SliderState waits for the slider to be drawn. It is nil once that is gone.
func (f Frame) SliderState(ctx context.Context) (*Slider, error) {
	return ask[*Slider](ctx, f, "sliderState")
}

// DropOffset says how far from the node's centre a drag should end. Source is 0 if it is in another frame.
func (n Node) DropOffset(ctx context.Context, source int, place string) (browser.Point, error) {
	return ask[browser.Point](ctx, n.Frame, "dropOffset", n.Ref, source, place)
}

// Corner is the top left one of the element, in its frame's viewport.
func (n Node) Corner(ctx context.Context) (browser.Point, error) {
	return ask[browser.Point](ctx, n.Frame, "corner", n.Ref)
}

// WatchDrag notes how the page and some of its elements stand.
func (f Frame) WatchDrag(ctx context.Context, refs ...int) error {
	return run(ctx, f, "watchDrag", refs)
}

// DragResult is what has happened since WatchDrag.
type DragResult struct{ Changed, DropTaken bool }

// EndDragWatch lets clicks through again.
func (f Frame) EndDragWatch(ctx context.Context) (DragResult, error) {
	return ask[DragResult](ctx, f, "endDragWatch")
}

// HoldDrag waits for the timers and animations that the drag has started.
func (f Frame) HoldDrag(ctx context.Context) error { return run(ctx, f, "holdDrag") }

// UploadWays is how an element that is no file input may take files.
type UploadWays struct {
	// HasInput is set when a file input lies over it, unseen. Multiple is that input's.
	HasInput, Multiple    bool
	TakesPress, TakesDrop bool
}

// UploadWays brings the element on screen.
func (n Node) UploadWays(ctx context.Context) (UploadWays, error) {
	return ask[UploadWays](ctx, n.Frame, "uploadWays", n.Ref)
}
