package bidi

import (
	"cmp"
	"context"

	"jev/internal/browser"
)

// Emulate holds for the group's user context, which sessions that share the profile also share.
func (g *group) Emulate(ctx context.Context, e browser.Emulation) error {
	if e.Mobile || e.Scheme != "" || e.Geo != nil {
		return unsupported("emulate a touch screen, a colour scheme or a place")
	}
	if e.Slowdown > 1 || e.Network != nil && e.Network.Latency != 0 {
		return unsupported("slow the network or the processor")
	}
	var err error
	set := func(wanted bool, method string, params object) {
		if params["userContexts"] = []string{g.user}; wanted && err == nil {
			err = g.call(ctx, method, params, nil)
		}
	}
	// A browser zooms by laying out fewer CSS pixels and drawing each larger.
	zoom, window := cmp.Or(e.Zoom, 100), g.browser.options
	set(e.Width != 0 || e.Zoom != 0, "browsingContext.setViewport", object{
		"viewport":         object{"width": cmp.Or(e.Width, window.Width) * 100 / zoom, "height": cmp.Or(e.Height, window.Height) * 100 / zoom},
		"devicePixelRatio": cmp.Or(e.Density, 1) * float64(zoom) / 100,
	})
	set(e.UserAgent != "", "emulation.setUserAgentOverride", object{"userAgent": e.UserAgent})
	set(e.Locale != "", "emulation.setLocaleOverride", object{"locale": e.Locale})
	set(e.Timezone != "", "emulation.setTimezoneOverride", object{"timezone": e.Timezone})
	var conditions any
	if e.Network != nil && e.Network.Offline {
		conditions = object{"type": "offline"}
	}
	set(e.Network != nil, "emulation.setNetworkConditions", object{"networkConditions": conditions})
	return err
}
