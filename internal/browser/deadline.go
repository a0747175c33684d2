package browser

import (
	"context"
	"errors"
	"time"
)

// AnswerWait is how long a page may take over one call before it counts as hung.
const AnswerWait = 12 * time.Second

// ErrHung is a page that does not answer, as opposed to the caller's time running out.
var ErrHung = errors.New("the page does not answer")

// Within runs one exchange with the page under a deadline of its own, and returns ErrHung if that passes.
func Within(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := exchange(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return ErrHung
	}
	return err
}

// MovedOn reports whether a call was cut short by a dialog, a navigation or the tab's closing.
func MovedOn(err error) bool {
	return errors.Is(err, ErrDialog) || errors.Is(err, ErrGone) || errors.Is(err, ErrClosed)
}

// IgnoreMovedOn drops an error that only says that the page moved on.
func IgnoreMovedOn(err error) error {
	if MovedOn(err) {
		return nil
	}
	return err
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// AwaitBriefly waits for something that is good to have; going on without it is no failure.
func (t *Tracker) AwaitBriefly(ctx context.Context, limit time.Duration, ready func(State) bool) {
	_ = Within(ctx, limit, func(ctx context.Context) error { return t.Await(ctx, ready) })
}
