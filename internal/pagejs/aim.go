package pagejs

import (
	"context"

	"jev/internal/browser"
)

// Need is what an op asks of its target. It mirrors Need in js/input/ready.js.
type Need struct {
	Enabled   bool `json:"enabled"`
	Pointer   bool `json:"pointer"`
	Press     bool `json:"press"`
	Typing    bool `json:"typing"`
	Unchanged bool `json:"unchanged"`
	Scroll    bool `json:"scroll"`
	Attempt   int  `json:"attempt"`
}

// Aim is whether, and where, a target can take input.
type Aim struct {
	// State is "ready", "changed", "loading", "disabled", "moving", "covered" or "offscreen".
	State string
	// Cover words what is in the way.
	Cover string
	Point browser.Point
}

// Readiness is what the page says about a target.
type Readiness[Control any] struct {
	Aim
	Origin   string
	Controls []Control
	Typing   Typing
}

// Prepare brings a target on screen and, if it is ready, guards it and begins an op.
func Prepare[Control any](ctx context.Context, n Node, need Need) (Readiness[Control], error) {
	return ask[Readiness[Control]](ctx, n.Frame, "prepare", n.Ref, need)
}

// FramePoint turns a point in a child frame into the same point in this one.
func (f Frame) FramePoint(ctx context.Context, owner int, inner browser.Point, guarded bool) (Aim, error) {
	return ask[Aim](ctx, f, "framePoint", owner, inner, guarded)
}

// Pointed is what lies at a point.
type Pointed[Control any] struct {
	// Inner is set when a frame is there: it is the same point in that frame.
	Inner    *browser.Point
	Disabled bool
	Origin   string
	Controls []Control
}

// PrepareAtPoint is Prepare for whatever lies at a point.
func PrepareAtPoint[Control any](ctx context.Context, f Frame, at browser.Point) (Pointed[Control], error) {
	return ask[Pointed[Control]](ctx, f, "prepareAtPoint", at)
}

// FrameUnder returns the frame that lies at a point.
func (f Frame) FrameUnder(ctx context.Context, at browser.Point) (Frame, error) {
	return f.child(ctx, "frameUnder", at)
}

// KeyTarget is what a key would reach.
type KeyTarget[Control, Field any] struct {
	Origin, FieldName, FieldValue string
	// InFrame says to ask FocusedFrame instead.
	InFrame  bool
	Controls []Control
	Field    *Field
}

// KeyFacts begins an op, and describes a key at an element or, with Ref 0, at the focus.
func KeyFacts[Control, Field any](ctx context.Context, n Node, stroke browser.Stroke) (KeyTarget[Control, Field], error) {
	return ask[KeyTarget[Control, Field]](ctx, n.Frame, "keyFacts", n.Ref, stroke.Key, stroke.Modifiers)
}

// FocusedFrame returns the child frame that has the focus.
func (f Frame) FocusedFrame(ctx context.Context) (Frame, error) { return f.child(ctx, "focusedFrame") }

// Guarded counts the inputs that a guard let through, and those that it kept from the page.
type Guarded struct{ Admitted, Blocked int }

// LiftGuard lets all input through again.
func (f Frame) LiftGuard(ctx context.Context) (Guarded, error) {
	return ask[Guarded](ctx, f, "liftGuard")
}

// BeginOp makes what the page starts from now on the op's doing.
func (f Frame) BeginOp(ctx context.Context) error { return run(ctx, f, "beginOp") }

// Scroll moves the pane that the element is, wraps or stands in, or with Ref 0 the main one, and returns how far it went.
// That is nil if the element has no such pane.
func (n Node) Scroll(ctx context.Context, right, down int) (*int, error) {
	return ask[*int](ctx, n.Frame, "scroll", n.Ref, right, down)
}
