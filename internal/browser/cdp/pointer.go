package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

func mouse(kind proto.InputDispatchMouseEventType, at browser.Point, button browser.Button, clicks, held int) proto.Request {
	event := proto.InputDispatchMouseEvent{
		Type: kind, X: at.X, Y: at.Y, Button: proto.InputMouseButton(button), ClickCount: clicks, Modifiers: held,
	}
	if kind != "mouseReleased" {
		event.Buttons = new(map[browser.Button]int{"left": 1, "right": 2, "middle": 4}[button])
	}
	return event
}

func (t *tab) Move(ctx context.Context, to browser.Point) error {
	return t.pipeline(ctx, mouse("mouseMoved", to, "none", 0, 0))
}

// Click is pipelined: a move that is awaited alone costs a whole frame.
func (t *tab) Click(ctx context.Context, at browser.Point, button browser.Button, count int, modifiers ...string) error {
	return t.pipeline(ctx, holding(modifiers, func(held int) []proto.Request {
		events := []proto.Request{mouse("mouseMoved", at, "none", 0, held)}
		for n := 1; n <= count; n++ {
			events = append(events, mouse("mousePressed", at, button, n, held), mouse("mouseReleased", at, button, n, held))
		}
		return events
	})...)
}

// chooser is the file input whose dialog was intercepted.
type chooser struct {
	session string
	input   proto.DOMBackendNodeID
}

func (t *tab) Choose(ctx context.Context, paths []string, open func() error) error {
	var opened *chooser
	take := func(browser.State) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		opened, t.chooser = t.chooser, nil
		return opened != nil
	}
	take(browser.State{})
	for _, session := range t.sessions() {
		if err := t.call(ctx, session, proto.PageSetInterceptFileChooserDialog{Enabled: true}, nil); err != nil {
			return err
		}
		defer t.browser.post(session, proto.PageSetInterceptFileChooserDialog{})
	}
	if err := open(); err != nil {
		return err
	}
	if err := t.tracker.Await(ctx, take); err != nil {
		return err
	}
	return t.call(ctx, opened.session, proto.DOMSetFileInputFiles{BackendNodeID: opened.input, Files: paths}, nil)
}

// sessions lists the tab's own session and those of its out-of-process frames.
func (t *tab) sessions() []string {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	var sessions []string
	for session, owner := range t.browser.bySession {
		if owner == t {
			sessions = append(sessions, session)
		}
	}
	return sessions
}
