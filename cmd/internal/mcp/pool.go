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

// pool is the named sessions of one browser, which the first call that needs it starts.
type pool struct {
	// spare, if set, stands in for usual while another process has its profile.
	usual, spare *agent.Pool

	mu      sync.Mutex
	tabs    map[string]*tab
	onSpare bool
}

func newPool(options agent.Options, spareProfile bool) *pool {
	p := &pool{usual: agent.NewPool(options), tabs: map[string]*tab{}}
	if spareProfile {
		options.Profile = ""
		p.spare = agent.NewPool(options)
	}
	return p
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
	session, err := p.openSession(ctx)
	if err != nil {
		return nil, err
	}
	p.tabs[name] = &tab{Session: session, turn: make(chan struct{}, 1)}
	return p.tabs[name], nil
}

func (p *pool) openSession(ctx context.Context) (session *agent.Session, err error) {
	if !p.onSpare {
		session, err = p.usual.OpenShared(ctx)
		if p.spare == nil || len(p.tabs) > 0 || !fault.Is(err, fault.BrowserUnavailable) {
			return session, err
		}
	}
	session, err = p.spare.OpenShared(ctx)
	p.onSpare = p.onSpare || err == nil
	return session, err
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
	clear(p.tabs)
	_ = p.usual.Close()
	if p.spare != nil {
		_ = p.spare.Close()
	}
	p.onSpare = false
}

// forgetDead drops the sessions whose browser is gone, so that their names open new ones.
func (p *pool) forgetDead() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, t := range p.tabs {
		if !t.Alive() {
			t.close()
			delete(p.tabs, name)
		}
	}
}
