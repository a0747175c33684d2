package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
)

const (
	iOSAgent     = "Mozilla/5.0 (%s 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
	androidAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)

// deviceNamed gives "desktop" nothing, which is the browser as it is.
func deviceNamed(name string) browser.Emulation {
	return map[string]browser.Emulation{
		"iphone":  {Width: 393, Height: 852, Density: 3, Mobile: true, UserAgent: fmt.Sprintf(iOSAgent, "iPhone; CPU iPhone OS")},
		"ipad":    {Width: 820, Height: 1180, Density: 2, Mobile: true, UserAgent: fmt.Sprintf(iOSAgent, "iPad; CPU OS")},
		"android": {Width: 412, Height: 915, Density: 2.625, Mobile: true, UserAgent: androidAgent},
	}[name]
}

// networkNamed has the figures of DevTools' presets, and gives "online" nothing.
func networkNamed(name string) browser.Network {
	return map[string]browser.Network{
		"offline": {Offline: true},
		"3g":      {Latency: 2 * time.Second, Down: 50_000, Up: 50_000},
		"slow-4g": {Latency: 563 * time.Millisecond, Down: 180_000, Up: 84_375},
		"4g":      {Latency: 165 * time.Millisecond, Down: 1_012_500, Up: 168_750},
	}[name]
}

// emulate changes what the op names, and keeps what earlier ones set.
func (t *Toolbox) emulate(ctx context.Context, s *runner.Step) error {
	emulator, err := tabs.Extra[browser.Emulator](t.tabs, "emulation")
	if err != nil {
		return err
	}
	permit, err := s.Permit(ctx, act.Intent{})
	if err != nil {
		return err
	}
	e, op := t.emulation, s.Op
	if op.Device != "" {
		device := deviceNamed(op.Device)
		e.Width, e.Height, e.Density, e.Mobile, e.UserAgent = device.Width, device.Height, device.Density, device.Mobile, device.UserAgent
	}
	if width, height, err := act.ParseViewport(op.Viewport); err == nil {
		e.Width, e.Height = width, height
	}
	e.Zoom, e.Locale, e.Scheme = cmp.Or(op.Zoom, e.Zoom), cmp.Or(op.Locale, e.Locale), cmp.Or(op.Scheme, e.Scheme)
	e.Slowdown = cmp.Or(op.CPU, e.Slowdown)
	if op.Network != "" {
		e.Network = new(networkNamed(op.Network))
	}
	if op.Geo != nil {
		e.Geo = op.Geo
	}
	if op.Timezone != "" {
		if e.Timezone, err = s.Top().TimezoneNamed(ctx, op.Timezone); err != nil {
			return err
		}
		if e.Timezone == "" {
			return fault.New(fault.BadInput, "the browser knows no time zone %q", op.Timezone).WithHint("give an IANA name, such as Europe/Oslo")
		}
	}
	err = permit.Send(ctx, func(ctx context.Context, _ runner.Input) error { return emulator.Emulate(ctx, e) })
	if err != nil {
		return err
	}
	t.emulation = e
	// A page lays itself out anew when it is next drawn.
	return browser.IgnoreMovedOn(s.Top().NextFrames(ctx, 2))
}

func (t *Toolbox) addInitScript(ctx context.Context, s *runner.Step) error {
	preloader, err := tabs.Extra[browser.Preloader](t.tabs, "init scripts")
	if err != nil {
		return err
	}
	permit, err := s.Permit(ctx, act.Intent{Effect: act.RunsCode})
	if err != nil {
		return err
	}
	return permit.Send(ctx, func(ctx context.Context, _ runner.Input) error { return preloader.Preload(ctx, s.Op.JS) })
}
