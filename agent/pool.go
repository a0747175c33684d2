package agent

import (
	"context"
	"errors"
	"sync"
)

// Pool keeps one browser for many sessions. It starts the browser when a session first needs it,
// and starts another if that one has died. It is safe for concurrent use.
type Pool struct {
	options Options

	mu      sync.Mutex
	browser *Browser
}

// NewPool starts nothing yet.
func NewPool(options Options) *Pool { return &Pool{options: options} }

// Open starts a session with cookies and storage of its own.
func (p *Pool) Open(ctx context.Context) (*Session, error) { return p.open(ctx, (*Browser).Open) }

// OpenShared starts a session that has its own tabs, and shares the profile's sign-ins.
func (p *Pool) OpenShared(ctx context.Context) (*Session, error) {
	return p.open(ctx, (*Browser).OpenShared)
}

func (p *Pool) open(ctx context.Context, open func(*Browser, context.Context) (*Session, error)) (*Session, error) {
	for {
		browser, fresh, err := p.current(ctx)
		if err != nil {
			return nil, err
		}
		session, err := open(browser, ctx)
		// Other sessions are using a browser that is alive, whatever went wrong with this one.
		if err == nil || ctx.Err() != nil || browser.alive() {
			return session, err
		}
		p.discard(browser)
		if fresh {
			return nil, err
		}
	}
}

// current also reports whether it had to start the browser.
func (p *Pool) current(ctx context.Context) (browser *Browser, fresh bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser != nil {
		return p.browser, false, nil
	}
	// The browser outlives the call that happens to start it.
	p.browser, err = Launch(context.WithoutCancel(ctx), p.options)
	if err == nil && p.options.capture == nil {
		p.options.capture = p.browser.ownCapture.Swap(nil)
	}
	if err == nil && p.options.Lent() {
		// From now on only that browser will do.
		p.options.CDPURL = p.browser.options.CDPURL
	}
	return p.browser, true, err
}

func (p *Pool) discard(dead *Browser) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == dead {
		_ = dead.Close() // It is already broken.
		p.browser = nil
	}
}

// Close ends the browser. A later session starts another.
func (p *Pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	browser, capture := p.browser, p.options.capture
	p.browser, p.options.capture = nil, nil
	if browser == nil {
		return capture.Finish()
	}
	return errors.Join(browser.Close(), capture.Finish())
}

// alive counts a slow browser as alive.
func (b *Browser) alive() bool {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_, err := b.Version(ctx)
	return err == nil || ctx.Err() != nil
}
