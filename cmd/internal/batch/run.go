package batch

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"jev/internal/fault"
)

// Pace says how hard to drive the site.
type Pace struct {
	// Jobs is how many rows run at once.
	Jobs int
	// PerSecond, if not 0, limits how often a row starts.
	PerSecond float64
	// MaxFailures, if not 0, stops the run after that many rows have failed one after another.
	MaxFailures int
}

// Run plays the rows that are due. Its error says why some were left.
func Run(ctx context.Context, tracker *Tracker, player *Player, pace Pace) error {
	if tracker.Tally().Remaining == 0 {
		return nil
	}
	if len(tracker.Holders()) > 0 {
		return fault.New(fault.BadInput, "a fleet holds some of these rows").WithHint("collect them with the same jev-fleet run first")
	}
	if err := player.Start(ctx); err != nil {
		return err
	}
	limiter := rate.NewLimiter(rate.Inf, 1)
	if pace.PerSecond > 0 {
		limiter.SetLimit(rate.Limit(pace.PerSecond))
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group errgroup.Group
	group.SetLimit(pace.Jobs)
	streak := failureStreak{limit: pace.MaxFailures}
	for row := range tracker.Due() {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			if limiter.Wait(running) == nil {
				if err := playAndSettle(running, tracker, player, row, &streak); err != nil {
					stop(err)
				}
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), context.Cause(running))
}

func playAndSettle(ctx context.Context, tracker *Tracker, player *Player, row Row, streak *failureStreak) error {
	outcome := player.Play(ctx, tracker.Job, row, func(ctx context.Context) error { return tracker.Sending(ctx, row) })
	if outcome.Withdrawn() {
		return tracker.Release(context.WithoutCancel(ctx), []Row{row})
	}
	if err := tracker.Settle(ctx, row, outcome); err != nil {
		return err
	}
	if tracker.StopsAt(outcome) {
		return SignedOut(outcome.Error.Message)
	}
	return streak.note(outcome)
}

// StopsAt reports whether the rows after this outcome would all meet a sign-in page too.
func (j Job) StopsAt(outcome Outcome) bool {
	// With a sign-in, one that expired under a row is renewed by the next.
	return outcome.hasCode(fault.SignedOut) && (j.SignIn == nil || !outcome.InputSent)
}

// SignedOut is the error of a job that a sign-in page has stopped.
func SignedOut(cause string) error {
	return fault.New(fault.SignedOut, "stopped, and the remaining rows are untouched: %s", cause).
		WithHint("sign in again, or give --sign-in MACRO, and run the same command")
}

type failureStreak struct {
	mu           sync.Mutex
	limit, count int
}

func (s *failureStreak) note(outcome Outcome) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count = outcome.Streak(s.count)
	if s.limit == 0 || s.count < s.limit {
		return nil
	}
	return fault.New(fault.LimitReached, "stopped after %d rows failed one after another; the last: %v", s.count, outcome.Error).
		WithHint("mend the cause and run the same command, or raise --max-failures")
}
