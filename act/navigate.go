package act

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
)

func (s *step) navigate(ctx context.Context) error {
	address := s.resolve(s.Op.URL)
	if err := s.permit(ctx, Intent{URL: address}); err != nil {
		return err
	}
	return s.load(ctx, address)
}

// resolve completes a path against the current page, and an address typed without its scheme.
func (s *step) resolve(address string) string {
	if base, err := url.Parse(s.before.URL); err == nil && base.Host != "" && strings.ContainsAny(address[:1], "/?#") {
		if resolved, err := base.Parse(address); err == nil {
			return resolved.String()
		}
	}
	return CompleteURL(address)
}

// CompleteURL gives a scheme to an address typed without one: http for a
// numeric or one-word host or one with a port, and https for the rest.
func CompleteURL(address string) string {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse("//" + address)
	if strings.Contains(address, "://") || err != nil || parsed.Host == "" || parsed.User != nil {
		return address
	}
	if host := parsed.Hostname(); parsed.Port() != "" || !strings.Contains(host, ".") || strings.Trim(host, "0123456789.") == "" {
		return "http://" + address
	}
	return "https://" + address
}

func (s *step) load(ctx context.Context, address string) error {
	s.Sent = true
	limit := s.wait(navigationWait)
	err := within(ctx, limit, func(ctx context.Context) error { return s.page.Tab.Navigate(ctx, address) })
	if errors.Is(err, errHung) {
		return stalled(ctx, s.page, limit)
	}
	if err != nil && !pageMovedOn(err) {
		return fault.From(err, fault.NavigationFailed)
	}
	return s.arrive(ctx)
}

func (s *step) traverse(ctx context.Context, delta int) error {
	if err := s.permit(ctx, Intent{Origin: originOf(s.before.URL), Resends: delta == 0 && s.before.Posted}); err != nil {
		return err
	}
	err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Traverse(ctx, delta) })
	if errors.Is(err, browser.ErrNoHistory) {
		s.Sent = false
		return fault.New(fault.NavigationFailed, "%v", err).WithHint("open an address with nav")
	}
	if err != nil {
		return err
	}
	awaitBriefly(ctx, s.page, time.Second, func(state browser.State) bool {
		return state.Navigations != s.before.Navigations || state.URL != s.before.URL
	})
	_, err = s.settle(ctx, nil, false)
	return err
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
