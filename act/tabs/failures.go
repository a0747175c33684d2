package tabs

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	// NavigationWait is how long a document may take to load.
	NavigationWait = 30 * time.Second
	interruptWait  = 2 * time.Second
)

// AwaitStage waits until a tab's document has loaded so far, and stops a load that takes too long.
func AwaitStage(ctx context.Context, page *observe.Page, stage browser.Stage, limit time.Duration) error {
	err := browser.Within(ctx, limit, func(ctx context.Context) error {
		return page.Tab.Tracker().Await(ctx, func(state browser.State) bool { return state.Stage >= stage })
	})
	if errors.Is(err, browser.ErrHung) {
		return Stalled(ctx, page, limit)
	}
	return err
}

// Stalled stops a load that has taken too long, and says so.
func Stalled(ctx context.Context, page *observe.Page, limit time.Duration) error {
	destination := page.Tab.Tracker().State().Destination
	_ = browser.Within(ctx, interruptWait, page.Tab.Interrupt)
	return fault.New(fault.Timeout, "%s did not load in %s", destination, limit).
		WithHint("check that the site responds, or raise timeout_ms")
}

// LoadFailure says why a document that was asked for since then did not load.
func (s *Set) LoadFailure(state browser.State, since time.Time) error {
	if state.Challenged || strings.Contains(state.Failure, "INVALID_AUTH_CREDENTIALS") {
		return fault.New(fault.NavigationFailed, "%s asks for HTTP authentication (401): the password is missing or wrong", state.Destination).
			WithHint(`give it first: --setup '[{"op": "auth", "user": "NAME", "text": "{{PW}}"}]' --secret PW=VARIABLE`)
	}
	if err := s.hooks.LoadFailure(state.Destination, since); err != nil {
		return err
	}
	failure := fault.New(fault.NavigationFailed, "%s did not load (%s)", state.Destination, state.Failure)
	if certificateError.MatchString(state.Failure) {
		return failure.WithHint("its certificate is not trusted: name its authority with --ca-cert FILE, or give --ignore-https-errors")
	}
	return failure.WithHint("check the address, and that the site opens in a browser on this machine")
}

// certificateError matches Chromium's names and Firefox's.
var certificateError = regexp.MustCompile(`ERR_CERT_|SEC_ERROR_|PKIX_ERROR_|BAD_CERT|MODULE_SECURITY`)

// Explain turns the engine's errors into faults, and frees a page that hangs.
func (s *Set) Explain(ctx context.Context, err error) *fault.Error {
	switch page := s.current; {
	case errors.Is(err, browser.ErrHung) && page != nil:
		_ = browser.Within(ctx, interruptWait, page.Tab.Interrupt)
		return fault.New(fault.Timeout, "the page did not answer for %s, so its script was stopped", browser.AnswerWait).
			WithHint("observe the page to see its state, or reload it")
	case errors.Is(err, browser.ErrDialog) && page != nil:
		dialog := cmp.Or(page.Tab.Tracker().State().Dialog, &browser.Dialog{Kind: "dialog"})
		return fault.New(fault.DialogOpen, "a %s is open: %q", dialog.Kind, dialog.Message).
			WithHint(`answer it with {"op": "dialog", "accept": true} or false`)
	case errors.Is(err, browser.ErrCrashed), errors.Is(err, browser.ErrClosed):
		return fault.New(fault.BrowserError, "%v", err).
			WithHint("open the page again, and check what was done before you repeat anything")
	}
	cause := fault.From(err, fault.BrowserError)
	if cause.Hint == "" {
		cause = cause.WithHint("observe the page to see its state")
	}
	return cause
}
