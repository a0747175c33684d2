package bidi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

type request struct {
	Request, URL, Method, Destination, InitiatorType string
	BodySize                                         int
	Headers                                          headers
}

type headers []struct {
	Name  string
	Value remoteValue
}

func (h headers) get(name string) string {
	var values []string
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			values = append(values, header.Value.text())
		}
	}
	return strings.Join(values, ", ")
}

// kept returns headers as an Exchange has them.
func (t *tab) kept(h headers) map[string]string {
	if !t.browser.options.KeepHeaders {
		return nil
	}
	byName := map[string]string{}
	for _, header := range h {
		byName[header.Name] = h.get(header.Name)
	}
	return byName
}

// requestTypes has DevTools' name for each of Fetch's destinations and initiators that it spells otherwise.
var requestTypes = map[string]string{
	"style": "stylesheet", "iframe": "document", "frame": "document", "xmlhttprequest": "xhr", "beacon": "ping",
}

func (e event) requestType() string {
	if e.Navigation != "" {
		return "document"
	}
	if e.Request.InitiatorType == "" && e.Request.Destination == "" && e.Request.Method == http.MethodPost {
		// A beacon has neither (Firefox 153).
		return "ping"
	}
	name := cmp.Or(e.Request.Destination, e.Request.InitiatorType, "other")
	return cmp.Or(requestTypes[name], name)
}

func (e event) requestKind() browser.Kind {
	switch name := e.requestType(); {
	case e.Request.Method == http.MethodOptions:
		return browser.Other
	case name == "document":
		return browser.Document
	case name == "ping":
		return browser.Beacon
	case name == "fetch", name == "xhr":
		return browser.Fetch
	}
	return browser.Other
}

func (t *tab) handleNetwork(name string, e event) {
	t.noteExchange(name, e)
	if e.Navigation == "" {
		t.resourceMoved(name, e)
	} else {
		t.documentMoved(name, e)
	}
}

func (t *tab) noteExchange(name string, e event) {
	id, answer := e.Request.Request, e.Response
	switch {
	case !strings.HasPrefix(e.Request.URL, "http"):
	case name == "beforeRequestSent":
		t.tracker.Asked(browser.Exchange{
			ID: id, Method: e.Request.Method, URL: e.Request.URL, Header: t.kept(e.Request.Headers),
			Kind: e.requestKind(), Type: e.requestType(), Top: e.Navigation != "" && e.Context == t.id,
		})
	case name == "responseStarted":
		mediaType, _, _ := strings.Cut(answer.MimeType, ";")
		t.tracker.Answered(id, answer.Status, mediaType, answer.Headers.get("Jev-Egress") != "")
		t.tracker.AnsweredWith(id, t.kept(answer.Headers))
		if e.requestKind() == browser.Beacon {
			t.tracker.Ended(id, "")
		}
	case name == "responseCompleted" && answer.Status/100 == 3 && answer.Headers.get("Location") != "":
		// The next hop ends this one, and may have been told of already.
	default:
		t.tracker.Ended(id, e.ErrorText)
	}
}

func (t *tab) resourceMoved(name string, e event) {
	switch request := e.Request; {
	case name == "beforeRequestSent":
		t.tracker.Begin(request.Request, browser.Request{
			Started: time.Now(),
			Renders: request.Destination == "script" || request.Destination == "style",
			Writes:  request.Method != http.MethodGet,
		})
	case name != "responseStarted" || e.requestKind() == browser.Beacon:
		t.tracker.End(request.Request)
	}
}

// documentMoved follows the request of a navigation. One that brings no document ends with no event of its own.
func (t *tab) documentMoved(name string, e event) {
	answer := e.Response
	empty := answer.Status == http.StatusNoContent || answer.Status == http.StatusResetContent
	switch {
	case e.Context != t.id:
		if empty || name == "fetchError" {
			t.tracker.End(e.Context)
		}
	case e.Navigation != t.navigation:
	case name == "beforeRequestSent":
		t.posts = e.Request.Method == http.MethodPost
		t.tracker.Update(func(state *browser.State) { state.Destination = e.Request.URL })
	case e.ErrorText == "NS_BINDING_ABORTED":
		t.group.DocumentDropped()
		t.advance(browser.Navigating, browser.Loaded)
	case empty, e.ErrorText == "NS_ERROR_ABORT":
		t.advance(browser.Navigating, browser.Loaded)
	case name == "responseStarted":
		t.tracker.Update(func(state *browser.State) {
			state.Intercepted = answer.Headers.get("Jev-Egress") != ""
			state.Challenged = engine.AsksForPassword(answer.Status, answer.Headers.get("WWW-Authenticate"))
		})
	case name == "fetchError":
		t.tracker.Update(func(state *browser.State) {
			state.URL, state.Failure, state.Stage = state.Destination, e.ErrorText, browser.Loaded
			state.Posted = t.posts
		})
	}
}
