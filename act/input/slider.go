package input

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	// maxSteps bounds one run of key presses, and maxWalk the steps that are each looked at or clicked.
	maxSteps = 2000
	maxWalk  = 400
	// maxEstimates is enough for a scale whose steps grow.
	maxEstimates = 16
)

var (
	shownNumber = regexp.MustCompile(`-?\d+(?:[.,]\d+)*`)
	thousands   = regexp.MustCompile(`^-?\d{1,3}(,\d{3})+(\.\d+)?$`)
)

// slider is a slider or a stepper that is being set.
type slider struct {
	step   *runner.Step
	permit runner.Permit
	el     *observe.Element
	state  pagejs.Slider
	// move takes so many steps up, or down if they are negative.
	move func(ctx context.Context, steps int) error
}

// sliderOf returns nil unless the target is a slider or a stepper that the text cannot simply be put into.
func sliderOf(ctx context.Context, s *runner.Step, target *runner.Located, text string) (*pagejs.Slider, error) {
	el, method := target.Element, target.Typing.Method
	// A native slider is set at once, unless it calls its values something else.
	hasValueText := el.Role == "slider" && shownNumber.FindString(el.Value) != el.Value
	if method != "none" && method != "readonly" && !hasValueText || text == "" {
		return nil, nil
	}
	state, err := s.Node(el).UseSlider(ctx)
	if err != nil || state == nil {
		return nil, err
	}
	inText := shownNumber.FindString(state.Text)
	if method == "set" && shownNumber.FindString(text) == text && (inText == "" || inText == state.Number) {
		return nil, nil
	}
	return state, nil
}

// setSlider moves a slider or a stepper to a number, or to a value's text, with whatever it answers to.
func setSlider(ctx context.Context, s *runner.Step, permit runner.Permit, el *observe.Element, state pagejs.Slider, want string) error {
	sl := &slider{step: s, permit: permit, el: el, state: state}
	start := sl.shown()
	err := sl.set(ctx, strings.TrimSpace(want))
	if err != nil {
		return err
	}
	if s.Sent {
		if _, err := s.Settle(ctx, el); err != nil {
			return err
		}
		if err := sl.look(ctx); err != nil {
			return browser.IgnoreMovedOn(err)
		}
	}
	if sl.standsAt(want) {
		return nil
	}
	return fault.New(fault.NoEffect, "the value did not take: it stood at %q, and stands at %q", start, sl.shown()).
		WithHint("give a value on one of its steps, as the page shows it")
}

func (sl *slider) set(ctx context.Context, want string) error {
	if sl.standsAt(want) {
		return nil
	}
	moves, err := sl.findMove(ctx, want)
	number, isNumber := sl.numberWanted(want)
	switch {
	case err != nil:
		return err
	case moves && isNumber:
		return sl.stepTo(ctx, number)
	case moves:
		return sl.walkTo(ctx, want)
	case isNumber && sl.state.Track != nil:
		return sl.dragTo(ctx, number)
	}
	return nil
}

func (sl *slider) shown() string { return cmp.Or(sl.state.Text, sl.state.Number) }

// number is the one in the value's text, such as "$500" on the fifth step, or else the value.
func (sl *slider) number() float64 {
	if number, ok := onlyNumberIn(sl.state.Text); ok {
		return number
	}
	number, _ := onlyNumberIn(sl.state.Number)
	return number
}

// numberWanted reads "40", and "40 kg" where the slider's own text has a number.
func (sl *slider) numberWanted(want string) (float64, bool) {
	_, textHasNumber := onlyNumberIn(sl.state.Text)
	sameUnit := shownNumber.ReplaceAllString(want, "") == shownNumber.ReplaceAllString(sl.state.Text, "")
	number, ok := onlyNumberIn(want)
	return number, ok && (shownNumber.FindString(want) == want || textHasNumber && sameUnit)
}

func onlyNumberIn(text string) (float64, bool) {
	found := shownNumber.FindAllString(text, 2)
	if len(found) != 1 {
		return 0, false
	}
	decimalMark := "."
	if thousands.MatchString(found[0]) {
		decimalMark = ""
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(found[0], ",", decimalMark), 64)
	return number, err == nil
}

func (sl *slider) standsAt(want string) bool {
	number, isNumber := sl.numberWanted(strings.TrimSpace(want))
	return observe.Fold(sl.shown()) == observe.Fold(want) || isNumber && math.Abs(sl.number()-number) < 1e-9
}

func (sl *slider) look(ctx context.Context) error {
	state, err := sl.step.Node(sl.el).SliderState(ctx)
	if err != nil {
		return err
	}
	if state == nil {
		return browser.ErrGone
	}
	sl.state = *state
	return nil
}

// take moves, and reports whether the value changed.
func (sl *slider) take(ctx context.Context, steps int) (moved bool, err error) {
	before := sl.state
	if err := sl.move(ctx, steps); err != nil {
		return false, err
	}
	err = sl.look(ctx)
	return sl.state.Number != before.Number || sl.state.Text != before.Text, err
}

// findMove tries one step with each way of moving, until one works.
func (sl *slider) findMove(ctx context.Context, want string) (bool, error) {
	var ways []func(context.Context, int) error
	if sl.state.HasFocus {
		ways = append(ways, sl.keys("ArrowUp", "ArrowDown"), sl.keys("ArrowRight", "ArrowLeft"))
	}
	if sl.state.More != 0 && sl.state.Less != 0 {
		ways = append(ways, sl.clickButtons)
	}
	// With a text for a goal, it may stand at either end.
	directions := []int{1, -1}
	if number, isNumber := sl.numberWanted(want); isNumber {
		directions = []int{cmp.Compare(number, sl.number())}
	}
	for _, sl.move = range ways {
		for _, direction := range directions {
			if moved, err := sl.take(ctx, direction); moved || err != nil {
				return moved, err
			}
		}
	}
	return false, nil
}

func (sl *slider) keys(up, down string) func(context.Context, int) error {
	return func(ctx context.Context, steps int) error {
		stroke := browser.Stroke{Key: up}
		if steps < 0 {
			stroke.Key, steps = down, -steps
		}
		strokes := slices.Repeat([]browser.Stroke{stroke}, min(steps, maxSteps))
		return sl.permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Press(ctx, strokes...) })
	}
}

func (sl *slider) clickButtons(ctx context.Context, steps int) error {
	ref := sl.state.More
	if steps < 0 {
		ref, steps = sl.state.Less, -steps
	}
	for range min(steps, maxWalk) {
		before := sl.shown()
		err := clickPart(ctx, sl.step, sl.el, ref)
		if err == nil {
			err = sl.look(ctx)
		}
		// At its end, a stepper stands still or disables the button.
		if err != nil && !fault.Is(err, fault.Disabled) || sl.shown() == before {
			return err
		}
	}
	return nil
}

// stepTo estimates the steps to go from the size of the last ones.
func (sl *slider) stepTo(ctx context.Context, want float64) error {
	size := math.Inf(1)
	for range maxEstimates {
		from := sl.number()
		if math.Abs(want-from) < 1e-9 {
			break
		}
		steps := max(1, min(maxSteps, math.Round(math.Abs(want-from)/size)))
		moved, err := sl.take(ctx, int(math.Copysign(steps, want-from)))
		isBetweenSteps := steps == 1 && (want-from)*(want-sl.number()) < 0
		if err != nil || !moved || isBetweenSteps || sl.number() == from {
			return err
		}
		size = math.Abs(sl.number()-from) / steps
	}
	return nil
}

// walkTo looks at each value, first downwards and then upwards.
func (sl *slider) walkTo(ctx context.Context, want string) error {
	for _, direction := range []int{-1, 1} {
		seen := map[string]bool{}
		for !sl.standsAt(want) && !seen[sl.state.Number+sl.state.Text] && len(seen) < maxWalk {
			seen[sl.state.Number+sl.state.Text] = true
			if _, err := sl.take(ctx, direction); err != nil {
				return err
			}
		}
	}
	return nil
}

// dragTo halves the track until the knob shows the number.
func (sl *slider) dragTo(ctx context.Context, want float64) error {
	track := *sl.state.Track
	sl.step.LiftGuards(ctx, runner.FramesOf(sl.el))
	return sl.permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		grip, err := in.Grab(ctx, track.Knob)
		if err != nil {
			return err
		}
		// The knob may be held off its centre, so the ends lie a little beyond the track's.
		const margin = 10
		low, high := max(0, track.Left-margin), track.Right+margin
		for high-low > 0.25 && err == nil && sl.number() != want {
			middle := (low + high) / 2
			err = cmp.Or(grip.Move(ctx, browser.Point{X: middle, Y: track.Knob.Y}), sl.look(ctx))
			if sl.number() < want {
				low = middle
			} else {
				high = middle
			}
		}
		return cmp.Or(err, grip.Release(ctx))
	})
}
