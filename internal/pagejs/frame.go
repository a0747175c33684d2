package pagejs

import (
	"context"

	"jev/internal/browser"
)

// Frame is the scripts of one frame. Each method is the function of the same name in js/isolated.js.
// A type parameter stands for a type of a package above this one.
type Frame struct{ frame browser.Frame }

// In returns the scripts of a frame.
func In(frame browser.Frame) Frame { return Frame{frame} }

// Node is an element, by the number that its frame's scripts know it by. Ref 0 is no element.
type Node struct {
	Frame
	Ref int
}

// Node returns one of the frame's elements.
func (f Frame) Node(ref int) Node { return Node{f, ref} }

// ask calls a page function, which must answer in time.
func ask[Result any](ctx context.Context, f Frame, name string, args ...any) (result Result, err error) {
	err = browser.Within(ctx, browser.AnswerWait, func(ctx context.Context) error {
		return f.frame.Call(ctx, &result, name, args...)
	})
	return result, err
}

// run calls a page function that has no result.
func run(ctx context.Context, f Frame, name string, args ...any) error {
	return browser.Within(ctx, browser.AnswerWait, func(ctx context.Context) error {
		return f.frame.Call(ctx, nil, name, args...)
	})
}

func (f Frame) child(ctx context.Context, name string, args ...any) (Frame, error) {
	child, err := f.frame.Child(ctx, name, args...)
	return Frame{child}, err
}

// Title returns the document's title.
func (f Frame) Title(ctx context.Context) (string, error) { return ask[string](ctx, f, "title") }

// NextFrames waits until the frame has been drawn so many times.
func (f Frame) NextFrames(ctx context.Context, count int) error {
	return run(ctx, f, "nextFrames", count)
}
