package cdp

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// chromium routes each target's events to the tab that owns it.
type chromium struct {
	conn    conn
	options browser.Options
	// process is nil for an attached browser.
	process *browser.Process
	// started waits for the browser's first reply.
	started func() error
	closing sync.Once
	// resumed is set while a lent tab is paused, and closed when that ends.
	resumed atomic.Pointer[chan struct{}]

	mu sync.Mutex
	// bySession has a tab under its own session and those of its out-of-process frames.
	bySession map[string]*tab
	byTarget  map[string]*tab
	// workers has the tab that each worker's session was attached from.
	workers map[string]worker
	// downloads has the owner of each that is running.
	downloads map[string]*group
}

type targetInfo struct {
	TargetID, Type, URL, Title, OpenerID, Subtype string
}

type attachedEvent struct {
	SessionID  string
	TargetInfo targetInfo
}

func newBrowser(wire engine.Transport, options browser.Options, process *browser.Process) *chromium {
	b := &chromium{options: options, process: process, bySession: map[string]*tab{}, byTarget: map[string]*tab{}}
	b.started, b.downloads = func() error { return nil }, map[string]*group{}
	b.workers = map[string]worker{}
	b.conn = conn{engine.NewConn(wire, explain)}
	go func() {
		cause := b.conn.Serve(b.route)
		b.setPaused(false)
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, t := range b.byTarget {
			t.end(cause)
		}
	}()
	return b
}

func (b *chromium) Version(ctx context.Context) (string, error) {
	if err := b.started(); err != nil {
		return "", err
	}
	var version proto.BrowserGetVersionResult
	err := b.conn.call(ctx, "", proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

func (b *chromium) Close() error {
	b.closing.Do(func() {
		var grace time.Duration
		if b.process != nil && b.options.Profile != "" {
			// Cookies reach the disk only in an orderly exit.
			grace = 5 * time.Second
			b.keepSessionCookies(grace)
			b.post("", proto.BrowserClose{})
		}
		if b.process != nil {
			b.process.Stop(grace)
		}
		_ = b.conn.Close()
	})
	return nil
}

// post sends a request whose reply nobody needs. It is safe in an event handler.
func (b *chromium) post(session string, request proto.Request) {
	reply := b.conn.start(context.Background(), session, request)
	go func() { _ = reply(nil) }()
}

func (b *chromium) route(event *engine.Event) {
	b.mu.Lock()
	owner := cmp.Or(b.bySession[event.SessionID], b.workers[event.SessionID].tab)
	b.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		b.attached(owner, decode[attachedEvent](event))
	case "Target.detachedFromTarget":
		b.detached(decode[attachedEvent](event).SessionID)
	case "Target.targetCreated":
		b.discovered(decode[attachedEvent](event).TargetInfo)
	case "Jev.paused":
		b.setPaused(decode[struct{ Paused bool }](event).Paused)
	case "Browser.downloadWillBegin":
		b.downloadBegan(event)
	case "Browser.downloadProgress":
		b.downloadMoved(event)
	default:
		if owner != nil {
			owner.handle(event)
		}
	}
}

// attached takes up a new tab or out-of-process frame, which waits until it is set up.
func (b *chromium) attached(owner *tab, event attachedEvent) {
	info := event.TargetInfo
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case info.Type == "iframe" && owner != nil:
		b.bySession[event.SessionID] = owner
		go func() { _ = owner.setUp(event.SessionID) }()
	case strings.HasSuffix(info.Type, "worker") && owner != nil && owner.group.Load() != nil:
		w := worker{owner, info.Type == "service_worker"}
		b.workers[event.SessionID] = w
		go w.setUp(event.SessionID)
	case info.Type == "page" && info.Subtype == "" && b.byTarget[info.TargetID] == nil:
		opener := b.byTarget[info.OpenerID]
		t := newTab(b, info, event.SessionID, opener)
		b.bySession[event.SessionID], b.byTarget[info.TargetID] = t, t
		if opener != nil {
			go t.joinOpener(opener)
		} else if b.options.Report != nil {
			b.joinWatched(t)
		}
	default:
		b.post(event.SessionID, proto.RuntimeRunIfWaitingForDebugger{})
	}
}

func (b *chromium) detached(session string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.bySession[session]
	delete(b.bySession, session)
	delete(b.workers, session)
	switch {
	case t == nil:
	case t.session == session:
		delete(b.byTarget, t.id)
		maps.DeleteFunc(b.workers, func(_ string, w worker) bool { return w.tab == t })
		t.end(browser.ErrClosed)
	default:
		t.forgetWorlds(func(w world) bool { return w.session == session })
	}
}

// tabOf returns the tab of a target, attaching to it if the browser has not done so.
func (b *chromium) tabOf(ctx context.Context, target string) (*tab, error) {
	known := func() *tab {
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.byTarget[target]
	}
	if known() == nil {
		attach := proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(target), Flatten: true}
		if err := b.conn.call(ctx, "", attach, nil); err != nil {
			return nil, err
		}
	}
	if t := known(); t != nil {
		return t, nil
	}
	return nil, browser.ErrClosed
}
