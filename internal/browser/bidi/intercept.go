package bidi

import (
	"context"
	"encoding/base64"
	"net/http"
	"time"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/origin"
)

const (
	// maxBodyKept bounds what Firefox keeps of a request for a rule to read. Of a longer body it gives nothing.
	maxBodyKept = 4 << 20
	bodyWait    = 2 * time.Second
)

// Intercept implements browser.Context. BiDi cannot pause by kind, or a popup's first request
// by its opener, so from the first rule on every request of the browser is paused.
func (g *group) Intercept(ctx context.Context, rule browser.Rule) (func(), error) {
	if rule.SetsHeaders {
		return func() {}, unsupported("keep a header to one origin")
	}
	remove, b := g.rules.Add(rule), g.browser
	if err := b.started(ctx); err != nil {
		return remove, err
	}
	b.pausing.Do(func() {
		// A Firefox that cannot collect bodies still shows the rest.
		b.conn.post("network.addDataCollector", object{"dataTypes": []string{"request"}, "maxEncodedDataSize": maxBodyKept})
		b.pauseFailure = b.conn.call(context.WithoutCancel(ctx), "network.addIntercept", object{"phases": []string{"beforeRequestSent"}}, nil)
	})
	return remove, b.pauseFailure
}

// paused settles a request that waits for us.
func (b *firefox) paused(t *tab, e event) {
	var verdict browser.Verdict
	request := browser.Outgoing{Tab: t, Method: e.Request.Method, URL: e.Request.URL, Kind: e.requestKind(), Header: http.Header{}}
	switch {
	case t == nil:
	case t.group.isSpare:
		verdict = engine.EmptyPage()
	case t.group.rules.Want(request.Kind):
		request.Top = e.Navigation != "" && e.Context == t.id
		for _, header := range e.Request.Headers {
			request.Header.Add(header.Name, header.Value.text())
		}
		request.Body = b.bodyOf(e.Request)
		verdict = t.group.rules.Decide(request)
	}
	b.settle(e.Request.Request, verdict)
}

func (b *firefox) bodyOf(r request) []byte {
	if r.BodySize == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), bodyWait)
	defer cancel()
	var data struct{ Bytes struct{ Type, Value string } }
	_ = b.conn.call(ctx, "network.getData", object{"request": r.Request, "dataType": "request"}, &data)
	if data.Bytes.Type == "base64" {
		body, _ := base64.StdEncoding.DecodeString(data.Bytes.Value)
		return body
	}
	return []byte(data.Bytes.Value)
}

func (b *firefox) settle(id string, verdict browser.Verdict) {
	switch answer := verdict.Answer; {
	case verdict.Block:
		b.conn.post("network.failRequest", object{"request": id})
	case answer != nil:
		list := []object{}
		for name, value := range answer.Header {
			list = append(list, object{"name": name, "value": object{"type": "string", "value": value}})
		}
		body := object{"type": "base64", "value": base64.StdEncoding.EncodeToString(answer.Body)}
		b.conn.post("network.provideResponse", object{"request": id, "statusCode": answer.Status, "headers": list, "body": body})
	default:
		b.conn.post("network.continueRequest", object{"request": id})
	}
}

// SetHeader is refused because Firefox copies an added header to wherever a redirect leads.
func (g *group) SetHeader(context.Context, string, string, string) error {
	return unsupported("keep a header to one origin")
}

func (g *group) SetLogin(_ context.Context, origin, user, password string) error {
	g.logins.Set(origin, engine.Login{User: user, Password: password})
	return nil
}

// answerChallenge keeps Firefox from opening a sign-in box, which nobody could answer.
func (b *firefox) answerChallenge(t *tab, e event) {
	var login engine.Login
	if e.Response.Status == http.StatusProxyAuthRequired {
		// The proxy lets no site's 407 through.
		login = engine.Login{User: browser.ProxyUser, Password: b.options.ProxyPassword}
	} else if t != nil {
		login, _ = t.group.logins.For(e.Request.Request, origin.Of(e.Request.URL))
	}
	params := object{"request": e.Request.Request, "action": "cancel"}
	if login.User != "" {
		params["action"] = "provideCredentials"
		params["credentials"] = object{"type": "password", "username": login.User, "password": login.Password}
	}
	b.conn.post("network.continueWithAuth", params)
}
