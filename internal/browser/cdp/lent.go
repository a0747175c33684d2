package cdp

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/fault"
)

// Announce implements browser.Lender.
func (g *group) Announce(text string) {
	if g.browser.options.Lent {
		g.browser.post("", command{"Jev.did", map[string]any{"text": text}})
	}
}

// AwaitTurn implements browser.Lender.
func (g *group) AwaitTurn(ctx context.Context) error {
	resumed := g.browser.resumed.Load()
	if resumed == nil {
		return nil
	}
	select {
	case <-*resumed:
		return nil
	case <-ctx.Done():
		return fault.New(fault.Timeout, "the lent tab is paused").WithHint("press Go on in jev's extension")
	}
}

// setPaused is called only by the goroutine that reads events.
func (b *chromium) setPaused(paused bool) {
	var next *chan struct{}
	if paused {
		next = new(make(chan struct{}))
	}
	if earlier := b.resumed.Swap(next); earlier != nil {
		close(*earlier)
	}
}

// catchUp reads where a popup has got to. In a browser that we did not start, it does not wait for us.
func (t *tab) catchUp() {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var reply struct{ Result struct{ Value [2]string } }
	ask := proto.RuntimeEvaluate{Expression: "[location.href, document.readyState]", ReturnByValue: true}
	if t.call(ctx, t.session, ask, &reply) != nil {
		return
	}
	address, readiness := reply.Result.Value[0], reply.Result.Value[1]
	t.tracker.Update(func(state *browser.State) {
		if !isWeb(address) || isWeb(state.URL) {
			return
		}
		state.URL = address
		if state.Stage == browser.Navigating {
			stages := map[string]browser.Stage{"loading": browser.Committed, "interactive": browser.Parsed, "complete": browser.Loaded}
			state.Stage = stages[readiness]
		}
	})
}
