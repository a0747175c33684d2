// Package cdp drives Chromium through the Chrome DevTools Protocol.
package cdp

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// conn takes rod's protocol types.
type conn struct{ *engine.Conn }

// start sends a request and does not wait for its reply.
func (c conn) start(ctx context.Context, session string, request proto.Request) engine.Pending {
	return c.Start(ctx, session, request.ProtoReq(), request)
}

func (c conn) call(ctx context.Context, session string, request proto.Request, result any) error {
	return c.start(ctx, session, request)(result)
}

// pipeline sends the requests in order and then awaits them all.
func (c conn) pipeline(ctx context.Context, session string, requests ...proto.Request) error {
	replies := make([]engine.Pending, len(requests))
	for i, request := range requests {
		replies[i] = c.start(ctx, session, request)
	}
	var first error
	for _, reply := range replies {
		if err := reply(nil); first == nil {
			first = err
		}
	}
	return first
}

// lentRefusal begins what the extension answers to a command that it does not pass on.
const lentRefusal = "a lent tab "

func explain(refusal engine.Refusal) error {
	switch message := refusal.Message; {
	case !strings.HasPrefix(message, lentRefusal):
	case refusal.Method == "Target.attachToTarget":
		return fault.New(fault.BrowserUnavailable, "%s", message).
			WithHint("open a web page in it; if a password manager draws on that page, switch it off for the site")
	case strings.HasSuffix(message, "paused"):
		return fault.New(fault.BrowserUnavailable, "%s", message).WithHint("press Go on in jev's extension")
	default:
		return fault.New(fault.Unsupported, "%s", message).WithHint("leave out --my-tab, and keep sign-ins with --profile")
	}
	for _, sign := range []string{"ontext", "navigated or closed", "Session with given id", "Not attached", "Promise was collected"} {
		if strings.Contains(refusal.Message, sign) && !strings.HasPrefix(refusal.Method, "Target.") {
			return browser.ErrGone
		}
	}
	return refusal
}

// command is a request that rod's protocol types lack, or cannot spell.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }

// decode returns an event's parameters; what does not fit stays zero.
func decode[T any](event *engine.Event) T {
	var params T
	_ = json.Unmarshal(event.Params, &params)
	return params
}
