package bidi

import (
	"context"
	"errors"
	"slices"
	"sync"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// group implements browser.Context.
type group struct {
	browser *firefox
	// user is the id of its user context.
	user string
	// isSpare is set when every request of its tab is answered with an empty page.
	isSpare bool

	engine.Journal
	engine.DownloadList
	engine.Clipboard
	rules  engine.Rules
	logins engine.Logins
	// Only the goroutine that reads events uses running.
	running []running

	mu   sync.Mutex
	tabs []*tab
}

func (b *firefox) newGroup(user string) *group {
	g := &group{browser: b, user: user}
	g.MaxBytes, g.Cancel = b.options.MaxDownload, func(string) {}
	return g
}

func (b *firefox) Context(ctx context.Context, isolated bool) (browser.Context, error) {
	if !isolated {
		return b.newGroup(defaultUser), nil
	}
	if err := b.started(ctx); err != nil {
		return nil, err
	}
	var created struct{ UserContext string }
	if err := b.conn.call(ctx, "browser.createUserContext", object{}, &created); err != nil {
		return nil, err
	}
	return b.newGroup(created.UserContext), b.sizeViewports(ctx, created.UserContext)
}

func (g *group) NewTab(ctx context.Context) (browser.Tab, error) {
	if err := g.browser.started(ctx); err != nil {
		return nil, err
	}
	id, err := g.browser.openTab(ctx, g.user)
	if err != nil {
		return nil, err
	}
	return g.add(id, browser.State{URL: "about:blank", Stage: browser.Loaded})
}

// add makes a top-level browsing context a tab of the group.
func (g *group) add(id string, state browser.State) (*tab, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tabs = slices.DeleteFunc(g.tabs, (*tab).ended); len(g.tabs) >= engine.MaxTabs {
		g.browser.conn.post("browsingContext.close", object{"context": id})
		return nil, errors.New("too many tabs are open")
	}
	t := &tab{browser: g.browser, group: g, id: id, tracker: browser.NewTracker(state), frameURLs: map[string]string{}}
	g.tabs = append(g.tabs, t)
	g.Follow(t.tracker)
	g.browser.own(id, t)
	return t, nil
}

func (g *group) Tabs() []browser.Tab {
	g.mu.Lock()
	defer g.mu.Unlock()
	var tabs []browser.Tab
	for _, t := range g.tabs {
		if !t.ended() {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

func (g *group) Close(ctx context.Context) error {
	var err error
	for _, t := range g.Tabs() {
		err = errors.Join(err, t.Close(ctx))
	}
	if g.user != defaultUser {
		err = errors.Join(err, g.browser.conn.call(ctx, "browser.removeUserContext", object{"userContext": g.user}, nil))
	}
	return err
}
