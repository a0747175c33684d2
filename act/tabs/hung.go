package tabs

import (
	"context"
	"errors"

	"jev/internal/browser"
	"jev/internal/pagejs"
)

// StopHungScript is for before a navigation, which cannot end while the old page's script runs,
// and during which that script can no longer be stopped. It reports whether there was one.
func (s *Set) StopHungScript(ctx context.Context) bool {
	tab := s.current.Tab
	if state := tab.Tracker().State(); state.Stage == browser.Navigating || state.URL == "" || state.URL == "about:blank" {
		return false
	}
	err := browser.Within(ctx, browser.AnswerWait, func(ctx context.Context) error {
		_, err := pagejs.In(tab.Top()).Title(ctx)
		return err
	})
	if !errors.Is(err, browser.ErrHung) {
		return false
	}
	_ = browser.Within(ctx, interruptWait, tab.Interrupt)
	s.Note("the last page did not answer, so its script was stopped")
	return true
}

// LeaveHungPage replaces a tab whose page hangs, since a timer may start its script again at once.
// A tab that was handed over stays.
func (s *Set) LeaveHungPage(ctx context.Context) error {
	hung := s.current.Tab
	if !s.StopHungScript(ctx) || hung.ID() != s.lastOpened && hung.Tracker().State().Opener == "" {
		return nil
	}
	if _, err := s.Open(ctx); err != nil {
		return err
	}
	_ = browser.Within(ctx, interruptWait, hung.Close)
	return nil
}
