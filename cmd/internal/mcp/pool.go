package mcp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"jev/agent"
	"jev/internal/fault"
)

const maxSessions = 32

// tab is a named session.
type tab struct {
	*agent.Session
	// turn is held by the call that uses the session. It guards the fields below.
	turn   chan struct{}
	closed bool
	// stopped is the goal that waits for approval, and pending is what it waits at.
	stopped string
	pending *agent.Pending
	// recording is what record_start was given.
	recording arguments
}

func (t *tab) release() { <-t.turn }

func (t *tab) close() {
	t.turn <- struct{}{}
	defer t.release()
	if !t.closed {
		t.closed = true
		_ = t.Close()
	}
}

// pool is one browser, started by the first call that needs it, and its sessions.
type pool struct {
	options      agent.Options
	spareProfile bool

	mu      sync.Mutex
	browser *agent.Browser
	tabs    map[string]*tab
	// onSpare is set while the browser runs without its profile.
	onSpare bool
}

// take waits for the session's turn, and opens the session if need be. The caller releases it.
func (p *pool) take(ctx context.Context, name string) (*tab, error) {
	for {
		t, err := p.open(ctx, name)
		if err != nil {
			return nil, err
		}
		select {
		case t.turn <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if !t.closed {
			return t, nil
		}
		t.release()
	}
}

func (p *pool) open(ctx context.Context, name string) (*tab, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.tabs[name]; t != nil {
		return t, nil
	}
	if len(p.tabs) == maxSessions {
		return nil, fault.New(fault.LimitReached, "%d sessions are open", maxSessions).WithHint("close one with browser_close")
	}
	if p.browser == nil {
		if err := p.launch(ctx); err != nil {
			return nil, err
		}
	}
	session, err := p.browser.OpenShared(ctx)
	if err != nil {
		if len(p.tabs) == 0 {
			_ = p.browser.Close()
			p.browser = nil
		}
		return nil, err
	}
	p.tabs[name] = &tab{Session: session, turn: make(chan struct{}, 1)}
	return p.tabs[name], nil
}

func (p *pool) launch(ctx context.Context) (err error) {
	p.tabs = map[string]*tab{}
	p.browser, err = agent.Launch(ctx, p.options)
	if p.onSpare = p.spareProfile && fault.Is(err, fault.BrowserUnavailable); p.onSpare {
		options := p.options
		options.Profile = ""
		p.browser, err = agent.Launch(ctx, options)
	}
	return err
}

func (p *pool) isOnSpare() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.onSpare
}

func (p *pool) names() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.tabs))
}

// address is "" for a session that is closed, and "(busy)" for one in the middle of a call.
func (p *pool) address(name string) string {
	p.mu.Lock()
	t := p.tabs[name]
	p.mu.Unlock()
	if t == nil {
		return ""
	}
	select {
	case t.turn <- struct{}{}:
		defer t.release()
		return t.URL()
	default:
		return "(busy)"
	}
}

// close reports whether the session was open.
func (p *pool) close(name string) bool {
	p.mu.Lock()
	t := p.tabs[name]
	delete(p.tabs, name)
	p.mu.Unlock()
	if t != nil {
		t.close()
	}
	return t != nil
}

func (p *pool) shutDown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.tabs {
		t.close()
	}
	if p.browser != nil {
		_ = p.browser.Close()
	}
	p.browser, p.tabs = nil, nil
}

// forget shuts down the browser of a session that has lost it, unless that is done already.
func (p *pool) forget(lost *tab) {
	p.mu.Lock()
	current := slices.Contains(slices.Collect(maps.Values(p.tabs)), lost)
	p.mu.Unlock()
	if current {
		p.shutDown()
	}
}
