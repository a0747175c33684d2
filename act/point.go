package act

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

// pointed is mirrored by prepareAtPoint in js/tools/point.js.
type pointed struct {
	// Inner is set when a frame is there: it is the same point in that frame.
	Inner    *browser.Point
	Disabled bool
	Origin   string
	Controls []Control
}

// clickPoint is press for a point: the gate judges what lies there, and a guard keeps the click from anything else.
func (s *step) clickPoint(ctx context.Context) error {
	at := browser.Point{X: *s.Op.X, Y: *s.Op.Y}
	var first *Control
	for range maxAims {
		frames, under, err := s.lookAt(ctx, at)
		asked := time.Now()
		if err == nil {
			// A point means what lay there when the op began, not whatever comes to lie there.
			if first = cmp.Or(first, &under.Controls[0]); first.Role != under.Controls[0].Role || first.Name != under.Controls[0].Name || first.Near != under.Controls[0].Near {
				s.liftAll(ctx, frames)
				break
			}
			err = s.permit(ctx, Intent{Origin: under.Origin, Controls: under.Controls})
		}
		if err != nil {
			s.liftAll(ctx, frames)
			return err
		}
		if time.Since(asked) > promptness {
			continue
		}
		if err := s.send(ctx, func(ctx context.Context) error {
			return s.page.Tab.Click(ctx, at, browser.Button(cmp.Or(s.Op.Button, "left")), 1)
		}); err != nil {
			return err
		}
		strayed := s.liftAll(ctx, frames[:len(frames)-1])
		after, err := s.settleIn(ctx, frames[len(frames)-1], 0, false)
		if err != nil || after.Admitted > 0 {
			s.Output = fmt.Sprintf("clicked %s %q", first.Role, observe.Clip(s.Tools.Secrets.Scrub(first.Name), snippet))
			return err
		}
		if after.Blocked == 0 && !strayed {
			return fault.New(fault.NoEffect, "the page did not get the click").WithHint("take a screenshot to see what lies there")
		}
		s.Sent = false
		break
	}
	return fault.New(fault.Occluded, "something else came under the point").WithHint("take a screenshot, and aim again")
}

// lookAt returns the frames under a point, outermost first, each with a guard.
func (s *step) lookAt(ctx context.Context, at browser.Point) (frames []browser.Frame, under pointed, err error) {
	// The walk names the controls that have only a listener.
	if _, err := s.readWithSecrets(ctx); err != nil {
		return nil, under, err
	}
	for frame := s.page.Tab.Top(); ; at = *under.Inner {
		frames, under = append(frames, frame), pointed{}
		switch err := call(ctx, frame, &under, "prepareAtPoint", at); {
		case err != nil:
			return frames, under, err
		case under.Disabled:
			return frames, under, fault.New(fault.Disabled, "the control there is disabled").WithHint("do first what enables it")
		case len(under.Controls) > 0:
			return frames, under, nil
		case under.Inner == nil:
			return frames, under, fault.New(fault.NotFound, "nothing lies at that point").WithHint("x and y are CSS pixels from the viewport's top left corner")
		}
		if frame, err = frame.Child(ctx, "frameUnder", at); err != nil {
			return frames, under, err
		}
	}
}

// liftAll lifts the frames' guards, and reports whether any blocked a press.
func (s *step) liftAll(ctx context.Context, frames []browser.Frame) (blocked bool) {
	for _, frame := range frames {
		var after aftermath
		_ = s.unlessNavigating(ctx, func(ctx context.Context) error { return call(ctx, frame, &after, "liftGuard") })
		blocked = blocked || after.Blocked > 0
	}
	return blocked
}
