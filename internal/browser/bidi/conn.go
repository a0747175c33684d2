// Package bidi drives stock Firefox through WebDriver BiDi.
package bidi

import (
	"context"
	"strings"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// object is a JSON object on its way to the browser.
type object = map[string]any

// conn has no sessions to name.
type conn struct{ *engine.Conn }

// start sends a command and does not wait for its reply.
func (c conn) start(ctx context.Context, method string, params object) engine.Pending {
	return c.Start(ctx, "", method, params)
}

func (c conn) call(ctx context.Context, method string, params object, result any) error {
	return c.start(ctx, method, params)(result)
}

// post sends a command whose reply nobody needs. It is safe in an event handler.
func (c conn) post(method string, params object) {
	reply := c.start(context.Background(), method, params)
	go func() { _ = reply(nil) }()
}

func explain(refusal engine.Refusal) error {
	switch code, message := refusal.Code, refusal.Message; {
	case code == "no such history entry":
		return browser.ErrNoHistory
	case code == "no such frame", code == "no such node",
		strings.Contains(message, "destroyed"), strings.Contains(message, "DiscardedBrowsingContext"):
		return browser.ErrGone
	case strings.Contains(message, "parent process browsing contexts"):
		// A tab that has crashed shows a page of Firefox's own.
		return browser.ErrCrashed
	case code == "unknown command", code == "unsupported operation":
		return fault.New(fault.Unsupported, "Firefox cannot do this: %s", message).WithHint("update Firefox, or use --browser chromium")
	}
	return refusal
}
