package agent

import (
	"context"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/origin"
)

// needConsent fails unless the caller consents to the site at an address. A blank page needs none.
func (s *Session) needConsent(ctx context.Context, address string) error {
	consent := s.browser.options.Consent
	if consent == nil {
		return nil
	}
	if site := origin.Of(address); site != "" && !consent(ctx, s.vault.Scrub(site)) {
		return fault.New(fault.BlockedByPolicy, "there is no consent to use %s", site).
			WithHint("only the user can give it, when asked; go back, or open another site")
	}
	return nil
}

// needConsentToGo covers where an input is known to lead. A redirect or a
// script is caught when the page that it led to is first read or used.
func (s *Session) needConsentToGo(ctx context.Context, intent act.Intent) error {
	err := s.needConsent(ctx, intent.URL)
	for i := 0; i < len(intent.Controls) && err == nil && intent.Effect == act.Presses; i++ {
		err = s.needConsent(ctx, intent.Controls[i].Href)
	}
	return err
}

// needConsentHere covers the current tab, which may be one that the page has just opened.
func (s *Session) needConsentHere(ctx context.Context) error {
	if s.browser.options.Consent == nil {
		return nil
	}
	if _, err := s.tabs.Page(ctx); err != nil {
		return err
	}
	return s.needConsent(ctx, s.tabs.Address())
}
