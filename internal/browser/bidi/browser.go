package bidi

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// defaultUser is the user context that the profile's cookies belong to.
const defaultUser = "default"

// firefox routes each browsing context's events to the tab that owns it.
type firefox struct {
	options browser.Options
	process *browser.Process
	// ready is closed once conn and version are set, or failure is. abandon gives the start up.
	ready   chan struct{}
	abandon context.CancelFunc
	failure error
	conn    conn
	version string
	closing sync.Once
	// pausing turns the interception of requests on.
	pausing      sync.Once
	pauseFailure error
	// home is the tab that Firefox starts with. It stays blank, since its page never gets the focus
	// from the address bar, and open, since Firefox exits with its last tab.
	home        string
	homeCovered atomic.Bool
	// active is the tab whose window we last gave the focus.
	active atomic.Pointer[tab]

	mu sync.Mutex
	// byContext has a tab under its own id and those of its frames.
	byContext map[string]*tab
}

func (b *firefox) started(ctx context.Context) error {
	select {
	case <-b.ready:
		return b.failure
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *firefox) Version(ctx context.Context) (string, error) {
	if err := b.started(ctx); err != nil {
		return "", err
	}
	return b.version, nil
}

func (b *firefox) Close() error {
	b.abandon()
	<-b.ready
	if b.options.Profile != "" {
		b.keepSessionCookies(5 * time.Second)
	}
	b.stop()
	return nil
}

// stop ends the session and the process.
func (b *firefox) stop() {
	b.closing.Do(func() {
		if b.conn.Conn == nil {
			b.process.Stop(0)
			return
		}
		method, wait, grace := "session.end", time.Second, time.Duration(0)
		if b.options.Profile != "" {
			// Cookies reach the disk only in an orderly exit, which also ends the session.
			method, wait, grace = "browser.close", 5*time.Second, 15*time.Second
		}
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		_ = b.conn.call(ctx, method, object{}, nil)
		_ = b.conn.Close()
		b.process.Stop(grace)
	})
}

func (b *firefox) crashed() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.byContext {
		t.end(browser.ErrCrashed)
	}
}

func (b *firefox) owner(id string) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.byContext[id]
}

func (b *firefox) own(id string, t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.byContext[id] = t
}

func (b *firefox) route(m *engine.Event) {
	var e event
	// What does not fit stays zero.
	_ = json.Unmarshal(m.Params, &e)
	t := b.owner(cmp.Or(e.Context, e.Source.Context))
	switch {
	case m.Method == "browsingContext.contextCreated":
		b.created(e)
	case m.Method == "network.authRequired":
		b.answerChallenge(t, e)
	case t != nil:
		t.handle(m.Method, e)
	}
	if m.Method == "network.beforeRequestSent" && e.IsBlocked {
		go b.paused(t, e)
	}
}

// created takes up a frame or a popup of one of our tabs.
func (b *firefox) created(e event) {
	if parent := b.owner(e.Parent); parent != nil {
		b.own(e.Context, parent)
		return
	}
	b.active.Store(nil)
	if opener := b.owner(e.OriginalOpener); opener != nil {
		opener.openedPopup(e.Context)
	} else if b.options.Report != nil && e.Parent == "" {
		b.joinWatched(e.Context)
	}
}

// openTab opens a window, since a tab behind another draws nothing. The first takes the home tab's window.
func (b *firefox) openTab(ctx context.Context, user string) (string, error) {
	params := object{"type": "window", "userContext": user}
	if !b.homeCovered.Swap(true) {
		params["type"], params["referenceContext"] = "tab", b.home
	}
	var created struct{ Context string }
	err := b.conn.call(ctx, "browsingContext.create", params, &created)
	return created.Context, err
}
