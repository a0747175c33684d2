package cdp

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/fault"
)

func (g *group) Emulate(ctx context.Context, e browser.Emulation) error {
	if e.Geo != nil {
		if g.isGuest() {
			return fault.New(fault.Unsupported, "allowing geolocation in an attached browser would allow it in all of its tabs").
				WithHint("let jev start the browser")
		}
		allow := proto.BrowserSetPermission{Permission: &proto.BrowserPermissionDescriptor{Name: "geolocation"}, Setting: "granted", BrowserContextID: g.id}
		if err := g.browser.conn.call(ctx, "", allow, nil); err != nil {
			return err
		}
	}
	// The languages can only be set together with a user agent.
	if e.UserAgent == "" && e.Locale != "" {
		var version proto.BrowserGetVersionResult
		if err := g.browser.conn.call(ctx, "", proto.BrowserGetVersion{}, &version); err != nil {
			return err
		}
		e.UserAgent = version.UserAgent
	}
	if e.Zoom != 0 && e.Width == 0 {
		e.Width, e.Height = g.browser.options.Width, g.browser.options.Height
	}
	err := g.tellSessions(ctx, func(isTop bool) []proto.Request { return emulating(e, isTop) })
	if err == nil {
		g.emulation.Store(&e)
	}
	return err
}

// tellSessions sends requests to each open tab, and to its frames in other processes.
func (g *group) tellSessions(ctx context.Context, requests func(isTop bool) []proto.Request) error {
	for _, t := range g.open() {
		for _, session := range t.sessions() {
			for _, request := range requests(session == t.session) {
				// A locale or a time zone holds for a whole process, and only the first of its sessions may set it.
				err := t.call(ctx, session, request, nil)
				if err != nil && !errors.Is(err, browser.ErrGone) && !strings.Contains(err.Error(), "already in effect") {
					return err
				}
			}
		}
	}
	return nil
}

func emulating(e browser.Emulation, isTop bool) []proto.Request {
	requests := []proto.Request{
		proto.EmulationSetTimezoneOverride{TimezoneID: e.Timezone},
		proto.EmulationSetLocaleOverride{Locale: e.Locale},
		proto.EmulationSetUserAgentOverride{UserAgent: e.UserAgent, AcceptLanguage: e.Locale},
		proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: e.Scheme}}},
		proto.EmulationSetTouchEmulationEnabled{Enabled: e.Mobile},
	}
	if n := e.Network; n != nil {
		// Chromium slows requests only for a session that watches them.
		requests = append(requests, watchNetwork(), proto.NetworkEmulateNetworkConditions{
			Offline: n.Offline, Latency: float64(n.Latency.Milliseconds()),
			DownloadThroughput: float64(cmp.Or(n.Down, -1)), UploadThroughput: float64(cmp.Or(n.Up, -1)),
		})
	}
	if e.Slowdown != 0 {
		requests = append(requests, proto.EmulationSetCPUThrottlingRate{Rate: float64(e.Slowdown)})
	}
	if !isTop {
		return requests
	}
	if e.Geo != nil {
		requests = append(requests, proto.EmulationSetGeolocationOverride{Latitude: &e.Geo[0], Longitude: &e.Geo[1], Accuracy: new(10.0)})
	}
	if e.Width == 0 {
		return append(requests, proto.EmulationClearDeviceMetricsOverride{})
	}
	// A browser zooms by laying out fewer CSS pixels and drawing each larger.
	zoom := cmp.Or(e.Zoom, 100)
	return append(requests, proto.EmulationSetDeviceMetricsOverride{
		Width: e.Width * 100 / zoom, Height: e.Height * 100 / zoom, DeviceScaleFactor: cmp.Or(e.Density, 1) * float64(zoom) / 100, Mobile: e.Mobile,
	})
}
