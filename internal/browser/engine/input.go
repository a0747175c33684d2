package engine

import (
	"context"

	"jev/internal/browser"
)

// Paste gives text to the focused element as a paste does, and inserts it if no handler takes it.
// It leaves the system's clipboard alone, which the person and other sessions share. So the paste
// event is not a trusted one.
func Paste(ctx context.Context, top browser.Frame, text string, insert func(context.Context, string) error) error {
	for frame := top; ; {
		var outcome string
		err := frame.Call(ctx, &outcome, "pasteText", text)
		switch {
		case err != nil || outcome == "taken":
			return err
		case outcome == "left":
			return insert(ctx, text)
		}
		frame, err = frame.Child(ctx, "focusedFrame")
		if err != nil {
			return err
		}
	}
}
