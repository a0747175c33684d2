package input

import (
	"cmp"
	"context"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

func toggle(ctx context.Context, s *runner.Step) error {
	if _, err := s.Locate(ctx, pagejs.Need{}); err != nil {
		return err
	}
	if !s.Element.Checkable {
		return fault.New(fault.WrongTarget, "it has no on and off").WithHint("use click")
	}
	now, err := s.Node(s.Element).CheckState(ctx)
	if err != nil {
		return err
	}
	want := pagejs.CheckState{Checked: *cmp.Or(s.Op.State, new(!now.Checked))}
	if now == want {
		return s.MayRead(ctx, "")
	}
	if !want.Checked && s.Element.Role == "radio" {
		return fault.New(fault.WrongTarget, "a radio cannot be turned off").WithHint("turn on another of its group")
	}
	// A box with three states may pass through the third on its way.
	for range 2 {
		if err := click(ctx, s); err != nil {
			return err
		}
		next, err := s.Node(s.Element).NextCheckState(ctx, now)
		if err != nil || next == nil || *next == want {
			return browser.IgnoreMovedOn(err)
		}
		if *next == now {
			break
		}
		now = *next
	}
	return fault.New(fault.NoEffect, "it was clicked and is still %s", now).
		WithHint("observe the page: it may be asking something, or refusing the change")
}
