package act

import (
	"context"
	"math"
	"strconv"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const maxSliderSteps = 2000

// stepTo moves an ARIA slider or spinbutton with the arrow keys. One press shows the size of a step.
func (s *step) stepTo(ctx context.Context, el *observe.Element, text string) error {
	want, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fault.New(fault.WrongTarget, "it takes a number, not %q", text).WithHint("give a number")
	}
	if err := callOn(ctx, el, nil, "focus"); err != nil {
		return err
	}
	var now, last, size float64
	for try := range 5 {
		var value string
		if err := callOn(ctx, el, &value, "value"); err != nil {
			return err
		}
		if now, _ = strconv.ParseFloat(value, 64); math.Abs(now-want) < 1e-9 {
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
		if err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Press(ctx, strokes...) }); err != nil {
			return err
		}
		if _, err := s.settle(ctx, el, false); err != nil {
			return err
		}
		last = now
	}
	return fault.New(fault.NoEffect, "the value did not take: it stands at %v", now).WithHint("give a value on one of its steps")
}
