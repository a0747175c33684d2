package act

import (
	"context"
	"errors"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	// looseWait is how long an exact match gets to appear before a resembling one is taken.
	looseWait = 2 * time.Second
	dryWait   = time.Second
	maxPoll   = 80 * time.Millisecond
)

// need is what an op asks of its target. It mirrors Need in js/ready.js.
type need struct {
	Enabled   bool `json:"enabled"`
	Pointer   bool `json:"pointer"`
	Press     bool `json:"press"`
	Typing    bool `json:"typing"`
	Unchanged bool `json:"unchanged"`
	Scroll    bool `json:"scroll"`
	Attempt   int  `json:"attempt"`
}

var (
	toPress = need{Enabled: true, Pointer: true, Press: true}
	toType  = need{Enabled: true, Pointer: true, Typing: true}
)

// located is a target that is ready, with what the page says about it.
type located struct {
	snap *observe.Snapshot
	el   *observe.Element

	State    string
	Cover    string
	Point    browser.Point
	Origin   string
	Controls []Control
	Typing   struct {
		Method            string
		Multiline, Editor bool
	}
}

// search is one wait for a target.
type search struct {
	target observe.Target
	find   observe.Finder
	need   need
	since  time.Time
}

// locate waits for the op's own target, and notes it in the outcome.
func (s *step) locate(ctx context.Context, n need) (*located, error) {
	found, err := s.await(ctx, search{target: s.Op.Target, find: s.Find, need: n}, s.wait(targetWait))
	if found != nil {
		s.Snapshot, s.Element = found.snap, found.el
	}
	return found, err
}

// await polls until the target is ready. It sends no input, so it is safe to repeat.
// Beside an error it may return the element that was not ready.
func (s *step) await(ctx context.Context, q search, limit time.Duration) (*located, error) {
	if s.DryRun {
		q.need.Enabled, q.need.Pointer, limit = false, false, dryWait
	}
	q.since = time.Now()
	for pause := 4 * time.Millisecond; ; pause = min(2*pause, maxPoll) {
		late := time.Since(q.since) >= limit
		found, err := s.attempt(ctx, &q, late)
		if err == nil {
			return found, nil
		}
		refusal, worthWaiting := errors.AsType[*waiting](err)
		if !worthWaiting {
			return nil, err
		}
		if late && q.need.Attempt > 2 {
			return found, fault.New(refusal.Code, "%s\n  waited %s, %d tries, for it to be there, enabled, still and uncovered",
				refusal.Message, time.Since(q.since).Round(100*time.Millisecond), q.need.Attempt+1).WithHint("%s", refusal.Hint)
		}
		if q.need.Attempt++; q.need.Attempt > 1 {
			if err := sleep(ctx, pause); err != nil {
				return nil, err
			}
		}
	}
}

// waiting is a refusal that time may lift.
type waiting fault.Error

func (w *waiting) Error() string { return w.Message }

func notYet(code, message, hint string) error {
	return &waiting{Code: code, Message: message, Hint: hint}
}

func (s *step) attempt(ctx context.Context, q *search, late bool) (*located, error) {
	snap, err := s.snapshotFor(ctx, q)
	if err != nil {
		return nil, err
	}
	match, err := q.find(snap)
	if err != nil {
		// A ref that was issued and is gone does not come back by waiting.
		refusal := fault.From(err, fault.NotFound)
		if refusal.Code == fault.StaleRef && s.Op.Op != "wait_for_ref" && q.need.Attempt > 3 {
			return nil, refusal
		}
		return nil, (*waiting)(refusal)
	}
	if match.Loose && !late && (time.Since(q.since) < looseWait || isLoading(s.page, q.since)) {
		return nil, notYet(fault.NotFound, "only "+match.Element.Describe()+" resembles it", "give the name and role as the page has them")
	}
	found := &located{snap: snap, el: match.Element}
	err = callOn(ctx, found.el, found, "prepare", q.need)
	frame, _ := observe.Node(found.el)
	for ; err == nil && found.State == "ready" && q.need.Pointer && frame.Parent != nil; frame = frame.Parent {
		err = call(ctx, frame.Parent, found, "framePoint", frame.Owner, found.Point, q.need.Press)
		q.need.Scroll = found.State != "ready"
	}
	if errors.Is(err, browser.ErrGone) || errors.Is(err, browser.ErrClosed) {
		found.State, err = "changed", nil
	}
	if err != nil {
		return nil, err
	}
	return found, found.refusal()
}

// snapshotFor starts with the last snapshot; the page will say if it is out of date.
func (s *step) snapshotFor(ctx context.Context, q *search) (*observe.Snapshot, error) {
	last := s.page.Last()
	if q.need.Unchanged = q.need.Attempt == 0 && last != nil && len(last.Frames) == 0; q.need.Unchanged {
		return last, nil
	}
	// Plain text and containers are targets too, but only when no control will do.
	query := observe.Query{}
	if q.need.Attempt > 1 {
		query = q.target.Query()
	}
	snap, err := s.read(ctx, query)
	if err == nil && snap.Prompt != nil {
		err = browser.ErrDialog
	}
	if err != nil {
		return nil, err
	}
	return snap, s.follow(ctx)
}

func (l *located) refusal() error {
	switch l.State {
	case "ready":
		return nil
	case "disabled":
		return notYet(fault.Disabled, "it is disabled", "do first what enables it, such as filling the required fields")
	case "covered":
		return notYet(fault.Occluded, "it is covered by "+l.Cover, "close what covers it, then try again")
	case "offscreen":
		return notYet(fault.Occluded, "it cannot be scrolled into view", "open the panel or menu that holds it")
	case "moving":
		return notYet(fault.Timeout, "it does not stop moving", "wait for the animation, or raise timeout_ms")
	}
	return notYet(fault.StaleRef, "the page keeps replacing it", "name it by role and name, and try again")
}

// isLoading reports whether the page has lately asked for something that it has not got yet.
func isLoading(page *observe.Page, since time.Time) bool {
	for _, request := range page.Tab.Tracker().Requests() {
		if request.Started.After(since.Add(-targetWait)) && request.Started.Before(since.Add(looseWait/2)) {
			return true
		}
	}
	return false
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
