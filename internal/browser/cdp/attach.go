package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// Attach connects to a running browser. It attaches to no tab that it did not open or was not handed.
func Attach(ctx context.Context, options browser.Options) (browser.Browser, error) {
	socket, err := dial(ctx, options.Endpoint)
	if err != nil {
		return nil, err
	}
	return AttachOver(ctx, engine.WebSocket(socket), options)
}

// AttachOver is Attach over a connection that is open.
func AttachOver(ctx context.Context, wire engine.Transport, options browser.Options) (browser.Browser, error) {
	b := newBrowser(wire, options, nil)
	discover := proto.TargetSetDiscoverTargets{Discover: true, Filter: proto.TargetTargetFilter{{Type: "page"}}}
	if err := b.conn.call(ctx, "", discover, nil); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// discovered attaches to a popup of one of our tabs.
func (b *chromium) discovered(info targetInfo) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byTarget[info.OpenerID] != nil {
		b.post("", proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(info.TargetID), Flatten: true})
	}
}

// Adopt implements browser.Adopter.
func (g *group) Adopt(ctx context.Context, name string) (browser.Tab, error) {
	var targets struct{ TargetInfos []targetInfo }
	if err := g.browser.conn.call(ctx, "", proto.TargetGetTargets{}, &targets); err != nil {
		return nil, err
	}
	var found []string
	for _, info := range targets.TargetInfos {
		if info.Type == "page" && (name == "" || info.TargetID == name || info.URL == name || strings.EqualFold(info.Title, name)) {
			found = append(found, info.TargetID)
		}
	}
	if len(found) != 1 {
		return nil, fault.New(fault.BadInput, "%d tabs of the browser are named %q", len(found), name).
			WithHint("give the whole title, URL or target id of one tab")
	}
	t, err := g.browser.tabOf(ctx, found[0])
	if err != nil {
		return nil, fmt.Errorf("attach to the tab: %w", err)
	}
	if g.browser.options.Lent && t.group.Load() != nil {
		return nil, fault.New(fault.Unsupported, "a lent tab serves one session at a time").WithHint("close the other session first")
	}
	t.borrowed = true
	err = g.add(t)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.BrowserUnavailable, "the tab does not answer").
			WithHint("answer the dialog that is open in it, or reload it if it has been put to sleep")
	}
	return t, err
}
