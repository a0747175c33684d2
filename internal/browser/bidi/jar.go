package bidi

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jev/internal/browser"
)

const sessionCookieLife = 30 * 24 * time.Hour

var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}

func (g *group) partition() object { return object{"type": "storageKey", "userContext": g.user} }

func (g *group) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	var jar struct {
		Cookies []struct {
			browser.Cookie
			Value  remoteValue `json:"value"`
			Expiry float64
		}
	}
	err := g.call(ctx, "storage.getCookies", object{"partition": g.partition()}, &jar)
	cookies := []browser.Cookie{}
	for _, stored := range jar.Cookies {
		cookie := stored.Cookie
		cookie.Value, cookie.Expires, cookie.SameSite = stored.Value.text(), cmp.Or(stored.Expiry, -1), cmp.Or(sameSites[cookie.SameSite], "Lax")
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

func (g *group) SetCookies(ctx context.Context, cookies []browser.Cookie) error {
	for _, cookie := range cookies {
		fields := object{
			"name": cookie.Name, "value": object{"type": "string", "value": cookie.Value}, "domain": cookie.Domain,
			"path": cmp.Or(cookie.Path, "/"), "secure": cookie.Secure, "httpOnly": cookie.HTTPOnly,
		}
		// Other browsers write None for a cookie that says nothing, and Firefox would refuse it.
		if cookie.SameSite != "" && (cookie.SameSite != "None" || cookie.Secure) {
			fields["sameSite"] = strings.ToLower(cookie.SameSite)
		}
		if cookie.Expires > 0 {
			fields["expiry"] = int64(cookie.Expires)
		}
		if cookie.TopSite != "" {
			// BiDi cannot name its partition, and it must not go to every site.
			continue
		}
		if err := g.call(ctx, "storage.setCookie", object{"cookie": fields, "partition": g.partition()}, nil); err != nil {
			return err
		}
	}
	return nil
}

// keepSessionCookies gives an expiry to the profile's cookies that would end with
// the browser. Many sign-ins are such cookies, and here a browser lasts for one command.
func (b *firefox) keepSessionCookies(limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	profile := &group{browser: b, user: defaultUser}
	cookies, _ := profile.Cookies(ctx)
	for _, cookie := range cookies {
		if cookie.Expires < 0 {
			cookie.Expires = float64(time.Now().Add(sessionCookieLife).Unix())
			_ = profile.SetCookies(ctx, []browser.Cookie{cookie})
		}
	}
}

// spareTab opens a tab behind the others, whose every request is held for route to answer with an empty page.
func (g *group) spareTab(ctx context.Context) (spare *tab, release func(), err error) {
	var created struct{ Context, Intercept string }
	if err := g.call(ctx, "browsingContext.create", object{"type": "tab", "background": true, "userContext": g.user}, &created); err != nil {
		return nil, func() {}, err
	}
	apart := g.browser.newGroup(g.user)
	apart.isSpare = true
	spare, err = apart.add(created.Context, browser.State{})
	if err == nil {
		err = g.call(ctx, "network.addIntercept", object{"phases": []string{"beforeRequestSent"}, "contexts": []string{created.Context}}, &created)
	}
	return spare, func() {
		g.browser.conn.post("network.removeIntercept", object{"intercept": created.Intercept})
		g.browser.conn.post("browsingContext.close", object{"context": created.Context})
	}, err
}

func (g *group) Visit(ctx context.Context, origins []string, use func(string, browser.Frame) error) error {
	if len(origins) == 0 {
		return nil
	}
	spare, release, err := g.spareTab(ctx)
	defer release()
	for _, origin := range origins {
		if err != nil {
			break
		}
		// An origin that the browser will not show, such as one on a barred port, stores nothing.
		if spare.call(ctx, "browsingContext.navigate", object{"context": spare.id, "url": origin + "/", "wait": "interactive"}, nil) == nil {
			g.Visited(origin)
			err = use(origin, spare.Top())
		}
	}
	return cmp.Or(err, ctx.Err())
}

func (g *group) ClearStorage(ctx context.Context) error {
	if err := g.call(ctx, "storage.deleteCookies", object{"partition": g.partition()}, nil); err != nil {
		return err
	}
	return g.Visit(ctx, g.Origins(), func(_ string, page browser.Frame) error {
		_, err := page.Eval(ctx, "("+function(clearScript)+")()")
		return err
	})
}
