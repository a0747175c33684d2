package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// worker is a session that only tells of requests.
type worker struct {
	tab *tab
	// isService is set for a service worker, whose requests do not pass through its page's interception.
	isService bool
}

func (w worker) setUp(session string) {
	requests := []proto.Request{watchNetwork()}
	if w.isService {
		// The page tells of what it asked the service worker for, so that is not watched again. All is
		// paused, since in a profile that was kept this may be the first to meet the proxy's challenge.
		requests = []proto.Request{proto.FetchEnable{HandleAuthRequests: true}}
	}
	_ = w.tab.browser.conn.pipeline(context.Background(), session, append(requests, proto.RuntimeRunIfWaitingForDebugger{})...)
}
