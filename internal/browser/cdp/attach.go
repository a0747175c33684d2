package cdp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// Attach connects to a running browser. It attaches to no tab that it did not open or was not handed.
func Attach(ctx context.Context, options browser.Options) (browser.Browser, error) {
	socket, err := dial(ctx, options.Endpoint)
	if err != nil {
		// The address may hold a token, and the error repeats the address.
		endpoint, _ := url.Parse(options.Endpoint)
		if endpoint == nil {
			endpoint = &url.URL{}
		}
		return nil, fault.New(fault.BrowserUnavailable, "no browser answers at %q", endpoint.Host).
			WithHint("start Chromium with --remote-debugging-port=9222 and --user-data-dir=DIR, and give --cdp-url http://127.0.0.1:9222")
	}
	b := newBrowser(engine.WebSocket(socket), options, nil)
	discover := proto.TargetSetDiscoverTargets{Discover: true, Filter: proto.TargetTargetFilter{{Type: "page"}}}
	if err := b.conn.call(ctx, "", discover, nil); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

func dial(ctx context.Context, endpoint string) (*websocket.Conn, error) {
	if strings.HasPrefix(endpoint, "http") {
		// A hosted browser's address has its token in the query.
		address, err := url.JoinPath(endpoint, "json/version")
		if err != nil {
			return nil, err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		var version struct{ WebSocketDebuggerURL string }
		if err := json.NewDecoder(response.Body).Decode(&version); err != nil {
			return nil, err
		}
		endpoint = version.WebSocketDebuggerURL
	}
	socket, _, err := websocket.Dial(ctx, endpoint, nil) //nolint:bodyclose // The library owns the body.
	return socket, err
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
		if info.Type == "page" && (info.TargetID == name || info.URL == name || strings.EqualFold(info.Title, name)) {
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
	t.borrowed = true
	return t, g.add(t)
}
