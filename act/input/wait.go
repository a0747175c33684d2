package input

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	conditionWait = 8 * time.Second
	loadWait      = 20 * time.Second
)

func milliseconds(s *runner.Step) time.Duration {
	return time.Duration(cmp.Or(s.Op.MS, 500)) * time.Millisecond
}

func pause(ctx context.Context, s *runner.Step) error {
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	return browser.Sleep(ctx, milliseconds(s))
}

func waitForTarget(ctx context.Context, s *runner.Step) error {
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	found, err := s.Await(ctx, s.OwnTarget(ctx, pagejs.Need{Enabled: true}), s.Limit(conditionWait))
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.Ambiguous {
		return &fault.Error{Code: fault.Timeout, Message: refusal.Message, Hint: refusal.Hint}
	}
	if err == nil {
		s.Snapshot, s.Element = found.Snapshot, found.Element
	}
	return err
}

func waitForText(ctx context.Context, s *runner.Step) error {
	return waitForPage(ctx, s, "the page does not show the text", func(snap *observe.Snapshot) bool {
		snap, text := s.Hide(snap)
		return snap.Shows(text) || snap.WithEarlier(s.LastMessages(ctx)).Showed(text)
	})
}

func waitForAbsence(ctx context.Context, s *runner.Step) error {
	return waitForPage(ctx, s, "it is still there", func(snap *observe.Snapshot) bool {
		if s.Op.Text != "" {
			snap, text := s.Hide(snap)
			return !snap.Shows(text)
		}
		_, err := s.OwnTarget(ctx, pagejs.Need{}).Find(snap)
		return err != nil && !fault.Is(err, fault.Ambiguous)
	})
}

func waitForURL(ctx context.Context, s *runner.Step) error {
	return waitForPage(ctx, s, "the address does not match", func(snap *observe.Snapshot) bool {
		snap, text := s.Hide(snap)
		return strings.Contains(snap.URL, text) || observe.MatchesGlob(text, snap.URL)
	})
}

func waitForPage(ctx context.Context, s *runner.Step, otherwise string, holds func(*observe.Snapshot) bool) error {
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	limit := s.Limit(conditionWait)
	for pause := 8 * time.Millisecond; ; pause = min(2*pause, runner.MaxPoll) {
		late := time.Since(s.Started) > limit
		snap, err := s.Read(ctx, s.Op.Query())
		switch {
		case err != nil:
			return err
		case holds(snap):
			return nil
		case late:
			return timedOut(otherwise, limit)
		}
		if err := browser.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func timedOut(what string, limit time.Duration) error {
	return fault.New(fault.Timeout, "%s after %s", what, limit).WithHint("observe the page, or raise timeout_ms")
}

func waitForLoad(ctx context.Context, s *runner.Step) error {
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	return tabs.AwaitStage(ctx, s.Page, browser.Loaded, s.Limit(loadWait))
}

func waitForQuiet(ctx context.Context, s *runner.Step) error {
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	tracker, limit := s.Tracker(), s.Limit(conditionWait)
	busy := func(state browser.State) bool { return state.Stage < browser.Loaded || len(tracker.Requests()) > 0 }
	err := browser.Within(ctx, limit, func(ctx context.Context) error {
		for {
			if err := tracker.Await(ctx, func(state browser.State) bool { return !busy(state) }); err != nil {
				return err
			}
			err := browser.Within(ctx, milliseconds(s), func(ctx context.Context) error { return tracker.Await(ctx, busy) })
			if errors.Is(err, browser.ErrHung) {
				return nil
			}
			if err != nil {
				return err
			}
		}
	})
	if errors.Is(err, browser.ErrHung) {
		return timedOut("the page is still making requests", limit)
	}
	return err
}
