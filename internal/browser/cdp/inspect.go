package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

// Inspector asks Chromium for its own account of a tab, which jev's is measured against.
type Inspector struct{ tab *tab }

// Inspect takes a tab of this engine.
func Inspect(view browser.View) Inspector { return Inspector{view.(*tab)} }

// Calls counts all that were sent to the tab's browser.
func (i Inspector) Calls() int { return i.tab.browser.conn.Calls() }

// Ask sends any command to the tab.
func (i Inspector) Ask(ctx context.Context, method string, params map[string]any, result any) error {
	return i.tab.call(ctx, i.tab.session, command{method, params}, result)
}

// AskAbout is Ask with the objectId of an element that a snapshot holds.
func (Inspector) AskAbout(ctx context.Context, in browser.Frame, ref int, method string, params map[string]any, result any) error {
	return in.(frame).onNode(ctx, "element", []any{ref}, func(id proto.RuntimeRemoteObjectID) proto.Request {
		params["objectId"] = id
		return command{method, params}
	}, result)
}
