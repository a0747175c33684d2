package input

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	// zoneWait is how long a drop target gets before it is taken for one that shows only during a drag.
	zoneWait = time.Second
	// dragLimit bounds a whole drag, with its holds and the wait for such a target.
	dragLimit = 20 * time.Second
	// restBeforeDrop lets a list that polls the pointer see where it is.
	restBeforeDrop = 70 * time.Millisecond
	// nudge is the small move that libraries wait for before they call it a drag.
	nudge = 8
)

var toDrop = pagejs.Need{Pointer: true, Press: true}

func drag(ctx context.Context, s *runner.Step) error {
	from, to, err := locateEnds(ctx, s)
	if err != nil {
		return err
	}
	permit, err := permitDrag(ctx, s, from, to)
	if err != nil {
		return err
	}
	ends := []*observe.Element{from.Element}
	if to != nil {
		ends = append(ends, to.Element)
	}
	watch, err := watchDrag(ctx, s, ends...)
	if err != nil {
		return err
	}
	defer watch.end(ctx)
	err = permit.SendWithin(ctx, dragLimit+s.Limit(0), func(ctx context.Context, in runner.Input) error {
		grip, err := in.Grab(ctx, from.Point)
		if err != nil {
			return err
		}
		err = carry(ctx, s, grip, from, to)
		if err != nil {
			// It is put back, rather than dropped wherever the pointer is.
			_ = grip.Move(ctx, from.Point)
		}
		return cmp.Or(err, grip.Release(ctx))
	})
	if err != nil {
		return err
	}
	after, err := s.Settle(ctx, from.Element)
	if err != nil || after.Gone || watch.end(ctx).Changed {
		return err
	}
	return fault.New(fault.NoEffect, "it was dragged and nothing moved").
		WithHint(`drag it by its handle if it has one, or give "place" to drop on an edge of the target`)
}

// locateEnds returns no drop target for a drag by a distance, and when the target must be found during the drag:
// it shows only then, or is not on screen together with the source.
func locateEnds(ctx context.Context, s *runner.Step) (from, to *runner.Located, err error) {
	from, err = locateSource(ctx, s)
	if err != nil || s.Op.To == nil {
		return from, nil, err
	}
	corner, err := s.Node(from.Element).Corner(ctx)
	if err != nil {
		return nil, nil, err
	}
	to, err = locateDrop(ctx, s, zoneWait)
	if fault.Is(err, fault.Ambiguous) || fault.Is(err, fault.StaleRef) || err != nil && s.DryRun {
		return nil, nil, err
	}
	now, err := s.Node(from.Element).Corner(ctx)
	if err != nil {
		return nil, nil, err
	}
	if to != nil && now == corner && s.Node(from.Element).Frame == s.Node(to.Element).Frame {
		return from, to, nil
	}
	// Bringing the target on screen may have moved the source.
	if to != nil {
		if _, err := permitDrag(ctx, s, from, to); err != nil {
			return nil, nil, err
		}
	}
	from, err = locateSource(ctx, s)
	return from, nil, err
}

func locateSource(ctx context.Context, s *runner.Step) (*runner.Located, error) {
	from, err := s.Locate(ctx, runner.ToPress)
	if err != nil {
		return nil, err
	}
	s.LiftGuards(ctx, runner.FramesOf(from.Element))
	return from, nil
}

func locateDrop(ctx context.Context, s *runner.Step, limit time.Duration) (*runner.Located, error) {
	to, err := s.Await(ctx, s.DropTarget(ctx, toDrop), limit)
	if err != nil {
		return nil, err
	}
	s.LiftGuards(ctx, runner.FramesOf(to.Element))
	return to, nil
}

func permitDrag(ctx context.Context, s *runner.Step, from, to *runner.Located) (runner.Permit, error) {
	controls := from.Controls
	if to != nil {
		// A recording wants both ends from one snapshot.
		if source := to.Snapshot.ByRef(from.Element.Ref); source != nil && from.Snapshot.ByRef(to.Element.Ref) == nil {
			s.Snapshot, s.Element = to.Snapshot, source
		}
		s.To = cmp.Or(s.Snapshot.ByRef(to.Element.Ref), to.Element)
		controls = slices.Concat(controls, to.Controls)
	}
	return s.Permit(ctx, act.Intent{Origin: from.Origin, Controls: controls})
}

// carry holds what was grabbed until the page has picked it up, and brings it to where it is dropped.
func carry(ctx context.Context, s *runner.Step, grip browser.Grip, from, to *runner.Located) error {
	frame := s.Node(from.Element).Frame
	end, err := dropPoint(ctx, s, from, to)
	if err != nil {
		return err
	}
	if err := frame.HoldDrag(ctx); err != nil {
		return err
	}
	at := towards(from.Point, end, nudge)
	if err := grip.Move(ctx, towards(from.Point, end, nudge/2), at); err != nil {
		return err
	}
	if to == nil && s.Op.To != nil {
		to, err = locateDrop(ctx, s, s.Limit(runner.TargetWait))
		if err == nil {
			_, err = permitDrag(ctx, s, from, to)
		}
		if err == nil {
			end, err = dropPoint(ctx, s, from, to)
		}
		if err != nil {
			return err
		}
	}
	if err := cmp.Or(frame.NextFrames(ctx, 1), grip.Move(ctx, pathBetween(at, towards(end, at, 1))...)); err != nil {
		return err
	}
	// A list ignores the pointer while its rows slide.
	return cmp.Or(frame.HoldDrag(ctx), grip.Move(ctx, end), browser.Sleep(ctx, restBeforeDrop))
}

// dropPoint is straight below the source while the drop target is not known.
func dropPoint(ctx context.Context, s *runner.Step, from, to *runner.Located) (browser.Point, error) {
	point := from.Point
	switch {
	case to != nil:
		source, target := s.Node(from.Element), s.Node(to.Element)
		if source.Frame != target.Frame {
			source.Ref = 0
		}
		offset, err := target.DropOffset(ctx, source.Ref, s.Op.Place)
		if err != nil {
			return point, err
		}
		point = browser.Point{X: to.Point.X + offset.X, Y: to.Point.Y + offset.Y}
	case s.Op.To != nil:
		return browser.Point{X: point.X, Y: point.Y + 2*nudge}, nil
	}
	if len(s.Op.By) == 2 {
		point.X, point.Y = point.X+s.Op.By[0], point.Y+s.Op.By[1]
	}
	return point, nil
}

// towards goes so many pixels from one point to another, and no further than that.
func towards(from, to browser.Point, pixels float64) browser.Point {
	part := min(1, pixels/max(1, math.Hypot(to.X-from.X, to.Y-from.Y)))
	return browser.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
}

func pathBetween(from, to browser.Point) (path []browser.Point) {
	const steps = 6
	distance := math.Hypot(to.X-from.X, to.Y-from.Y)
	for i := 1.0; i <= steps; i++ {
		path = append(path, towards(from, to, distance*i/steps))
	}
	return path
}

// dragWatch tells whether a drag, or a drop of files, did anything.
type dragWatch struct {
	step   *runner.Step
	since  time.Time
	frames []pagejs.Frame
}

func watchDrag(ctx context.Context, s *runner.Step, ends ...*observe.Element) (*dragWatch, error) {
	watch := &dragWatch{step: s, since: time.Now()}
	refs := map[pagejs.Frame][]int{}
	for _, el := range ends {
		node := s.Node(el)
		refs[node.Frame] = append(refs[node.Frame], node.Ref)
	}
	for frame := range refs {
		if err := frame.WatchDrag(ctx, refs[frame]...); err != nil {
			return nil, err
		}
		watch.frames = append(watch.frames, frame)
	}
	return watch, nil
}

// end counts a write, and a page that cannot answer any more, as a change.
func (w *dragWatch) end(ctx context.Context) (all pagejs.DragResult) {
	for _, frame := range w.frames {
		result, err := frame.EndDragWatch(ctx)
		all.Changed = all.Changed || result.Changed || err != nil
		all.DropTaken = all.DropTaken || result.DropTaken || err != nil
	}
	w.frames = nil
	writes := func(x browser.Exchange) bool { return x.Kind != browser.Other && x.Method != http.MethodGet }
	all.Changed = all.Changed || slices.ContainsFunc(w.step.Tracker().Exchanges(w.since), writes)
	return all
}
