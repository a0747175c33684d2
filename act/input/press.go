package input

import (
	"cmp"
	"context"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

// maxAims bounds the presses that the guard may keep from a shifting page.
const maxAims = 8

func click(ctx context.Context, s *runner.Step) error {
	return press(ctx, s, func() (*runner.Located, error) { return s.Locate(ctx, runner.ToPress) }, 1)
}

func doubleClick(ctx context.Context, s *runner.Step) error {
	return press(ctx, s, func() (*runner.Located, error) { return s.Locate(ctx, runner.ToPress) }, 2)
}

// press clicks what locate finds. It aims again only after a press that the page never got.
func press(ctx context.Context, s *runner.Step, locate func() (*runner.Located, error), count int) error {
	sentBefore := s.Sent
	for range maxAims {
		target, err := locate()
		if err != nil {
			return err
		}
		s.AssumeFocus(target.Element)
		permit, err := s.Permit(ctx, act.Intent{Effect: act.Presses, Origin: target.Origin, Controls: target.Controls})
		if err != nil {
			s.LiftGuards(ctx, runner.FramesOf(target.Element))
			return err
		}
		if permit.Stale {
			continue
		}
		landed, err := clickAt(ctx, s, permit, target.Point, runner.FramesOf(target.Element), s.Node(target.Element), count)
		if landed || err != nil {
			return err
		}
		s.Sent = sentBefore
	}
	return fault.New(fault.Occluded, "something else was under the pointer at each of %d tries", maxAims).
		WithHint("wait for the page to stop changing, then try again")
}

// clickAt clicks a point of a node. Its guarded frames are listed innermost first.
func clickAt(
	ctx context.Context, s *runner.Step, permit runner.Permit, at browser.Point, frames []pagejs.Frame, node pagejs.Node, count int,
) (landed bool, err error) {
	button := browser.Button(cmp.Or(s.Op.Button, "left"))
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		return in.Click(ctx, at, button, count, s.Op.Modifiers...)
	})
	if err != nil {
		return true, err
	}
	strayed := s.LiftGuards(ctx, frames[1:])
	after, err := s.SettleAt(ctx, node)
	switch {
	case err != nil || after.Admitted > 0:
		return true, err
	case after.Blocked > 0 || strayed:
		return false, nil
	}
	return true, fault.New(fault.NoEffect, "the page did not get the click").
		WithHint("observe the page to see whether a frame or a popup lies over it")
}

func hover(ctx context.Context, s *runner.Step) error {
	target, err := s.Locate(ctx, pagejs.Need{Pointer: true})
	if err != nil {
		return err
	}
	permit, err := s.Permit(ctx, act.Intent{Origin: target.Origin})
	if err != nil {
		return err
	}
	if err := permit.Hover(ctx, target.Point); err != nil {
		return err
	}
	_, err = s.Settle(ctx, target.Element)
	return err
}
