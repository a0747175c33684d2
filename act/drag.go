package act

import (
	"context"
	"math"

	"jev/internal/browser"
	"jev/internal/fault"
)

func (s *step) drag(ctx context.Context) error {
	toDrop := search{target: *s.Op.To, find: s.FindTo, need: need{Pointer: true, Press: true}}
	var from, to *located
	// Bringing one end on screen may move the other, so they are found until both stay put.
	for aim := 0; ; aim++ {
		dropped, err := s.await(ctx, toDrop, s.wait(targetWait))
		if err != nil {
			return err
		}
		s.liftGuards(ctx, dropped.el, true)
		if from != nil && dropped.Point == to.Point {
			break
		}
		if aim == maxAims {
			return fault.New(fault.Occluded, "it and %s are not on screen together", dropped.el.Describe()).WithHint("use a larger viewport, or drag in steps")
		}
		to = dropped
		if from, err = s.locate(ctx, toPress); err != nil {
			return err
		}
		s.liftGuards(ctx, from.el, true)
	}
	s.To = to.el
	if sameRef := from.snap.ByRef(to.el.Ref); sameRef != nil {
		s.To = sameRef
	}
	if err := s.permit(ctx, Intent{Origin: from.Origin, Controls: append(from.Controls, to.Controls...)}); err != nil {
		return err
	}
	if err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Drag(ctx, dragPath(from.Point, to.Point)) }); err != nil {
		return err
	}
	_, err := s.settle(ctx, from.el, false)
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
