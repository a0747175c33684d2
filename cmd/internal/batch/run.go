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

// Run plays the rows of the book that are due. Its error says why some were left.
func Run(ctx context.Context, book *Book, player *Player, pace Pace) error {
	if book.Tally().Remaining == 0 {
		return nil
	}
	if holders, err := book.Holders(ctx); err != nil || len(holders) > 0 {
		return errors.Join(err, fault.New(fault.BadInput, "a fleet holds some of these rows").WithHint("collect them with the same jev-fleet run first"))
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
	for row, err := range book.Due(running) {
		if err != nil {
			stop(err)
		}
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			if limiter.Wait(running) == nil {
				if err := playAndSettle(running, book, player, row, &streak); err != nil {
					stop(err)
				}
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), context.Cause(running))
}

func playAndSettle(ctx context.Context, book *Book, player *Player, row Row, streak *failureStreak) error {
	marked := false
	outcome := player.Play(ctx, book.plan.Job, row, func(ctx context.Context) error {
		marked = true
		return book.Sending(ctx, row)
	})
	switch {
	case outcome.Withdrawn() && marked:
		return book.Release(context.WithoutCancel(ctx), []Row{row})
	case outcome.Withdrawn():
		return nil
	}
	if err := book.Settle(ctx, row, outcome); err != nil {
		return err
	}
	return streak.note(outcome)
}

type failureStreak struct {
	mu           sync.Mutex
	limit, count int
}

func (s *failureStreak) note(outcome Outcome) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count = outcome.Streak(s.count); s.limit == 0 || s.count < s.limit {
		return nil
	}
	return fault.New(fault.LimitReached, "stopped after %d rows failed one after another; the last: %v", s.count, outcome.Error).
		WithHint("mend the cause and run the same command, or raise --max-failures")
}
