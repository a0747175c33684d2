package runner

import (
	"context"
	"errors"
	"time"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	// TargetWait is how long a target gets to be ready.
	TargetWait = 5 * time.Second
	// MaxPoll is the longest pause between two looks at the page.
	MaxPoll = 80 * time.Millisecond
	// looseWait is how long an exact match gets to appear before a resembling one is taken.
	looseWait = 2 * time.Second
	dryWait   = time.Second
	// leaveWait is how long a target gets to appear before the field that was typed into is left for it.
	leaveWait = 300 * time.Millisecond
)

// What the usual inputs need of their targets.
var (
	ToPress = pagejs.Need{Enabled: true, Pointer: true, Press: true}
	ToType  = pagejs.Need{Enabled: true, Pointer: true, Typing: true}
)

// Located is a target that is ready, with what the page says about it.
type Located struct {
	Snapshot *observe.Snapshot
	Element  *observe.Element
	pagejs.Readiness[act.Control]
}

// Search is one wait for a target.
type Search struct {
	Target observe.Target
	Find   observe.Finder
	Need   pagejs.Need

	since time.Time
}

// OwnTarget is the search for the op's target.
func (s *Step) OwnTarget(ctx context.Context, need pagejs.Need) Search {
	find := func(snap *observe.Snapshot) (observe.Match, error) { return s.supervisor.Find(ctx, snap) }
	return Search{Target: s.Op.Target, Find: find, Need: need}
}

// DropTarget is the search for where a drag ends.
func (s *Step) DropTarget(ctx context.Context, need pagejs.Need) Search {
	find := func(snap *observe.Snapshot) (observe.Match, error) { return s.supervisor.FindTo(ctx, snap) }
	return Search{Target: *s.Op.To, Find: find, Need: need}
}

// Locate waits for the op's own target, and notes it in the outcome.
func (s *Step) Locate(ctx context.Context, need pagejs.Need) (*Located, error) {
	found, err := s.Await(ctx, s.OwnTarget(ctx, need), s.Limit(TargetWait))
	if found != nil {
		s.Snapshot, s.Element = found.Snapshot, found.Element
	}
	return found, err
}

// Await polls until the target is ready. It sends no input, so it is safe to repeat.
// Beside an error it may return the element that was not ready.
func (s *Step) Await(ctx context.Context, q Search, limit time.Duration) (*Located, error) {
	if s.DryRun {
		q.Need.Enabled, q.Need.Pointer, limit = false, false, dryWait
	}
	q.since = time.Now()
	hasLeft := false
	for pause := 4 * time.Millisecond; ; pause = min(2*pause, MaxPoll) {
		late := time.Since(q.since) >= limit
		found, err := s.attempt(ctx, &q, late)
		refusal, worthWaiting := errors.AsType[*waiting](err)
		switch {
		case err == nil:
			return found, nil
		case !worthWaiting:
			return nil, err
		case found != nil && found.State == "loading":
			// The page itself gives up on a sign that stays.
			q.since = time.Now()
		case s.runner.typing != nil && !s.DryRun && !hasLeft && time.Since(q.since) > leaveWait && !s.Sent:
			hasLeft = true
			if _, err := s.leave(ctx, s.runner.typing.node.Node(0), pagejs.Pause); err != nil {
				return nil, err
			}
		case late && q.Need.Attempt > 2:
			waited := time.Since(q.since).Round(100 * time.Millisecond)
			return found, fault.New(refusal.Code, "%s\n  waited %s, %d tries, for it to be there, enabled, still and uncovered",
				refusal.Message, waited, q.Need.Attempt+1).WithHint("%s", refusal.Hint)
		}
		q.Need.Attempt++
		if q.Need.Attempt > 1 {
			if err := browser.Sleep(ctx, pause); err != nil {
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

// Final marks an error of a Finder that waiting cannot lift.
type Final struct{ Cause error }

func (f Final) Error() string { return f.Cause.Error() }

func (s *Step) attempt(ctx context.Context, q *Search, late bool) (*Located, error) {
	snap, err := s.snapshotFor(ctx, q)
	if err != nil {
		return nil, err
	}
	if !s.Sent && s.runner.on != s.document() {
		// The page was left while the op waited, and refs start anew on this one.
		s.Before = s.Tracker().State()
		s.beginEvidence()
	}
	match, err := q.Find(snap)
	if final, isFinal := errors.AsType[Final](err); isFinal {
		return nil, final.Cause
	}
	if err != nil {
		// A ref that was issued and is gone does not come back by waiting.
		refusal := fault.From(err, fault.NotFound)
		if refusal.Code == fault.StaleRef && !s.Op.Is(act.Waits) && q.Need.Attempt > 3 {
			return nil, refusal
		}
		return nil, (*waiting)(refusal)
	}
	if match.Loose && !late && (time.Since(q.since) < looseWait || s.isLoading(q.since)) {
		return nil, notYet(fault.NotFound, "only "+match.Element.Describe()+" resembles it", "give the name and role as the page has them")
	}
	found := &Located{Snapshot: snap, Element: match.Element}
	if q.Need.Press {
		changed, err := s.beforePress(ctx, found)
		if err != nil {
			s.Snapshot, s.Element = snap, match.Element
			return nil, err
		}
		q.Need.Unchanged = q.Need.Unchanged || changed
	}
	s.evidence.frames = FramesOf(match.Element)
	err = s.aim(ctx, found, &q.Need)
	if errors.Is(err, browser.ErrGone) || errors.Is(err, browser.ErrClosed) {
		found.State, err = "changed", nil
	}
	if err != nil {
		return nil, err
	}
	return found, refusalOf(found.Aim)
}

// aim asks the element's frame whether it is ready, and each frame above where that puts the pointer.
func (s *Step) aim(ctx context.Context, found *Located, need *pagejs.Need) (err error) {
	found.Readiness, err = pagejs.Prepare[act.Control](ctx, s.Node(found.Element), *need)
	frame, _ := observe.Node(found.Element)
	for ; err == nil && found.State == "ready" && need.Pointer && frame.Parent != nil; frame = frame.Parent {
		found.Aim, err = pagejs.In(frame.Parent.Frame).FramePoint(ctx, frame.Owner, found.Point, need.Press)
		need.Scroll = found.State != "ready"
	}
	return err
}

// snapshotFor starts with the last snapshot; the page will say if it is out of date.
func (s *Step) snapshotFor(ctx context.Context, q *Search) (*observe.Snapshot, error) {
	last := s.Page.Last()
	q.Need.Unchanged = q.Need.Attempt == 0 && last != nil && len(last.Frames) == 0
	if q.Need.Unchanged {
		return last, nil
	}
	// Plain text and containers are targets too, but only when no control will do.
	query := observe.Query{}
	if q.Need.Attempt > 1 {
		query = q.Target.Query()
	}
	snap, err := s.Read(ctx, query)
	if err != nil {
		return nil, err
	}
	return snap, s.Follow(ctx)
}

// Read returns a snapshot of the current tab, unless a native dialog blocks it.
func (s *Step) Read(ctx context.Context, query observe.Query) (*observe.Snapshot, error) {
	snap, err := s.Tabs.Read(ctx, query)
	if err == nil && snap.Prompt != nil {
		return nil, browser.ErrDialog
	}
	return snap, err
}

func refusalOf(aim pagejs.Aim) error {
	switch aim.State {
	case "ready":
		return nil
	case "loading":
		return notYet(fault.Timeout, "the page is still loading", "try again")
	case "disabled":
		return notYet(fault.Disabled, "it is disabled", "do first what enables it, such as filling the required fields")
	case "covered":
		return notYet(fault.Occluded, "it is covered by "+aim.Cover, "close what covers it, then try again")
	case "offscreen":
		return notYet(fault.Occluded, "it cannot be scrolled into view", "open the panel or menu that holds it")
	case "moving":
		return notYet(fault.Timeout, "it does not stop moving", "wait for the animation, or raise timeout_ms")
	}
	return notYet(fault.StaleRef, "the page keeps replacing it", "name it by role and name, and try again")
}

// isLoading reports whether the page has lately asked for something that it has not got yet.
func (s *Step) isLoading(since time.Time) bool {
	for _, request := range s.Tracker().Requests() {
		if request.Started.After(since.Add(-TargetWait)) && request.Started.Before(since.Add(looseWait/2)) {
			return true
		}
	}
	return false
}
