package act

import (
	"cmp"
	"context"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	// maxAims bounds the presses that the guard may keep from a shifting page.
	maxAims = 8
	// A gate that took longer than this asked a person, and the page may have changed since.
	promptness = 300 * time.Millisecond
)

func (s *step) click(ctx context.Context) error {
	return s.press(ctx, func() (*located, error) { return s.locate(ctx, toPress) }, 1)
}

func (s *step) doubleClick(ctx context.Context) error {
	return s.press(ctx, func() (*located, error) { return s.locate(ctx, toPress) }, 2)
}

// press clicks what locate finds. It aims again only after a press that the page never got.
func (s *step) press(ctx context.Context, locate func() (*located, error), count int) error {
	sentBefore := s.Sent
	for range maxAims {
		target, err := locate()
		if err != nil {
			return err
		}
		s.dryFocus = target.el
		asked := time.Now()
		if err := s.permit(ctx, Intent{Effect: Presses, Origin: target.Origin, Controls: target.Controls}); err != nil {
			s.liftGuards(ctx, target.el, true)
			return err
		}
		if time.Since(asked) > promptness {
			continue
		}
		landed, err := s.clickAt(ctx, target, count)
		if landed || err != nil {
			return err
		}
		s.Sent = sentBefore
	}
	return fault.New(fault.Occluded, "something else was under the pointer at each of %d tries", maxAims).
		WithHint("wait for the page to stop changing, then try again")
}

func (s *step) clickAt(ctx context.Context, target *located, count int) (landed bool, err error) {
	button := browser.Button(cmp.Or(s.Op.Button, "left"))
	if err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Click(ctx, target.Point, button, count) }); err != nil {
		return true, err
	}
	strayed := s.liftGuards(ctx, target.el, false)
	after, err := s.settle(ctx, target.el, false)
	switch {
	case err != nil || after.Admitted > 0:
		return true, err
	case after.Blocked > 0 || strayed:
		return false, nil
	}
	return true, fault.New(fault.NoEffect, "the page did not get the click").WithHint("observe the page to see whether a frame or a popup lies over it")
}

// liftGuards lifts those of the frames above an element, and with own its frame's. It reports whether any blocked a press.
func (s *step) liftGuards(ctx context.Context, el *observe.Element, own bool) (blocked bool) {
	frame, _ := observe.Node(el)
	if !own {
		frame = frame.Parent
	}
	for ; frame != nil; frame = frame.Parent {
		var after aftermath
		_ = s.unlessNavigating(ctx, func(ctx context.Context) error { return call(ctx, frame, &after, "liftGuard") })
		blocked = blocked || after.Blocked > 0
	}
	return blocked
}

func (s *step) hover(ctx context.Context) error {
	target, err := s.locate(ctx, need{Pointer: true})
	if err != nil {
		return err
	}
	if err := s.permit(ctx, Intent{Origin: target.Origin}); err != nil {
		return err
	}
	if err := within(ctx, answerWait, func(ctx context.Context) error { return s.page.Tab.Move(ctx, target.Point) }); err != nil {
		return err
	}
	_, err = s.settle(ctx, target.el, false)
	return err
}
