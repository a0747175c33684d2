package cdp

import (
	"context"
	"net/http"
	"slices"

	rod "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// site is what one origin's requests get.
type site struct {
	headers        map[string]string
	user, password string
	// answered lists the requests that were given the login. One that asks again has refused it.
	answered []proto.FetchRequestID
}

func (g *group) SetHeader(ctx context.Context, origin, name, value string) error {
	return g.changeSite(ctx, origin, func(s *site) {
		if s.headers[http.CanonicalHeaderKey(name)] = value; value == "" {
			delete(s.headers, http.CanonicalHeaderKey(name))
		}
	})
}

func (g *group) SetLogin(ctx context.Context, origin, user, password string) error {
	return g.changeSite(ctx, origin, func(s *site) { s.user, s.password = user, password })
}

func (g *group) changeSite(ctx context.Context, origin string, change func(*site)) error {
	x := &g.extras
	x.mu.Lock()
	if x.sites == nil {
		x.sites = map[string]*site{}
	}
	if x.sites[origin] == nil {
		x.sites[origin] = &site{headers: map[string]string{}}
	}
	change(x.sites[origin])
	request := interceptionOf(x.sites)
	x.mu.Unlock()
	return g.tellSessions(ctx, func(bool) []proto.Request { return []proto.Request{request} })
}

func interceptionOf(sites map[string]*site) proto.Request {
	request := proto.FetchEnable{HandleAuthRequests: true}
	for origin := range sites {
		request.Patterns = append(request.Patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*"})
	}
	return request
}

type fetchEvent struct {
	RequestID proto.FetchRequestID
	Request   struct {
		URL     string
		Headers map[string]string
	}
	AuthChallenge struct{ Source, Origin string }
}

// handleFetch lets a paused request go on. The browser pauses each hop of a redirect anew, without what we added to the last.
func (t *tab) handleFetch(event *rod.Event) {
	paused, g := decode[fetchEvent](event), t.group.Load()
	if g == nil {
		t.browser.post(event.SessionID, proto.FetchFulfillRequest{
			RequestID: paused.RequestID, ResponseCode: http.StatusOK, Body: []byte("<!doctype html>"),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
		return
	}
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	if event.Method == "Fetch.authRequired" {
		t.browser.post(event.SessionID, g.extras.sites[paused.AuthChallenge.Origin].answer(paused))
	} else {
		t.browser.post(event.SessionID, g.extras.sites[originOf(paused.Request.URL)].resume(paused))
	}
}

func (s *site) answer(paused fetchEvent) proto.Request {
	answer := &proto.FetchAuthChallengeResponse{Response: "CancelAuth"}
	if s != nil && s.user != "" && paused.AuthChallenge.Source != "Proxy" && !slices.Contains(s.answered, paused.RequestID) {
		s.answered = keepLatest(s.answered, paused.RequestID)
		answer = &proto.FetchAuthChallengeResponse{Response: "ProvideCredentials", Username: s.user, Password: s.password}
	}
	return proto.FetchContinueWithAuth{RequestID: paused.RequestID, AuthChallengeResponse: answer}
}

func (s *site) resume(paused fetchEvent) proto.Request {
	request := proto.FetchContinueRequest{RequestID: paused.RequestID}
	if s == nil || len(s.headers) == 0 {
		return request
	}
	for name, value := range paused.Request.Headers {
		if s.headers[http.CanonicalHeaderKey(name)] == "" {
			request.Headers = append(request.Headers, &proto.FetchHeaderEntry{Name: name, Value: value})
		}
	}
	for name, value := range s.headers {
		request.Headers = append(request.Headers, &proto.FetchHeaderEntry{Name: name, Value: value})
	}
	return request
}
