package agent

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"jev/confirm"
	"jev/internal/browser"
	"jev/internal/fault"
)

// afterJob is how long requests still count as the last input's once its call has ended.
// Later ones are those of a person who uses the window.
const afterJob = 10 * time.Second

// requestHold keeps a request that deletes in the browser, unless the latest input was allowed to delete.
type requestHold struct {
	gate *confirm.Gate
	// isSet says that the browser shows it requests. Only the session's own goroutine uses it.
	isSet bool

	// mu is held while a person is asked about a request, so the op waits for the answer.
	mu sync.Mutex
	// suspect is the latest input, or nil if that may delete.
	suspect *suspect
	held    *heldRequest
	// approved holds the globs of the inputs whose requests a person has let go.
	approved []string
}

// suspect is an input that was neither approved nor known to be harmless.
type suspect struct {
	// pending says how to approve it. Its reason is left for the request.
	pending Pending
	scrub   func(string) string
	// ask is nil when there is nobody to ask.
	ask func(Pending) bool
	// until is set when the input's call has ended.
	until time.Time
}

type heldRequest struct {
	pending Pending
	// request is its method and path.
	request string
}

// follow makes an input the latest. With nil, requests may delete.
func (h *requestHold) follow(ctx context.Context, intercept func(context.Context, browser.Rule) (func(), error), latest *suspect) error {
	h.mu.Lock()
	h.suspect = latest
	h.mu.Unlock()
	if h.isSet {
		return nil
	}
	remove, err := intercept(ctx, browser.Rule{Decide: h.decide})
	if err != nil {
		remove()
		return err
	}
	h.isSet = true
	return nil
}

func (h *requestHold) decide(r browser.Outgoing) browser.Verdict {
	if !h.gate.Deletes(r.Method, r.URL, r.Header, string(r.Body)) {
		return browser.Verdict{}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	input := h.suspect
	if input == nil || !input.until.IsZero() && time.Now().After(input.until) {
		return browser.Verdict{}
	}
	held := &heldRequest{pending: input.pending, request: r.Method}
	if address, err := url.Parse(r.URL); err == nil {
		held.request += " " + input.scrub(address.EscapedPath())
	}
	held.pending.Reason = fmt.Sprintf("it starts a request that deletes (%s)", held.request)
	if input.ask != nil && input.ask(held.pending) {
		h.suspect, h.approved = nil, append(h.approved, held.pending.glob())
		return browser.Verdict{}
	}
	input.ask = nil
	if h.held == nil {
		h.held = held
	}
	return browser.Verdict{Block: true}
}

// take returns the first request that was held since it was last called, or nil.
func (h *requestHold) take() *heldRequest {
	h.mu.Lock()
	defer h.mu.Unlock()
	held := h.held
	h.held = nil
	return held
}

// endJob notes that the latest input's call is over, and adds to its result what a person approved.
func (h *requestHold) endJob(result *Result) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.suspect != nil && h.suspect.until.IsZero() {
		h.suspect.ask, h.suspect.until = nil, time.Now().Add(afterJob)
	}
	for _, glob := range h.approved {
		result.addApproved(glob)
	}
	h.approved = nil
}

// stopIfHeld puts a held request in the place of err: what else went wrong came of the page not getting its answer.
func (j *job) stopIfHeld(err error) error {
	held := j.session.hold.take()
	if held == nil {
		return err
	}
	pending := held.pending
	j.result.Pending = &pending
	subject := pending.Op.Op
	if pending.Name != "" {
		subject += fmt.Sprintf(" %s %q", pending.Role, pending.Name)
	}
	return fault.New(fault.NeedsConfirmation, "%s: the press was sent, and the request that it started was not, since it deletes (%s)",
		subject, held.request).WithHint("%s; the page may show the change although the site has not made it", pending.hint())
}
