package runner

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/pagejs"
	"jev/observe"
)

// Caps on waiting for what an op started. Pages that never go quiet reach them.
const (
	activityWait     = 5 * time.Second
	loadEventWait    = 2 * time.Second
	loadActivityWait = 1500 * time.Millisecond
	popupWait        = 3 * time.Second
	farewellWait     = 2 * time.Second
	maxRedirects     = 10
)

// Settle waits for the timers, requests and animations that input to an element started. With nil it is the top frame's.
func (s *Step) Settle(ctx context.Context, el *observe.Element) (pagejs.Aftermath, error) {
	return s.settle(ctx, s.Node(el), s.inputKind())
}

// SettleAt is Settle for a node that no snapshot holds.
func (s *Step) SettleAt(ctx context.Context, node pagejs.Node) (pagejs.Aftermath, error) {
	return s.settle(ctx, node, s.inputKind())
}

// SettleTyped is Settle, and reads back the text that was typed.
func (s *Step) SettleTyped(ctx context.Context, el *observe.Element) (pagejs.Aftermath, error) {
	return s.settle(ctx, s.Node(el), pagejs.Typed)
}

func (s *Step) inputKind() pagejs.InputKind {
	if s.Op.Is(act.SetsField) && !s.evidence.sends {
		return pagejs.Set
	}
	return pagejs.Pressed
}

func (s *Step) settle(ctx context.Context, node pagejs.Node, kind pagejs.InputKind) (after pagejs.Aftermath, err error) {
	err = s.unlessNavigating(ctx, func(ctx context.Context) error {
		after, err = node.Finish(ctx, activityWait, kind)
		return err
	})
	if browser.MovedOn(err) {
		after, err = pagejs.Aftermath{Guarded: pagejs.Guarded{Admitted: 1}, Gone: true}, nil
	}
	if err != nil {
		return after, err
	}
	s.runner.waited += time.Duration(after.Waited) * time.Millisecond
	s.settled, s.held = node, after.Held
	s.hear(node.Frame, after.Answer)
	return after, s.Arrive(ctx)
}

// LiftGuards lets all input through to the frames again, and reports whether any had blocked a press.
func (s *Step) LiftGuards(ctx context.Context, frames []pagejs.Frame) (blocked bool) {
	for _, frame := range frames {
		_ = s.unlessNavigating(ctx, func(ctx context.Context) error {
			guarded, err := frame.LiftGuard(ctx)
			blocked = blocked || guarded.Blocked > 0
			return err
		})
	}
	return blocked
}

// FramesOf lists an element's frame and those above it, innermost first.
func FramesOf(el *observe.Element) (frames []pagejs.Frame) {
	for frame, _ := observe.Node(el); frame != nil; frame = frame.Parent {
		frames = append(frames, pagejs.In(frame.Frame))
	}
	return frames
}

// unlessNavigating cuts a call short when a navigation starts, since the browser holds its reply until that ends.
func (s *Step) unlessNavigating(ctx context.Context, exchange func(context.Context) error) error {
	tracker, navigations := s.Tracker(), s.Before.Navigations
	left := func(state browser.State) bool { return state.Navigations != navigations }
	if left(tracker.State()) {
		return browser.ErrGone
	}
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if tracker.Await(watched, left) == nil {
			cancel()
		}
	}()
	err := exchange(watched)
	if err != nil && ctx.Err() == nil && left(tracker.State()) {
		return browser.ErrGone
	}
	return err
}

// Arrive waits for the navigations, scripts, frames and tabs that the op started.
func (s *Step) Arrive(ctx context.Context) error {
	defer s.runner.waiting()()
	for range maxRedirects {
		tracker := s.Tracker()
		state := tracker.State()
		var err error
		switch {
		case state.Popups != s.Before.Popups:
			s.Before.Popups = state.Popups
			err = s.awaitPopup(ctx)
		case state.Navigations != s.Before.Navigations:
			s.Before.Navigations = state.Navigations
			err = s.awaitDocument(ctx)
		case !s.isRendering():
			return nil
		default:
			tracker.AwaitBriefly(ctx, activityWait, func(browser.State) bool { return !s.isRendering() })
			if tracker.State().Navigations == s.Before.Navigations {
				return ctx.Err()
			}
		}
		if err != nil && !browser.MovedOn(err) {
			return err
		}
	}
	return nil
}

func (s *Step) isRendering() bool {
	return slices.ContainsFunc(s.Tracker().Requests(), func(r browser.Request) bool {
		return r.Renders && r.Started.After(s.Started) && time.Since(r.Started) < activityWait
	})
}

func (s *Step) awaitPopup(ctx context.Context) error {
	s.Tracker().AwaitBriefly(ctx, popupWait, func(browser.State) bool { return s.Tabs.HasUnseen() })
	opener := s.Page
	if err := s.Follow(ctx); err != nil || s.Page == opener {
		return err
	}
	return s.awaitDocument(ctx)
}

// awaitDocument waits until a new document is usable, and reports one that did not load.
func (s *Step) awaitDocument(ctx context.Context) error {
	if err := tabs.AwaitStage(ctx, s.Page, browser.Parsed, s.Limit(tabs.NavigationWait)); err != nil {
		return err
	}
	s.Tracker().AwaitBriefly(ctx, loadEventWait, func(state browser.State) bool { return state.Stage != browser.Parsed })
	state := s.Tracker().State()
	if state.Failure != "" || state.Intercepted || state.Challenged {
		return s.Tabs.LoadFailure(state, s.Started)
	}
	if state.Stage < browser.Parsed {
		return nil
	}
	s.Before.Navigations = state.Navigations
	return s.unlessNavigating(ctx, func(ctx context.Context) error {
		_, err := s.Node(nil).Finish(ctx, loadActivityWait, pagejs.Pressed)
		return err
	})
}

// Drain lets the requests of the last input leave before the browser closes.
func (r *Runner) Drain(ctx context.Context) {
	if r.lastInput.IsZero() {
		return
	}
	// Nobody is left to tell if this fails.
	_, _ = r.Conclude(ctx, false)
	for _, page := range r.tabs.Seen() {
		tracker := page.Tab.Tracker()
		if tracker.State().Ended != nil {
			// A closed tab's beacons are still sent, and nothing tells when.
			_ = browser.Sleep(ctx, 200*time.Millisecond)
		}
		tracker.AwaitBriefly(ctx, farewellWait, func(browser.State) bool {
			return !slices.ContainsFunc(tracker.Requests(), func(request browser.Request) bool {
				return request.Writes && time.Since(request.Started) < farewellWait
			})
		})
	}
}
