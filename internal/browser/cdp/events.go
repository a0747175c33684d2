package cdp

import (
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// handle turns an event of the tab, or of one of its frames, into its state.
func (t *tab) handle(event *engine.Event) {
	if t.browser.options.Report != nil {
		t.report(event)
	}
	switch domain, _, _ := strings.Cut(event.Method, "."); domain {
	case "Page":
		t.handlePage(event)
	case "Network":
		t.handleNetwork(event)
	case "Runtime":
		t.handleRuntime(event)
		if g := t.group.Load(); g != nil {
			g.noteRuntime(event)
		}
	case "Fetch":
		t.handleFetch(event)
	case "Input":
		t.mu.Lock()
		t.dragData = decode[proto.InputDragIntercepted](event).Data
		t.mu.Unlock()
	case "Tracing":
		t.profileEnded(event)
	case "Inspector":
		if event.Method == "Inspector.targetCrashed" && event.SessionID == t.session {
			t.end(browser.ErrCrashed)
		}
	}
}

// pageEvent has the fields that we read of all Page events.
type pageEvent struct {
	FrameID, URL, Type, Reason, Disposition, NavigationType string
	Message, DefaultPrompt                                  string
	BackendNodeID                                           proto.DOMBackendNodeID
	Frame                                                   struct{ ID, URL, URLFragment, UnreachableURL string }
}

func (t *tab) handlePage(event *engine.Event) {
	page := decode[pageEvent](event)
	switch event.Method {
	case "Page.javascriptDialogOpening":
		t.dialogOpened(page)
	case "Page.javascriptDialogClosed":
		t.tracker.Update(func(state *browser.State) { state.Dialog = nil })
	case "Page.windowOpen":
		t.mu.Lock()
		t.popupURL = page.URL
		t.mu.Unlock()
		t.tracker.Update(func(state *browser.State) { state.Popups++ })
	case "Page.fileChooserOpened":
		t.mu.Lock()
		t.chooser = &chooser{event.SessionID, page.BackendNodeID}
		t.mu.Unlock()
		t.tracker.Update(func(*browser.State) {})
	case "Page.domContentEventFired":
		t.tracker.Update(func(state *browser.State) {
			if state.Stage == browser.Committed && event.SessionID == t.session {
				state.Stage = browser.Parsed
			}
		})
	default:
		if page.FrameID == t.id || page.Frame.ID == t.id {
			t.topFrameMoved(event.Method, page)
		} else {
			t.childFrameMoved(event.Method, page)
		}
	}
}

func (t *tab) dialogOpened(page pageEvent) {
	if page.Type == "confirm" || page.Type == "prompt" {
		dialog := &browser.Dialog{Kind: page.Type, Message: page.Message, Default: page.DefaultPrompt, URL: page.URL}
		t.tracker.Update(func(state *browser.State) { state.Dialog = dialog })
		return
	}
	if page.Type == "alert" {
		t.tracker.Alert(page.Message)
	}
	t.browser.post(t.session, proto.PageHandleJavaScriptDialog{Accept: true})
}

// asksForDocument is true of the renderer's word, which comes before the reply
// to the input that caused it, and of the browser's, which covers our own commands.
func asksForDocument(method string, page pageEvent) bool {
	return method == "Page.frameRequestedNavigation" && page.Disposition == "currentTab" && isWeb(page.URL) ||
		method == "Page.frameStartedNavigating" && !strings.Contains(strings.ToLower(page.NavigationType), "samedocument")
}

func (t *tab) topFrameMoved(method string, page pageEvent) {
	switch {
	case asksForDocument(method, page):
		t.tracker.Update(func(state *browser.State) {
			state.Stage, state.Destination, state.Failure, state.Intercepted = browser.Navigating, page.URL, "", false
			state.Challenged = false
			state.Navigations++
		})
	case method == "Page.frameNavigated":
		url, stage := page.Frame.URL+page.Frame.URLFragment, browser.Committed
		if page.Frame.UnreachableURL != "" {
			url = page.Frame.UnreachableURL
		}
		if page.Type == "BackForwardCacheRestore" {
			stage = browser.Loaded
		}
		t.mu.Lock()
		posted := t.documentPosts && stage == browser.Committed
		t.mu.Unlock()
		t.tracker.Update(func(state *browser.State) { state.Posted = posted })
		t.tracker.Commit(url, stage)
	case method == "Page.navigatedWithinDocument":
		t.tracker.Update(func(state *browser.State) {
			if state.URL = page.URL; state.Stage == browser.Navigating && state.Destination == page.URL {
				state.Stage = browser.Loaded
			}
		})
	case method == "Page.frameStoppedLoading":
		t.tracker.Update(func(state *browser.State) { state.Stage = browser.Loaded })
	}
}

func (t *tab) childFrameMoved(method string, page pageEvent) {
	switch {
	case asksForDocument(method, page):
		t.tracker.Begin(page.FrameID, browser.Request{Started: time.Now(), Renders: true})
	case method == "Page.frameStoppedLoading", method == "Page.navigatedWithinDocument", method == "Page.frameDetached" && page.Reason != "swap":
		t.tracker.End(page.FrameID)
	}
}

func isWeb(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}
