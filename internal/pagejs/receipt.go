package pagejs

import (
	"context"
	"time"

	"jev/internal/browser"
)

// settlingWait covers the page's own limits on waiting for work, for a sign of loading and for a debounce.
const settlingWait = 35 * time.Second

// Said is a piece of text that may be the page's answer. It mirrors Said in js/receipt/messages.js.
type Said struct {
	Text string
	// Live is "alert" or "status" for what the markup calls a message.
	Live string
	// Style is "error", "warning" or "success", by class and the like.
	Style string
	// Field names the field that it stands beside. Invalid is set when that field itself is marked.
	Field   string
	Invalid bool
	Red     bool
	// Floats is set for a toast.
	Floats bool
	// InRow is set for a part of a row, and InQuestion in a dialog that has just opened to ask something.
	InRow, InQuestion bool
	// Embedded is set when it came as a part of much else.
	Embedded bool
	// Heading is set for that of a page with little else on it.
	Heading bool
	// Gone is set once the page has taken it away.
	Gone bool
}

// Write is what the page's scripts tell about a request that is no GET.
type Write struct {
	// URL is empty for a message to a WebSocket.
	URL string
	// Background is set when no op caused it, and Earlier when the latest did not.
	Background, Earlier bool
	// Carries is set when it holds text that was typed.
	Carries bool
	// Unheeded is set when the page cannot read its answer.
	Unheeded bool
}

// Answer is what a frame has to report about an op.
type Answer struct {
	Said   []Said
	Writes []Write
	// Owes is set when the page has put off something that may be a save.
	Owes bool
	// FocusOnField is set when a press has left the focus in a field.
	FocusOnField bool
}

// Aftermath is what the page reports once it has settled.
type Aftermath struct {
	Guarded
	Answer
	// Waited is how many milliseconds the page's own work took.
	Waited int
	// Gone is set when there is nothing left to read back.
	Gone bool
	// Value is what the fields that took typed text hold, and Face what is drawn around them.
	Value, Face string
	// Held is what Frame.Held would say of the node now.
	Held *string
}

// InputKind says what the page may be putting off after an input.
type InputKind string

// The kinds.
const (
	Typed   InputKind = "type"
	Set     InputKind = "set"
	Pressed InputKind = "press"
)

func await[Result any](ctx context.Context, f Frame, name string, args ...any) (result Result, err error) {
	err = browser.Within(ctx, settlingWait, func(ctx context.Context) error {
		return f.frame.Call(ctx, &result, name, args...)
	})
	return result, err
}

// Finish lifts the guard and waits for the timers, requests and animations that input started.
func (n Node) Finish(ctx context.Context, limit time.Duration, kind InputKind) (Aftermath, error) {
	return await[Aftermath](ctx, n.Frame, "finish", n.Ref, limit.Milliseconds(), kind)
}

// Occasion is why a field is left.
type Occasion string

// The occasions. After a Pause more input may come, and keys then go to that field again.
const (
	BeforePress Occasion = "press"
	Pause       Occasion = "pause"
	End         Occasion = "end"
)

// Leaving is what came of leaving a field.
type Leaving struct {
	Answer
	// Outcome is "left", "stays", or "part" when what is about to be pressed belongs to the field.
	Outcome string
}

// Leave takes the focus from the field that was last typed into. The node is what is about to be pressed, if anything.
func (n Node) Leave(ctx context.Context, occasion Occasion) (Leaving, error) {
	return await[Leaving](ctx, n.Frame, "leave", n.Ref, occasion)
}

// SettleDebts waits for the saves that the page has put off.
func (f Frame) SettleDebts(ctx context.Context) (Answer, error) {
	return await[Answer](ctx, f, "settleDebts")
}

// Held returns what each field holds, or nil for one that is gone or hidden.
func (f Frame) Held(ctx context.Context, refs []int) ([]*string, error) {
	return ask[[]*string](ctx, f, "held", refs)
}

// MessagesHeard returns what the frame has said since the last op began.
func (f Frame) MessagesHeard(ctx context.Context) ([]Said, error) {
	return ask[[]Said](ctx, f, "messagesHeard")
}

// MessagesOnPage returns all that a document says, when the whole of it is the answer.
func (f Frame) MessagesOnPage(ctx context.Context) ([]Said, error) {
	return ask[[]Said](ctx, f, "messagesOnPage")
}

// AlwaysShows asks the site for the page again, and reports for each text whether it is still there.
func (f Frame) AlwaysShows(ctx context.Context, texts []string) ([]bool, error) {
	return ask[[]bool](ctx, f, "alwaysShows", texts)
}

// PageKind is what tells a sign-in page from others.
type PageKind struct {
	Title, Heading string
	// Fields counts the visible ones that take text, and Passwords those of them that are masked.
	Fields, Passwords int
	Links             int
	NewPassword       bool
}

// PageKind describes the document.
func (f Frame) PageKind(ctx context.Context) (PageKind, error) {
	return ask[PageKind](ctx, f, "pageKind")
}
