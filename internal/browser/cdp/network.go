package cdp

import (
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// networkEvent has the fields that we read of all Network events.
type networkEvent struct {
	RequestID, LoaderID, FrameID, Type, ErrorText string
	Canceled                                      bool
	Request                                       struct{ URL, Method string }
	RedirectResponse, Response                    response
}

type response struct {
	Status   int
	MimeType string
	Headers  struct {
		Egress    string `json:"Jev-Egress"`
		Challenge string `json:"WWW-Authenticate"`
	}
}

// watchNetwork asks for no bodies, so that the browser need not keep any.
func watchNetwork() proto.Request {
	return command{"Network.enable", map[string]any{"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}}
}

func kindOf(resourceType, method string) browser.Kind {
	switch {
	case method == http.MethodOptions:
		return browser.Other
	case resourceType == "Document":
		return browser.Document
	case resourceType == "Fetch", resourceType == "XHR":
		return browser.Fetch
	case resourceType == "Ping":
		return browser.Beacon
	}
	return browser.Other
}

func (t *tab) handleNetwork(event *engine.Event) {
	switch event.Method {
	case "Network.requestWillBeSent":
		t.requestBegan(decode[networkEvent](event), t.keepHeaders(event))
	case "Network.responseReceived":
		t.keepHeaders(event)
		t.responseCame(decode[networkEvent](event))
	case "Network.loadingFinished", "Network.loadingFailed":
		t.requestEnded(decode[networkEvent](event))
	case "Network.webSocketFrameSent", "Network.webSocketFrameReceived":
		t.tracker.SocketMoved(event.Method == "Network.webSocketFrameSent")
	}
}

// keepHeaders notes those of an event's response, and returns those of its request.
func (t *tab) keepHeaders(event *engine.Event) map[string]string {
	if !t.browser.options.KeepHeaders {
		return nil
	}
	told := decode[struct {
		RequestID                           string
		Request, Response, RedirectResponse struct{ Headers map[string]string }
	}](event)
	for _, header := range []map[string]string{told.Response.Headers, told.RedirectResponse.Headers} {
		if header != nil {
			t.tracker.AnsweredWith(told.RequestID, header)
		}
	}
	return told.Request.Headers
}

func (t *tab) requestBegan(network networkEvent, header map[string]string) {
	request, isTop := network.Request, network.Type == "Document" && network.FrameID == t.id
	if redirect := network.RedirectResponse; redirect.Status != 0 {
		t.tracker.Answered(network.RequestID, redirect.Status, redirect.MimeType, false)
	}
	if isWeb(request.URL) {
		t.tracker.Asked(browser.Exchange{
			ID: network.RequestID, Method: request.Method, URL: request.URL, Header: header,
			Kind: kindOf(network.Type, request.Method), Type: strings.ToLower(network.Type), Top: isTop,
		})
	}
	switch {
	case network.LoaderID == "":
		// A worker's requests do not hold up the page.
	case network.Type != "Document":
		t.tracker.Begin(network.RequestID, browser.Request{
			Started: time.Now(),
			Renders: network.Type == "Script" || network.Type == "Stylesheet",
			Writes:  request.Method != http.MethodGet,
		})
	case isTop:
		t.mu.Lock()
		t.documentRequest, t.documentPosts = network.RequestID, request.Method == http.MethodPost
		t.mu.Unlock()
		if g := t.group.Load(); g != nil {
			g.Visited(request.URL)
		}
		t.tracker.Update(func(state *browser.State) { state.Destination = request.URL })
	}
}

func (t *tab) responseCame(network networkEvent) {
	answer := network.Response
	t.tracker.Answered(network.RequestID, answer.Status, answer.MimeType, answer.Headers.Egress != "")
	if network.Type == "Ping" {
		t.tracker.End(network.RequestID)
		t.tracker.Ended(network.RequestID, "")
	}
	if network.Type == "Document" && network.FrameID == t.id {
		// The site has answered, even if with an error page that the browser replaces by its own.
		t.mu.Lock()
		t.documentRequest = ""
		t.mu.Unlock()
		t.tracker.Update(func(state *browser.State) {
			state.Intercepted = answer.Headers.Egress != ""
			state.Challenged = engine.AsksForPassword(answer.Status, answer.Headers.Challenge)
		})
	}
}

func (t *tab) requestEnded(network networkEvent) {
	t.tracker.End(network.RequestID)
	ended := t.tracker.Ended(network.RequestID, network.ErrorText)
	if g := t.group.Load(); g != nil && network.Canceled && ended.Kind == browser.Document && ended.Status == http.StatusOK {
		g.DocumentDropped()
	}
	t.mu.Lock()
	isDocument := network.RequestID == t.documentRequest
	t.mu.Unlock()
	// The error page that follows a failure finishes loading under the same id.
	if isDocument && !network.Canceled && network.ErrorText != "" {
		t.tracker.Update(func(state *browser.State) { state.Failure = network.ErrorText })
	}
}
