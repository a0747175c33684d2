package act

import (
	"context"
	"errors"
	"slices"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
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

// aftermath is what the page reports once it has settled.
type aftermath struct {
	// Admitted and Blocked count what the guard let through and kept from the page.
	Admitted, Blocked int
	// Gone is set when there is nothing left to read back.
	Gone        bool
	Value, Face string
}

// settle waits for the timers, requests and animations that input to an element started. With nil it is the top frame's.
func (s *step) settle(ctx context.Context, el *observe.Element, typed bool) (aftermath, error) {
	frame, ref := s.page.Top(), 0
	if el != nil {
		frame, ref = observe.Node(el)
	}
	return s.settleIn(ctx, frame, ref, typed)
}

func (s *step) settleIn(ctx context.Context, frame browser.Frame, ref int, typed bool) (aftermath, error) {
	var after aftermath
	err := s.unlessNavigating(ctx, func(ctx context.Context) error {
		return call(ctx, frame, &after, "finish", ref, activityWait.Milliseconds(), typed)
	})
	if pageMovedOn(err) {
		after, err = aftermath{Admitted: 1, Gone: true}, nil
	}
	if err != nil {
		return after, err
	}
	return after, s.arrive(ctx)
}

// unlessNavigating cuts a call short when a navigation starts, since the browser holds its reply until that ends.
func (s *step) unlessNavigating(ctx context.Context, exchange func(context.Context) error) error {
	tracker, navigations := s.page.Tab.Tracker(), s.before.Navigations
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

// arrive waits for the navigations, scripts, frames and tabs that the op started.
func (s *step) arrive(ctx context.Context) error {
	for range maxRedirects {
		tracker := s.page.Tab.Tracker()
		state := tracker.State()
		var err error
		switch {
		case state.Popups != s.before.Popups:
			s.before.Popups = state.Popups
			err = s.awaitPopup(ctx)
		case state.Navigations != s.before.Navigations:
			s.before.Navigations = state.Navigations
			err = s.awaitDocument(ctx)
		default:
			if !s.isRendering() {
				return nil
			}
			awaitBriefly(ctx, s.page, activityWait, func(browser.State) bool { return !s.isRendering() })
			if tracker.State().Navigations == s.before.Navigations {
				return ctx.Err()
			}
		}
		if err != nil && !pageMovedOn(err) {
			return err
		}
	}
	return nil
}

func (s *step) isRendering() bool {
	return slices.ContainsFunc(s.page.Tab.Tracker().Requests(), func(r browser.Request) bool {
		return r.Renders && r.Started.After(s.started) && time.Since(r.Started) < activityWait
	})
}

func (s *step) awaitPopup(ctx context.Context) error {
	awaitBriefly(ctx, s.page, popupWait, func(browser.State) bool {
		return slices.ContainsFunc(s.Context.Tabs(), func(tab browser.Tab) bool { return s.pages[tab.ID()] == nil })
	})
	opener := s.page
	if err := s.follow(ctx); err != nil || s.page == opener {
		return err
	}
	return s.awaitDocument(ctx)
}

// awaitDocument waits until a new document is usable, and reports one that did not load.
func (s *step) awaitDocument(ctx context.Context) error {
	if err := awaitStage(ctx, s.page, browser.Parsed, s.wait(navigationWait)); err != nil {
		return err
	}
	awaitBriefly(ctx, s.page, loadEventWait, func(state browser.State) bool { return state.Stage != browser.Parsed })
	state := s.page.Tab.Tracker().State()
	if state.Failure != "" || state.Intercepted {
		return s.loadFailure(state)
	}
	if state.Stage < browser.Parsed {
		return nil
	}
	s.before.Navigations = state.Navigations
	return s.unlessNavigating(ctx, func(ctx context.Context) error {
		return call(ctx, s.page.Top(), nil, "finish", 0, loadActivityWait.Milliseconds(), false)
	})
}

func (s *step) loadFailure(state browser.State) error {
	if s.LoadFailure != nil {
		if err := s.LoadFailure(state.Destination, s.started); err != nil {
			return err
		}
	}
	return fault.New(fault.NavigationFailed, "%s did not load (%s)", state.Destination, state.Failure).
		WithHint("check the address, and that the site opens in a browser on this machine")
}

func awaitStage(ctx context.Context, page *observe.Page, stage browser.Stage, limit time.Duration) error {
	tracker := page.Tab.Tracker()
	err := within(ctx, limit, func(ctx context.Context) error {
		return tracker.Await(ctx, func(state browser.State) bool { return state.Stage >= stage })
	})
	if errors.Is(err, errHung) {
		return stalled(ctx, page, limit)
	}
	return err
}

// stalled stops a load that takes too long.
func stalled(ctx context.Context, page *observe.Page, limit time.Duration) error {
	destination := page.Tab.Tracker().State().Destination
	_ = within(ctx, 2*time.Second, page.Tab.Interrupt)
	return fault.New(fault.Timeout, "%s did not load in %s", destination, limit).WithHint("check that the site responds, or raise timeout_ms")
}

// awaitBriefly waits for something that is good to have; going on without it is no failure.
func awaitBriefly(ctx context.Context, page *observe.Page, limit time.Duration, ready func(browser.State) bool) {
	_ = within(ctx, limit, func(ctx context.Context) error { return page.Tab.Tracker().Await(ctx, ready) })
}

// Drain lets the requests of the last input leave before the browser closes.
func (r *Runner) Drain(ctx context.Context) {
	if r.lastInput.IsZero() {
		return
	}
	for _, page := range r.pages {
		tracker := page.Tab.Tracker()
		if tracker.State().Ended != nil {
			// A closed tab's beacons are still sent, and nothing tells when.
			_ = sleep(ctx, 200*time.Millisecond)
		}
		awaitBriefly(ctx, page, farewellWait, func(browser.State) bool {
			return !slices.ContainsFunc(tracker.Requests(), func(request browser.Request) bool {
				return request.Writes && time.Since(request.Started) < farewellWait
			})
		})
	}
}
