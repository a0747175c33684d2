package bidi

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// blankPopupWait is how long a popup may take to ask for a document before it counts as a blank one.
const blankPopupWait = time.Second

// tab implements browser.Tab. Its id is also that of its top frame.
type tab struct {
	browser *firefox
	group   *group
	id      string
	tracker *browser.Tracker
	chooser atomic.Pointer[chooser]

	// Only the goroutine that reads events uses these. navigation is the top frame's latest, and posts tells its method.
	navigation string
	posts      bool
	frameURLs  map[string]string
	// downloaded is the last navigation that became a download.
	downloaded string
}

// openedPopup adds a popup to the group, and wakes whoever waits here for it.
func (t *tab) openedPopup(id string) {
	popup, err := t.group.add(id, browser.State{URL: "about:blank", Opener: t.id, Stage: browser.Navigating})
	if err != nil {
		return
	}
	time.AfterFunc(blankPopupWait, func() {
		popup.tracker.Update(func(state *browser.State) {
			if state.Navigations == 0 {
				state.Stage = browser.Loaded
			}
		})
	})
	t.tracker.Update(func(state *browser.State) { state.Popups++ })
}

func (t *tab) ID() string                { return t.id }
func (t *tab) Tracker() *browser.Tracker { return t.tracker }
func (t *tab) Top() browser.Frame        { return frame{t, t.id} }

func (t *tab) ended() bool { return t.tracker.State().Ended != nil }

func (t *tab) end(cause error) { t.tracker.Finish(cause) }

// discard ends a tab whose page has crashed, and closes its window.
func (t *tab) discard() {
	t.end(browser.ErrCrashed)
	t.browser.conn.post("browsingContext.close", object{"context": t.id})
}

func (t *tab) call(ctx context.Context, method string, params object, result any) error {
	return t.tracker.Race(ctx, func(ctx context.Context) error { return t.browser.conn.call(ctx, method, params, result) })
}

// activate gives the tab's window the focus, without which its page hears no focus events.
func (t *tab) activate(ctx context.Context) error {
	if t.browser.active.Swap(t) == t {
		return nil
	}
	return t.call(ctx, "browsingContext.activate", object{"context": t.id}, nil)
}

// perform sends the actions of the "key" or the "pointer" device.
func (t *tab) perform(ctx context.Context, device string, actions []object) error {
	if len(actions) == 0 {
		return nil
	}
	if err := t.activate(ctx); err != nil {
		return err
	}
	err := t.call(ctx, "input.performActions", object{"context": t.id, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
	if errors.Is(err, browser.ErrGone) {
		// What was down when the document went would stay down in the next.
		t.browser.conn.post("input.releaseActions", object{"context": t.id})
	}
	return err
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	before := t.tracker.State().Navigations
	err := t.call(ctx, "browsingContext.navigate", object{"context": t.id, "url": url, "wait": "none"}, nil)
	return t.unlessTold(err, before)
}

// unlessTold drops the refusal of a load that began, since the state tells how it went.
func (t *tab) unlessTold(err error, navigationsBefore int) error {
	if _, refused := errors.AsType[engine.Refusal](err); refused && t.tracker.State().Navigations != navigationsBefore {
		return nil
	}
	return err
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	before := t.tracker.State().Navigations
	if delta == 0 {
		return t.unlessTold(t.call(ctx, "browsingContext.reload", object{"context": t.id, "wait": "none"}, nil), before)
	}
	return t.call(ctx, "browsingContext.traverseHistory", object{"context": t.id, "delta": delta}, nil)
}

func (t *tab) Answer(ctx context.Context, accept bool, text string) error {
	return t.tracker.Answering(func() error {
		return t.browser.conn.call(ctx, "browsingContext.handleUserPrompt", object{"context": t.id, "accept": accept, "userText": text}, nil)
	})
}

func (t *tab) Screenshot(ctx context.Context, shot browser.Shot) ([]byte, error) {
	params := object{"context": t.id}
	if !shot.PNG {
		params["format"] = object{"type": "image/jpeg", "quality": 0.8}
	}
	if shot.Full || shot.Clip != nil {
		params["origin"] = "document"
	}
	if box := shot.Clip; box != nil {
		params["clip"] = object{"type": "box", "x": box.X, "y": box.Y, "width": box.Width, "height": box.Height}
	}
	var picture struct{ Data []byte }
	err := t.call(ctx, "browsingContext.captureScreenshot", params, &picture)
	return picture.Data, err
}

// Interrupt stops a load. Firefox stops an endless script by itself (see user.prefs), and then answers.
func (t *tab) Interrupt(ctx context.Context) error {
	_, err := frame{t, t.id}.evaluate(ctx, true, "stop()")
	t.advance(browser.Navigating, browser.Loaded)
	return err
}

func (t *tab) Close(ctx context.Context) error {
	err := t.browser.conn.call(ctx, "browsingContext.close", object{"context": t.id}, nil)
	t.end(browser.ErrClosed)
	return err
}
