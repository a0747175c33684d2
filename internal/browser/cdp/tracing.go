package cdp

import (
	"context"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// traceCategories are what DevTools' Performance panel draws, without its screenshots: those could not be masked.
var traceCategories = strings.Fields(`devtools.timeline v8.execute blink.user_timing loading latencyInfo toplevel
	disabled-by-default-devtools.timeline disabled-by-default-devtools.timeline.frame disabled-by-default-v8.cpu_profiler`)

// StartProfile implements browser.Profiler.
func (t *tab) StartProfile(ctx context.Context) error {
	if t.browser.process == nil {
		return fault.New(fault.Unsupported, "a trace of an attached browser would hold its other tabs").WithHint("let jev start the browser")
	}
	config := &proto.TracingTraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}}
	return t.call(ctx, t.session, proto.TracingStart{TransferMode: "ReturnAsStream", TraceConfig: config}, nil)
}

func (t *tab) profileEnded(event *engine.Event) {
	if event.Method == "Tracing.tracingComplete" {
		t.tracker.Update(func(*browser.State) { t.profile.Store(new(decode[proto.TracingTracingComplete](event).Stream)) })
	}
}

// StopProfile implements browser.Profiler.
func (t *tab) StopProfile(ctx context.Context) ([]byte, error) {
	err := t.call(ctx, t.session, proto.TracingEnd{}, nil)
	if err == nil {
		err = t.tracker.Await(ctx, func(browser.State) bool { return t.profile.Load() != nil })
	}
	if err != nil {
		return nil, err
	}
	stream := *t.profile.Swap(nil)
	defer t.browser.post(t.session, proto.IOClose{Handle: stream})
	var trace []byte
	for {
		var part proto.IOReadResult
		err := t.call(ctx, t.session, proto.IORead{Handle: stream}, &part)
		trace = append(trace, part.Data...)
		if err != nil || part.EOF {
			return trace, err
		}
	}
}
