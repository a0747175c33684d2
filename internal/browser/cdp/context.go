package cdp

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// group implements browser.Context.
type group struct {
	browser *chromium
	// id is empty in the profile's own context.
	id proto.BrowserBrowserContextID

	engine.Journal
	engine.DownloadList
	engine.Clipboard
	rules           engine.Rules
	logins          engine.Logins
	emulation       atomic.Pointer[browser.Emulation]
	acceptDownloads sync.Once

	mu       sync.Mutex
	tabs     []*tab
	preloads []proto.Request
	// headers has what is added to the requests of each origin.
	headers map[string]map[string]string
}

func (b *chromium) Context(ctx context.Context, isolated bool) (browser.Context, error) {
	var created proto.TargetCreateBrowserContextResult
	if isolated {
		if err := b.started(); err != nil {
			return nil, err
		}
		request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
		if b.process == nil && b.options.Proxy != "" {
			request.ProxyServer, request.ProxyBypassList = "http://"+b.options.Proxy, "<-loopback>"
		}
		if err := b.conn.call(ctx, "", request, &created); err != nil {
			return nil, err
		}
	}
	g := &group{browser: b, id: created.BrowserContextID, headers: map[string]map[string]string{}}
	g.MaxBytes, g.Cancel = b.options.MaxDownload, g.cancelDownload
	return g, nil
}

func (g *group) NewTab(ctx context.Context) (browser.Tab, error) {
	if err := g.browser.started(); err != nil {
		return nil, err
	}
	var created proto.TargetCreateTargetResult
	request := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: g.id, Background: g.browser.process == nil}
	if err := g.browser.conn.call(ctx, "", request, &created); err != nil {
		return nil, err
	}
	t, err := g.browser.tabOf(ctx, string(created.TargetID))
	if err != nil {
		return nil, err
	}
	return t, g.add(t)
}

// add sets a tab up as one of the group.
func (g *group) add(t *tab) error {
	g.mu.Lock()
	g.tabs = slices.DeleteFunc(g.tabs, func(t *tab) bool { return errors.Is(t.tracker.State().Ended, browser.ErrClosed) })
	full := len(g.tabs) >= engine.MaxTabs
	if !full {
		t.group.Store(g)
		g.Follow(t.tracker)
		g.tabs = append(g.tabs, t)
	}
	g.mu.Unlock()
	if full {
		// Its opener waits inside window.open until it runs.
		g.browser.post(t.session, proto.RuntimeRunIfWaitingForDebugger{})
		g.browser.post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.id)})
		return errors.New("too many tabs are open")
	}
	return t.setUp(t.session)
}

func (g *group) open() []*tab {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.tabs), func(t *tab) bool { return t.tracker.State().Ended != nil })
}

func (g *group) Tabs() []browser.Tab {
	var tabs []browser.Tab
	for _, t := range g.open() {
		tabs = append(tabs, t)
	}
	return tabs
}

func (g *group) Close(ctx context.Context) error {
	if g.id != "" {
		defer os.RemoveAll(g.staging())
		return g.browser.conn.call(ctx, "", proto.TargetDisposeBrowserContext{BrowserContextID: g.id}, nil)
	}
	var err error
	for _, t := range g.open() {
		switch {
		case !t.borrowed:
			err = errors.Join(err, t.Close(ctx))
		case g.browser.options.Lent:
			leave := proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(t.session)}
			err = errors.Join(err, g.browser.conn.call(ctx, "", leave, nil))
		}
	}
	return err
}
