package input

import (
	"cmp"
	"context"
	"errors"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
)

func navigate(ctx context.Context, s *runner.Step) error {
	address := s.Resolve(s.Op.URL)
	if err := cmp.Or(s.Tabs.LeaveHungPage(ctx), s.Follow(ctx)); err != nil {
		return err
	}
	permit, err := s.Permit(ctx, act.Intent{URL: address})
	if err != nil {
		return err
	}
	return load(ctx, s, permit, address)
}

func load(ctx context.Context, s *runner.Step, permit runner.Permit, address string) error {
	address, err := s.RevealAddress(address)
	if err != nil {
		return err
	}
	limit := s.Limit(tabs.NavigationWait)
	err = permit.SendWithin(ctx, limit, func(ctx context.Context, in runner.Input) error { return in.Navigate(ctx, address) })
	if errors.Is(err, browser.ErrHung) {
		return tabs.Stalled(ctx, s.Page, limit)
	}
	if err != nil {
		return fault.From(err, fault.NavigationFailed)
	}
	return s.Arrive(ctx)
}

func traverse(ctx context.Context, s *runner.Step, delta int) error {
	s.Tabs.StopHungScript(ctx)
	permit, err := s.Permit(ctx, act.Intent{Origin: origin.Of(s.Before.URL), Resends: delta == 0 && s.Before.Posted})
	if err != nil {
		return err
	}
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Traverse(ctx, delta) })
	if errors.Is(err, browser.ErrNoHistory) {
		s.Sent = false
		return fault.New(fault.NavigationFailed, "%v", err).WithHint("open an address with nav")
	}
	if err != nil {
		return err
	}
	s.Tracker().AwaitBriefly(ctx, time.Second, func(state browser.State) bool {
		return state.Navigations != s.Before.Navigations || state.URL != s.Before.URL
	})
	_, err = s.Settle(ctx, nil)
	return err
}
