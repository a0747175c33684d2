package act

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	conditionWait = 8 * time.Second
	loadWait      = 20 * time.Second
)

func (s *step) milliseconds() time.Duration {
	return time.Duration(cmp.Or(s.Op.MS, 500)) * time.Millisecond
}

func (s *step) pause(ctx context.Context) error {
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	return sleep(ctx, s.milliseconds())
}

func (s *step) waitForTarget(ctx context.Context) error {
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	found, err := s.await(ctx, search{target: s.Op.Target, find: s.Find, need: need{Enabled: true}}, s.wait(conditionWait))
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.Ambiguous {
		return &fault.Error{Code: fault.Timeout, Message: refusal.Message, Hint: refusal.Hint}
	}
	if err == nil {
		s.Snapshot, s.Element = found.snap, found.el
	}
	return err
}

func (s *step) waitForText(ctx context.Context) error {
	return s.waitForPage(ctx, "the page does not show the text", func(snap *observe.Snapshot) bool { return snap.Shows(s.Op.Text) })
}

func (s *step) waitForAbsence(ctx context.Context) error {
	return s.waitForPage(ctx, "it is still there", func(snap *observe.Snapshot) bool {
		if s.Op.Text != "" {
			return !snap.Shows(s.Op.Text)
		}
		_, err := s.Find(snap)
		return err != nil && !fault.Is(err, fault.Ambiguous)
	})
}

func (s *step) waitForURL(ctx context.Context) error {
	return s.waitForPage(ctx, "the address does not match", func(snap *observe.Snapshot) bool {
		return strings.Contains(snap.URL, s.Op.Text) || observe.MatchesGlob(s.Op.Text, snap.URL)
	})
}

func (s *step) waitForPage(ctx context.Context, otherwise string, holds func(*observe.Snapshot) bool) error {
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	limit := s.wait(conditionWait)
	for pause := 8 * time.Millisecond; ; pause = min(2*pause, maxPoll) {
		late := time.Since(s.started) > limit
		snap, err := s.read(ctx, s.Op.Query())
		switch {
		case err != nil:
			return err
		case snap.Prompt != nil:
			return browser.ErrDialog
		case holds(snap):
			return nil
		case late:
			return timedOut(otherwise, limit)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func timedOut(what string, limit time.Duration) error {
	return fault.New(fault.Timeout, "%s after %s", what, limit).WithHint("observe the page, or raise timeout_ms")
}

func (s *step) waitForLoad(ctx context.Context) error {
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	return awaitStage(ctx, s.page, browser.Loaded, s.wait(loadWait))
}

func (s *step) waitForQuiet(ctx context.Context) error {
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	tracker, limit := s.page.Tab.Tracker(), s.wait(conditionWait)
	busy := func(state browser.State) bool { return state.Stage < browser.Loaded || len(tracker.Requests()) > 0 }
	err := within(ctx, limit, func(ctx context.Context) error {
		for {
			if err := tracker.Await(ctx, func(state browser.State) bool { return !busy(state) }); err != nil {
				return err
			}
			err := within(ctx, s.milliseconds(), func(ctx context.Context) error { return tracker.Await(ctx, busy) })
			if errors.Is(err, errHung) {
				return nil
			}
			if err != nil {
				return err
			}
		}
	})
	if errors.Is(err, errHung) {
		return timedOut("the page is still making requests", limit)
	}
	return err
}
