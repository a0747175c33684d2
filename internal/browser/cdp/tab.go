package cdp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

// tab implements browser.Tab. Its id is also that of its top frame.
type tab struct {
	browser *chromium
	group   atomic.Pointer[group]
	id      string
	session string
	tracker *browser.Tracker
	// borrowed is set for a tab that the user handed over.
	borrowed bool
	// profile is the stream of a trace that has ended.
	profile atomic.Pointer[proto.IOStreamHandle]

	mu     sync.Mutex
	worlds map[worldKey]world
	// documentRequest is the request for the top document that is on its way.
	documentRequest string
	documentPosts   bool
	// popupURL is where the last popup that the page asked for will go.
	popupURL string
	chooser  *chooser
	dragData *proto.InputDragData
}

func newTab(b *chromium, info targetInfo, session string, opener *tab) *tab {
	state := browser.State{URL: info.URL, Stage: browser.Loaded}
	if opener != nil {
		opener.mu.Lock()
		state.Opener, state.Destination = opener.id, opener.popupURL
		opener.mu.Unlock()
		if isWeb(state.Destination) && !isWeb(info.URL) {
			state.Stage, state.Navigations = browser.Navigating, 1
		}
	}
	return &tab{browser: b, id: info.TargetID, session: session, tracker: browser.NewTracker(state), worlds: map[worldKey]world{}}
}

// joinOpener adds a popup to its opener's group, and wakes whoever waits there for it.
func (t *tab) joinOpener(opener *tab) {
	if g := opener.group.Load(); g != nil {
		_ = g.add(t)
	}
	opener.tracker.Update(func(*browser.State) {})
	if t.browser.process == nil {
		t.catchUp()
	}
}

// setUp prepares the tab's own session or a frame's, and lets it run.
func (t *tab) setUp(session string) error {
	t.equip(session)
	options := t.browser.options
	requests := []proto.Request{
		proto.PageEnable{},
		proto.RuntimeEnable{},
		watchNetwork(),
		proto.PageAddScriptToEvaluateOnNewDocument{Source: options.Scripts.Main, RunImmediately: t.browser.process == nil},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: options.Scripts.Isolated, WorldName: worldName},
		// Chromium holds a new worker for the debugger even when the filter leaves workers out.
		proto.TargetSetAutoAttach{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
			Filter: proto.TargetTargetFilter{{Type: "iframe"}, {Type: "worker"}, {Type: "service_worker"}, {Type: "worklet"}},
		},
	}
	requests = append(requests, t.preloads()...)
	if options.Report != nil {
		requests = append(requests, reportBinding)
	}
	if session == t.session {
		// A background tab gets no animation frames and takes 5 s over a mouse move without this.
		requests = append(requests, proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	return t.browser.conn.pipeline(ctx, session, append(requests, proto.RuntimeRunIfWaitingForDebugger{})...)
}

func (t *tab) ID() string                { return t.id }
func (t *tab) Tracker() *browser.Tracker { return t.tracker }
func (t *tab) Top() browser.Frame        { return frame{t, t.id} }

func (t *tab) end(cause error) { t.tracker.Finish(cause) }

func (t *tab) call(ctx context.Context, session string, request proto.Request, result any) error {
	return t.tracker.Race(ctx, func(ctx context.Context) error { return t.browser.conn.call(ctx, session, request, result) })
}

func (t *tab) pipeline(ctx context.Context, requests ...proto.Request) error {
	return t.tracker.Race(ctx, func(ctx context.Context) error { return t.browser.conn.pipeline(ctx, t.session, requests...) })
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	return t.call(ctx, t.session, proto.PageNavigate{URL: url}, nil)
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	if delta == 0 {
		return t.call(ctx, t.session, proto.PageReload{}, nil)
	}
	var history proto.PageGetNavigationHistoryResult
	if err := t.call(ctx, t.session, proto.PageGetNavigationHistory{}, &history); err != nil {
		return err
	}
	to := history.CurrentIndex + delta
	if to < 0 || to >= len(history.Entries) || !isWeb(history.Entries[to].URL) {
		return browser.ErrNoHistory
	}
	return t.call(ctx, t.session, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[to].ID}, nil)
}

func (t *tab) Answer(ctx context.Context, accept bool, text string) error {
	return t.tracker.Answering(func() error {
		return t.browser.conn.call(ctx, t.session, proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}, nil)
	})
}

func (t *tab) Screenshot(ctx context.Context, shot browser.Shot) ([]byte, error) {
	request := proto.PageCaptureScreenshot{Format: "jpeg", OptimizeForSpeed: true, CaptureBeyondViewport: shot.Full}
	if shot.PNG {
		request.Format = "png"
	}
	if box := shot.Clip; box != nil {
		request.Clip = &proto.PageViewport{X: box.X, Y: box.Y, Width: box.Width, Height: box.Height, Scale: 1}
	}
	// A tab behind another in a real window is drawn only while it is being cast (Chromium 156).
	if t.browser.process == nil || t.browser.options.Headed {
		t.browser.post(t.session, proto.PageStartScreencast{MaxWidth: new(16), MaxHeight: new(16)})
		defer t.browser.post(t.session, proto.PageStopScreencast{})
	}
	var picture proto.PageCaptureScreenshotResult
	err := t.call(ctx, t.session, request, &picture)
	return picture.Data, err
}

func (t *tab) Interrupt(ctx context.Context) error {
	if t.tracker.State().Stage == browser.Navigating {
		return t.call(ctx, t.session, proto.PageStopLoading{}, nil)
	}
	return t.call(ctx, t.session, proto.RuntimeTerminateExecution{}, nil)
}

func (t *tab) Close(ctx context.Context) error {
	err := t.browser.conn.call(ctx, "", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.id)}, nil)
	t.end(browser.ErrClosed)
	return err
}
