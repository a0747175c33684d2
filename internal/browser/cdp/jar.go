package cdp

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

const sessionCookieLife = 30 * 24 * time.Hour

type partitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (g *group) Origins() []string {
	// A tab that was handed over got to its page before we came.
	for _, t := range g.open() {
		g.Visited(t.tracker.State().URL)
	}
	return g.Journal.Origins()
}

func (g *group) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	if err := g.browser.started(); err != nil {
		return nil, err
	}
	cookies, err := g.readCookies(ctx)
	for i := range cookies {
		cookies[i].SameSite = cmp.Or(cookies[i].SameSite, "Lax")
	}
	return cookies, err
}

func (g *group) readCookies(ctx context.Context) ([]browser.Cookie, error) {
	var jar struct {
		Cookies []struct {
			browser.Cookie
			PartitionKey       *partitionKey `json:"partitionKey"`
			PartitionKeyOpaque bool
		}
	}
	err := g.browser.conn.call(ctx, "", proto.StorageGetCookies{BrowserContextID: g.id}, &jar)
	cookies, origins := []browser.Cookie{}, g.Origins()
	for _, cookie := range jar.Cookies {
		goesTo := func(origin string) bool {
			parsed, _ := url.Parse(origin)
			return cookie.Domain == parsed.Hostname() || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+parsed.Hostname(), cookie.Domain)
		}
		if key := cookie.PartitionKey; key != nil {
			cookie.TopSite, cookie.Embedded = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		// A partition with no name cannot be set again.
		if !cookie.PartitionKeyOpaque && (!g.isGuest() || slices.ContainsFunc(origins, goesTo)) {
			cookies = append(cookies, cookie.Cookie)
		}
	}
	return cookies, err
}

func (g *group) SetCookies(ctx context.Context, cookies []browser.Cookie) error {
	if err := g.browser.started(); err != nil {
		return err
	}
	return g.writeCookies(ctx, cookies)
}

func (g *group) writeCookies(ctx context.Context, cookies []browser.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	var list []map[string]any
	for _, cookie := range cookies {
		fields := map[string]any{
			"name": cookie.Name, "value": cookie.Value, "domain": cookie.Domain, "path": cmp.Or(cookie.Path, "/"),
			"secure": cookie.Secure, "httpOnly": cookie.HTTPOnly,
		}
		// Other browsers write None for a cookie that says nothing, and Chromium would drop it.
		if cookie.SameSite != "" && (cookie.SameSite != "None" || cookie.Secure) {
			fields["sameSite"] = cookie.SameSite
		}
		if cookie.Expires > 0 {
			fields["expires"] = cookie.Expires
		}
		if cookie.TopSite != "" {
			fields["partitionKey"] = partitionKey{cookie.TopSite, cookie.Embedded == nil || *cookie.Embedded}
		}
		list = append(list, fields)
	}
	params := map[string]any{"cookies": list}
	if g.id != "" {
		params["browserContextId"] = g.id
	}
	return g.browser.conn.call(ctx, "", command{"Storage.setCookies", params}, nil)
}

// keepSessionCookies gives an expiry to the profile's cookies that would end with
// the browser. Many sign-ins are such cookies, and here a browser lasts for one command.
func (b *chromium) keepSessionCookies(limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	profile := &group{browser: b}
	cookies, _ := profile.readCookies(ctx)
	cookies = slices.DeleteFunc(cookies, func(cookie browser.Cookie) bool { return cookie.Expires > 0 })
	for i := range cookies {
		cookies[i].Expires = float64(time.Now().Add(sessionCookieLife).Unix())
	}
	_ = profile.writeCookies(ctx, cookies)
}

// withSpareTab lends a tab of no group, whose every request is answered with an empty page.
func (g *group) withSpareTab(ctx context.Context, use func(*tab) error) error {
	if err := g.browser.started(); err != nil {
		return err
	}
	var created proto.TargetCreateTargetResult
	if err := g.browser.conn.call(ctx, "", proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: g.id, Background: true}, &created); err != nil {
		return err
	}
	t, err := g.browser.tabOf(ctx, string(created.TargetID))
	if err != nil {
		return err
	}
	defer t.Close(context.WithoutCancel(ctx))
	if err := t.setUp(t.session); err != nil {
		return err
	}
	if err := t.pipeline(ctx, proto.NetworkSetBypassServiceWorker{Bypass: true}, proto.FetchEnable{}); err != nil {
		return err
	}
	return use(t)
}

func (g *group) Visit(ctx context.Context, origins []string, use func(string, browser.Frame) error) error {
	if len(origins) == 0 {
		return nil
	}
	return g.withSpareTab(ctx, func(t *tab) error {
		for _, origin := range origins {
			if err := t.Navigate(ctx, origin+"/"); err != nil {
				return err
			}
			var state browser.State
			err := t.tracker.Await(ctx, func(now browser.State) bool {
				state = now
				return now.Failure != "" || now.Stage >= browser.Parsed && now.URL == now.Destination && isWeb(now.URL)
			})
			// An origin that the browser will not show, such as one on a barred port, stores nothing.
			if err == nil && state.Failure == "" {
				g.Visited(origin)
				err = use(origin, t.Top())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (g *group) ClearStorage(ctx context.Context) error {
	if !g.isGuest() {
		if err := g.browser.conn.call(ctx, "", proto.StorageClearCookies{BrowserContextID: g.id}, nil); err != nil {
			return err
		}
	}
	var requests []proto.Request
	for _, origin := range g.Origins() {
		requests = append(requests, proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: "all"})
	}
	// Only a tab's session knows which context is meant.
	return g.withSpareTab(ctx, func(t *tab) error { return t.pipeline(ctx, requests...) })
}
