package cdp

import (
	"cmp"
	"context"
	"maps"
	"net/http"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/origin"
)

// Intercept implements browser.Context. Requests stay paused once a rule is removed: a document
// loses those that are under way when the patterns change.
func (g *group) Intercept(ctx context.Context, rule browser.Rule) (func(), error) {
	remove := g.rules.Add(rule)
	return remove, g.updateInterception(ctx)
}

func (g *group) SetHeader(ctx context.Context, origin, name, value string) error {
	g.changeHeaders(origin, func(headers map[string]string) {
		headers[http.CanonicalHeaderKey(name)] = value
		if value == "" {
			delete(headers, http.CanonicalHeaderKey(name))
		}
	})
	return g.updateInterception(ctx)
}

func (g *group) SetLogin(ctx context.Context, origin, user, password string) error {
	g.logins.Set(origin, engine.Login{User: user, Password: password})
	// Only a paused request tells of its challenge.
	g.changeHeaders(origin, func(map[string]string) {})
	return g.updateInterception(ctx)
}

func (g *group) changeHeaders(origin string, change func(map[string]string)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.headers[origin] == nil {
		g.headers[origin] = map[string]string{}
	}
	change(g.headers[origin])
}

func (g *group) updateInterception(ctx context.Context) error {
	request := g.interception()
	if request == nil {
		return nil
	}
	return g.tellSessions(ctx, func(bool) []proto.Request { return []proto.Request{request} })
}

// interception pauses no more than is needed, since each pause is a round trip. It is nil if nothing is.
func (g *group) interception() proto.Request {
	request := proto.FetchEnable{HandleAuthRequests: true}
	var types []proto.NetworkResourceType
	switch {
	case g.rules.Want(browser.Other):
		return request
	case g.rules.Want(browser.Fetch):
		types = []proto.NetworkResourceType{"Document", "XHR", "Fetch", "Ping"}
	case g.browser.options.Proxy != "":
		// A context's first request is for a document. The browser remembers the proxy's login from then on.
		types = []proto.NetworkResourceType{"Document"}
	}
	for _, resource := range types {
		request.Patterns = append(request.Patterns, &proto.FetchRequestPattern{URLPattern: "*", ResourceType: resource})
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for origin := range g.headers {
		request.Patterns = append(request.Patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*"})
	}
	if len(request.Patterns) == 0 {
		return nil
	}
	return request
}

type fetchEvent struct {
	RequestID             proto.FetchRequestID
	FrameID, ResourceType string
	Request               struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}
	AuthChallenge struct{ Source, Origin string }
}

// handleFetch settles a paused request. The browser pauses each hop of a redirect anew, without what we added to the last.
func (t *tab) handleFetch(event *engine.Event) {
	go func() {
		paused, g := decode[fetchEvent](event), t.group.Load()
		var reply proto.Request
		switch {
		case g == nil:
			reply = paused.settle(engine.EmptyPage())
		case event.Method == "Fetch.authRequired":
			reply = g.answerChallenge(paused)
		default:
			reply = paused.settle(g.decide(t, paused))
		}
		_ = t.browser.conn.call(context.Background(), event.SessionID, reply, nil)
	}()
}

func (g *group) decide(t *tab, paused fetchEvent) browser.Verdict {
	request := browser.Outgoing{
		Tab: t, Method: paused.Request.Method, URL: paused.Request.URL, Header: http.Header{},
		Kind: kindOf(paused.ResourceType, paused.Request.Method),
		Top:  paused.ResourceType == "Document" && paused.FrameID == t.id,
	}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, value)
	}
	for _, entry := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, entry.Bytes...)
	}
	verdict := g.rules.Decide(request)
	if verdict.Block || verdict.Answer != nil {
		return verdict
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.Copy(verdict.Header, g.headers[origin.Of(request.URL)])
	return verdict
}

func (paused fetchEvent) settle(verdict browser.Verdict) proto.Request {
	id := paused.RequestID
	switch {
	case verdict.Block && paused.ResourceType == "Document":
		// Any other reason would put an error page in the frame.
		return proto.FetchFailRequest{RequestID: id, ErrorReason: "Aborted"}
	case verdict.Block:
		return proto.FetchFailRequest{RequestID: id, ErrorReason: "BlockedByClient"}
	case verdict.Answer != nil:
		answer := verdict.Answer
		return proto.FetchFulfillRequest{
			RequestID: id, ResponseCode: answer.Status, ResponsePhrase: cmp.Or(http.StatusText(answer.Status), "Unknown"),
			ResponseHeaders: headerEntries(answer.Header), Body: append([]byte{}, answer.Body...),
		}
	case len(verdict.Header) > 0:
		return proto.FetchContinueRequest{RequestID: id, Headers: headerEntries(paused.Request.Headers, verdict.Header)}
	}
	return proto.FetchContinueRequest{RequestID: id}
}

// headerEntries merges sets of headers. A later one wins.
func headerEntries(sets ...map[string]string) []*proto.FetchHeaderEntry {
	merged := http.Header{}
	for _, set := range sets {
		for name, value := range set {
			merged.Set(name, value)
		}
	}
	var entries []*proto.FetchHeaderEntry
	for name, values := range merged {
		entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: values[0]})
	}
	return entries
}

func (g *group) answerChallenge(paused fetchEvent) proto.Request {
	options, challenge := g.browser.options, paused.AuthChallenge
	answer := &proto.FetchAuthChallengeResponse{Response: "CancelAuth"}
	if options.Report != nil || g.isGuest() && challenge.Source == "Proxy" {
		// A person is there to answer, or the proxy is the attached browser's own affair.
		answer.Response = "Default"
	}
	var login engine.Login
	if challenge.Source != "Proxy" {
		login, _ = g.logins.For(string(paused.RequestID), origin.Of(challenge.Origin))
	} else if challenge.Origin == "http://"+options.Proxy {
		login = engine.Login{User: browser.ProxyUser, Password: options.ProxyPassword}
	}
	if login.User != "" {
		answer = &proto.FetchAuthChallengeResponse{Response: "ProvideCredentials", Username: login.User, Password: login.Password}
	}
	return proto.FetchContinueWithAuth{RequestID: paused.RequestID, AuthChallengeResponse: answer}
}
