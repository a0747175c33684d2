package cdp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	rod "github.com/go-rod/rod/lib/cdp"

	"jev/internal/browser"
)

const (
	maxJournal = 500
	// maxLogged is far more than is ever shown, so that no secret is cut in half before it is scrubbed.
	maxLogged = 20 << 10
)

type exchange struct {
	id string
	browser.Exchange
}

func keepLatest[T any](list []T, item T) []T {
	return append(list[max(0, len(list)-maxJournal+1):], item)
}

func clipLogged(text string) string { return strings.Clone(text[:min(len(text), maxLogged)]) }

// remoteObject is a value as the console shows it.
type remoteObject struct {
	Type, Subtype, Description string
	Value                      json.RawMessage
	Preview                    struct {
		Properties []struct{ Name, Value string }
	}
}

func (o remoteObject) String() string {
	var text string
	if o.Type == "string" && json.Unmarshal(o.Value, &text) == nil {
		return text
	}
	if o.Subtype == "error" || len(o.Preview.Properties) == 0 {
		return cmp.Or(o.Description, string(o.Value), o.Type)
	}
	var parts []string
	for _, property := range o.Preview.Properties {
		parts = append(parts, property.Name+": "+property.Value)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// noteRuntime takes the Runtime events that are not about contexts.
func (g *group) noteRuntime(event *rod.Event) {
	var line browser.LogLine
	switch event.Method {
	case "Runtime.consoleAPICalled":
		called := decode[struct {
			Type string
			Args []remoteObject
		}](event)
		var parts []string
		for _, arg := range called.Args {
			parts = append(parts, arg.String())
		}
		line = browser.LogLine{Level: called.Type, Text: strings.Join(parts, " ")}
	case "Runtime.exceptionThrown":
		thrown := decode[struct {
			ExceptionDetails struct {
				Text      string
				Exception remoteObject
			}
		}](event).ExceptionDetails
		line = browser.LogLine{Level: "error", Text: thrown.Text + " " + thrown.Exception.String()}
	case "Runtime.bindingCalled":
		if called := decode[struct{ Name, Payload string }](event); called.Name == downloadBinding {
			g.expectDownload(map[string]time.Duration{"asked": linkWait}[called.Payload])
		}
		return
	default:
		return
	}
	line.Text = clipLogged(line.Text)
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	g.extras.console = keepLatest(g.extras.console, line)
}

func (g *group) noteNetwork(method string, network networkEvent, isTop bool) {
	if g.journalExchange(method, network) {
		g.expectDownload(handoverWait)
	}
	if isTop && network.Type == "Document" {
		g.noteOrigin(network.Request.URL)
	}
}

// journalExchange reports whether a document was answered and then dropped, as one that turns into a download is.
func (g *group) journalExchange(method string, network networkEvent) (dropped bool) {
	x := &g.extras
	x.mu.Lock()
	defer x.mu.Unlock()
	known := &exchange{}
	for i := len(x.exchanges) - 1; i >= 0 && known.id == ""; i-- {
		if x.exchanges[i].id == network.RequestID {
			known = &x.exchanges[i]
		}
	}
	switch method {
	case "Network.requestWillBeSent":
		if known.Status = network.RedirectResponse.Status; isWeb(network.Request.URL) {
			x.exchanges = keepLatest(x.exchanges, exchange{network.RequestID, browser.Exchange{
				Method: network.Request.Method, URL: clipLogged(network.Request.URL), Kind: strings.ToLower(network.Type),
			}})
		}
	case "Network.responseReceived":
		known.Status = network.Response.Status
	case "Network.loadingFailed":
		known.Failure = network.ErrorText
		return known.Kind == "document" && known.Status == 200 && network.Canceled
	}
	return false
}

func (g *group) Console() []browser.LogLine {
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	return slices.Clone(g.extras.console)
}

func (g *group) Exchanges() []browser.Exchange {
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	list := make([]browser.Exchange, len(g.extras.exchanges))
	for i, x := range g.extras.exchanges {
		list[i] = x.Exchange
	}
	return list
}
