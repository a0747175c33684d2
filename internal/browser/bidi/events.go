package bidi

import (
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// events are those that we subscribe to.
var events = []string{"browsingContext", "network", "log", "input.fileDialogOpened", "script.message"}

// event has the fields that we read of all events.
type event struct {
	Context, Parent, OriginalOpener, URL, Navigation string
	Type, Message, DefaultValue, ErrorText           string
	Channel, Level, Method, Text                     string
	SuggestedFilename, Filepath, Status              string
	UserText                                         string
	IsBlocked, Accepted                              bool
	Data                                             remoteValue
	Source                                           struct{ Context string }
	Element                                          struct{ SharedID string }
	Request                                          request
	Response                                         struct {
		Status   int
		MimeType string
		Headers  headers
	}
}

// handle turns an event of the tab, or of one of its frames, into its state.
func (t *tab) handle(method string, e event) {
	module, name, _ := strings.Cut(method, ".")
	if t.browser.options.Report != nil {
		t.report(name, e)
	}
	t.group.note(module, name, e)
	switch {
	case module == "network":
		t.handleNetwork(name, e)
	case name == "userPromptOpened":
		t.dialogOpened(e)
	case name == "userPromptClosed":
		t.tracker.Update(func(state *browser.State) { state.Dialog = nil })
	case name == "fileDialogOpened":
		t.chooser.Store(&chooser{e.Context, e.Element.SharedID})
		t.tracker.Update(func(*browser.State) {})
	case e.Channel == "herald":
		t.heralded(e.Source.Context, e.Data.text())
	case name == "contextDestroyed":
		t.destroyed(e.Context)
	case e.Context == t.id && strings.HasPrefix(e.URL, "about:tabcrashed"):
		t.discard()
	case e.Context == t.id:
		t.topFrameMoved(name, e)
	default:
		t.childFrameMoved(name, e)
	}
}

// note takes what the seam's optional interfaces need from an event.
func (g *group) note(module, name string, e event) {
	switch {
	case module == "log" && e.Method == "log":
		g.Log("log", e.Text)
	case module == "log":
		g.Log(strings.Replace(e.Level, "warn", "warning", 1), e.Text)
	case e.Channel == engine.DownloadBinding:
		g.LinkFollowed(e.Data.text())
	case e.Channel == engine.CopyBinding:
		g.Copy(e.Data.text())
	case name == "downloadWillBegin":
		g.downloadBegan(e)
	case name == "downloadEnd":
		g.downloadEnded(e)
	}
}

// heralded takes a message from js/herald.js.
func (t *tab) heralded(frame, address string) {
	t.tracker.Update(func(state *browser.State) {
		if address == "" {
			state.Popups++
		} else if frame == t.id {
			state.URL = address
		}
	})
}

func (t *tab) destroyed(id string) {
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	for frame, owner := range b.byContext {
		if frame == id || owner == t && id == t.id {
			delete(b.byContext, frame)
		}
	}
	delete(t.frameURLs, id)
	if t.tracker.End(id); id == t.id {
		t.end(browser.ErrClosed)
	}
}

func (t *tab) dialogOpened(e event) {
	switch e.Type {
	case "alert":
		t.tracker.Alert(e.Message)
	case "confirm", "prompt":
		t.tracker.Update(func(state *browser.State) {
			state.Dialog = &browser.Dialog{Kind: e.Type, Message: e.Message, Default: e.DefaultValue, URL: t.frameURLs[e.Context]}
			if e.Context == t.id {
				state.Dialog.URL = state.URL
			}
		})
	}
}

func (t *tab) topFrameMoved(name string, e event) {
	switch name {
	case "navigationStarted":
		// Nothing promises that a navigation is told of before the download that it became.
		if e.Navigation != "" && e.Navigation == t.downloaded {
			return
		}
		t.navigation, t.posts = e.Navigation, false
		t.tracker.Update(func(state *browser.State) {
			state.Stage, state.Destination, state.Failure, state.Intercepted = browser.Navigating, e.URL, "", false
			state.Challenged = false
			state.Navigations++
		})
	case "navigationCommitted":
		t.tracker.Update(func(state *browser.State) { state.Posted = t.posts })
		t.group.Visited(e.URL)
		t.tracker.Commit(e.URL, browser.Committed)
	case "fragmentNavigated", "historyUpdated":
		t.tracker.Update(func(state *browser.State) { state.URL = e.URL })
	case "domContentLoaded":
		t.advance(browser.Committed, browser.Parsed)
	case "load":
		t.advance(browser.Committed, browser.Loaded)
		t.advance(browser.Parsed, browser.Loaded)
	case "downloadWillBegin":
		t.downloaded = e.Navigation
		if e.Navigation == t.navigation || e.URL == t.tracker.State().Destination {
			t.advance(browser.Navigating, browser.Loaded)
		}
	case "navigationFailed", "navigationAborted":
		if e.Navigation == t.navigation {
			t.advance(browser.Navigating, browser.Loaded)
		}
	}
}

// advance moves on from a stage. An old document's last events may come after the next one is asked for.
func (t *tab) advance(from, to browser.Stage) {
	t.tracker.Update(func(state *browser.State) {
		if state.Stage == from {
			state.Stage = to
		}
	})
}

func (t *tab) childFrameMoved(name string, e event) {
	switch name {
	case "navigationStarted":
		if strings.HasPrefix(e.URL, "http") {
			t.tracker.Begin(e.Context, browser.Request{Started: time.Now(), Renders: true})
		}
	case "navigationCommitted":
		t.frameURLs[e.Context] = e.URL
	case "load", "navigationFailed", "navigationAborted", "downloadWillBegin":
		t.tracker.End(e.Context)
	}
}
