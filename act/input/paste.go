package input

import (
	"context"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
)

// Paste gives the text that copied returns to the target or the focus. The gate judges it as Control+V.
func Paste(ctx context.Context, s *runner.Step, copied func() (string, error)) error {
	// With no keys, this only moves the focus to the target.
	if err := pressKeys(ctx, s); err != nil {
		return err
	}
	permit, frame, err := permitStroke(ctx, s, browser.Stroke{Key: "v", Modifiers: []string{"Control"}}, s.AssumedFocus())
	if err != nil || s.DryRun {
		return err
	}
	text, err := copied()
	switch {
	case err != nil:
		return err
	case text == "":
		return fault.New(fault.NotFound, "the clipboard is empty").WithHint("check that the op before this one copies")
	case s.IsSecret(text):
		return fault.New(fault.BlockedByPolicy, "the clipboard holds a secret").WithHint("use a type op")
	}
	if err := permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Paste(ctx, text) }); err != nil {
		return err
	}
	_, err = s.SettleAt(ctx, frame.Node(0))
	return err
}
