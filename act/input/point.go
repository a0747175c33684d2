package input

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// clickPoint is press for a point: the gate judges what lies there, and a guard keeps the click from anything else.
func clickPoint(ctx context.Context, s *runner.Step) error {
	at := browser.Point{X: *s.Op.X, Y: *s.Op.Y}
	var first *act.Control
	for range maxAims {
		frames, under, err := lookAt(ctx, s, at)
		var permit runner.Permit
		if err == nil {
			// A point means what lay there when the op began, not whatever comes to lie there.
			now := &under.Controls[0]
			first = cmp.Or(first, now)
			if first.Role != now.Role || first.Name != now.Name || first.Near != now.Near {
				s.LiftGuards(ctx, frames)
				break
			}
			permit, err = s.Permit(ctx, act.Intent{Origin: under.Origin, Controls: under.Controls})
		}
		if err != nil {
			s.LiftGuards(ctx, frames)
			return err
		}
		if permit.Stale {
			continue
		}
		landed, err := clickAt(ctx, s, permit, at, frames, frames[0].Node(0), 1)
		if landed || err != nil {
			s.Output = fmt.Sprintf("clicked %s %q", first.Role, first.Name)
			return err
		}
		s.Sent = false
		break
	}
	return fault.New(fault.Occluded, "something else came under the point").WithHint("take a screenshot, and aim again")
}

// lookAt returns the frames under a point, innermost first, each with a guard.
func lookAt(ctx context.Context, s *runner.Step, at browser.Point) (frames []pagejs.Frame, under pagejs.Pointed[act.Control], err error) {
	// The walk names the controls that have only a listener.
	if _, err := s.Read(ctx, observe.Query{}); err != nil {
		return nil, under, err
	}
	for frame := s.Top(); ; at = *under.Inner {
		frames = slices.Insert(frames, 0, frame)
		under, err = pagejs.PrepareAtPoint[act.Control](ctx, frame, at)
		switch {
		case err != nil:
			return frames, under, err
		case under.Disabled:
			return frames, under, fault.New(fault.Disabled, "the control there is disabled").WithHint("do first what enables it")
		case len(under.Controls) > 0:
			return frames, under, nil
		case under.Inner == nil:
			return frames, under, fault.New(fault.NotFound, "nothing lies at that point").WithHint("x and y are CSS pixels from the viewport's top left corner")
		}
		if frame, err = frame.FrameUnder(ctx, at); err != nil {
			return frames, under, err
		}
	}
}
