package bidi

import (
	"context"
	"slices"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
)

// extras is a group's state for the seam's optional interfaces. The group's mutex guards it.
type extras struct {
	console   []browser.LogLine
	exchanges []exchange
	origins   []string
	logins    map[string]object
	// challenged is the request that last got a login.
	challenged string
	downloads  []download
	// expected is when the download that was last asked for must have begun.
	expected time.Time
}

var _ interface {
	browser.Journal
	browser.Jar
	browser.Emulator
	browser.Authorizer
	browser.Downloader
} = (*group)(nil)

func unsupported(what string) error {
	return fault.New(fault.Unsupported, "Firefox cannot %s", what).WithHint("use --browser chromium")
}

// call is for a command that may be the first to need the browser.
func (g *group) call(ctx context.Context, method string, params object, result any) error {
	if err := g.browser.started(ctx); err != nil {
		return err
	}
	return g.browser.conn.call(ctx, method, params, result)
}

func (t *tab) PDF(ctx context.Context) ([]byte, error) {
	var printed struct{ Data []byte }
	err := t.call(ctx, "browsingContext.print", object{"context": t.id, "background": true}, &printed)
	return printed.Data, err
}

// SetHeader is refused because Firefox copies an added header to wherever a redirect leads.
func (g *group) SetHeader(context.Context, string, string, string) error {
	return unsupported("keep a header to one origin")
}

func (g *group) SetLogin(_ context.Context, origin, user, password string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.logins == nil {
		g.logins = map[string]object{}
	}
	g.logins[origin] = object{"type": "password", "username": user, "password": password}
	return nil
}

// loginFor gives a request its origin's login once: a second challenge means that it was wrong.
func (g *group) loginFor(e event) object {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.challenged == e.Request.Request {
		return nil
	}
	g.challenged = e.Request.Request
	return g.logins[originOf(e.Request.URL)]
}

// answerChallenge keeps Firefox from opening a sign-in box, which nobody could answer.
func (b *firefox) answerChallenge(e event) {
	params := object{"request": e.Request.Request, "action": "cancel"}
	if t := b.owner(e.Context); t != nil {
		if login := t.group.loginFor(e); login != nil {
			params["action"], params["credentials"] = "provideCredentials", login
		}
	}
	b.conn.post("network.continueWithAuth", params)
}

// keepLatest appends to a list that holds at most limit items.
func keepLatest[T any](list []T, item T, limit int) []T {
	return append(slices.Delete(list, 0, max(0, len(list)-limit+1)), item)
}
