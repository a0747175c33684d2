package bidi

import (
	"cmp"
	"slices"
	"strings"

	"jev/internal/browser"
)

const (
	maxJournal = 500
	// maxLogged is far more than is ever shown, so that no secret is cut in half before it is scrubbed.
	maxLogged = 20 << 10
)

// requestKinds has the seam's name for each of Fetch's destinations and initiators that it spells otherwise.
var requestKinds = map[string]string{"style": "stylesheet", "iframe": "document", "xmlhttprequest": "xhr", "beacon": "ping"}

type exchange struct {
	id string
	browser.Exchange
}

func clipLogged(text string) string { return strings.Clone(text[:min(len(text), maxLogged)]) }

func (g *group) noteLog(e event) {
	line := browser.LogLine{Level: strings.Replace(e.Level, "warn", "warning", 1), Text: clipLogged(e.Text)}
	if e.Method == "log" {
		line.Level = "log"
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.console = keepLatest(g.console, line, maxJournal)
}

func (g *group) noteNetwork(name string, e event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	request := e.Request
	if name == "beforeRequestSent" && strings.HasPrefix(request.URL, "http") {
		kind := cmp.Or(request.Destination, request.InitiatorType, "other")
		asked := browser.Exchange{Method: request.Method, URL: clipLogged(request.URL), Kind: cmp.Or(requestKinds[kind], kind)}
		g.exchanges = keepLatest(g.exchanges, exchange{request.Request, asked}, maxJournal)
		return
	}
	// Each hop of a redirect has the same id.
	for i, known := range slices.Backward(g.exchanges) {
		if known.id == request.Request {
			g.exchanges[i].Status, g.exchanges[i].Failure = cmp.Or(e.Response.Status, known.Status), e.ErrorText
			return
		}
	}
}

func (g *group) Console() []browser.LogLine {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.console)
}

func (g *group) Exchanges() (list []browser.Exchange) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, known := range g.exchanges {
		list = append(list, known.Exchange)
	}
	return list
}
