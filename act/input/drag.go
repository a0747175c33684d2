package input

import (
	"context"
	"math"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

func drag(ctx context.Context, s *runner.Step) error {
	toDrop := s.DropTarget(ctx, pagejs.Need{Pointer: true, Press: true})
	var from, to *runner.Located
	// Bringing one end on screen may move the other, so they are found until both stay put.
	for aim := 0; ; aim++ {
		dropped, err := s.Await(ctx, toDrop, s.Limit(runner.TargetWait))
		if err != nil {
			return err
		}
		s.LiftGuards(ctx, runner.FramesOf(dropped.Element))
		if from != nil && dropped.Point == to.Point {
			break
		}
		if aim == maxAims {
			return fault.New(fault.Occluded, "it and %s are not on screen together", dropped.Element.Describe()).WithHint("use a larger viewport, or drag in steps")
		}
		to = dropped
		if from, err = s.Locate(ctx, runner.ToPress); err != nil {
			return err
		}
		s.LiftGuards(ctx, runner.FramesOf(from.Element))
	}
	s.To = to.Element
	if sameRef := from.Snapshot.ByRef(to.Element.Ref); sameRef != nil {
		s.To = sameRef
	}
	permit, err := s.Permit(ctx, act.Intent{Origin: from.Origin, Controls: append(from.Controls, to.Controls...)})
	if err != nil {
		return err
	}
	if err := permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Drag(ctx, dragPath(from.Point, to.Point)) }); err != nil {
		return err
	}
	_, err = s.Settle(ctx, from.Element)
	return err
}

// dragPath starts with a small move, which libraries wait for before they call it a drag. It
// overshoots a little, since a sortable list swaps rows only once their middle is passed.
func dragPath(from, to browser.Point) []browser.Point {
	distance := max(1, math.Hypot(to.X-from.X, to.Y-from.Y))
	along := func(pixels float64) browser.Point {
		return browser.Point{X: from.X + (to.X-from.X)*pixels/distance, Y: from.Y + (to.Y-from.Y)*pixels/distance}
	}
	path := []browser.Point{from, along(min(8, distance/2))}
	const steps = 6
	for i := 1.0; i <= steps; i++ {
		path = append(path, along(max(min(10, distance), distance*i/steps)))
	}
	return append(path, along(distance+1), along(distance+2))
}
