package input

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const maxSliderSteps = 2000

// stepTo moves an ARIA slider or spinbutton with the arrow keys. One press shows the size of a step.
func stepTo(ctx context.Context, s *runner.Step, permit runner.Permit, el *observe.Element, text string) error {
	want, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fault.New(fault.WrongTarget, "it takes a number, not %q", text).WithHint("give a number")
	}
	if err := s.Node(el).Focus(ctx); err != nil {
		return err
	}
	var now, last, size float64
	for try := range 5 {
		value, err := s.Node(el).Value(ctx)
		if err != nil {
			return err
		}
		now, _ = strconv.ParseFloat(*cmp.Or(value, new("")), 64)
		if math.Abs(now-want) < 1e-9 {
			return nil
		}
		presses := 1
		if try == 1 {
			size = math.Abs(now - last)
		}
		if size > 0 {
			presses = min(maxSliderSteps, int(math.Round(math.Abs(want-now)/size)))
		}
		strokes := make([]browser.Stroke, presses)
		for i := range strokes {
			strokes[i].Key = map[bool]string{true: "ArrowUp", false: "ArrowDown"}[want > now]
		}
		if err := permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Press(ctx, strokes...) }); err != nil {
			return err
		}
		if _, err := s.Settle(ctx, el); err != nil {
			return err
		}
		last = now
	}
	return fault.New(fault.NoEffect, "the value did not take: it stands at %v", now).WithHint("give a value on one of its steps")
}
