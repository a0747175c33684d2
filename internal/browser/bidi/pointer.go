package bidi

import (
	"cmp"
	"context"

	"jev/internal/browser"
)

var buttonNumbers = map[browser.Button]int{"left": 0, "middle": 1, "right": 2}

func moveTo(point browser.Point) object {
	return object{"type": "pointerMove", "x": point.X, "y": point.Y}
}

func mouse(kind string, button browser.Button) object {
	return object{"type": kind, "button": buttonNumbers[button]}
}

func (t *tab) Move(ctx context.Context, to browser.Point) error {
	return t.perform(ctx, "pointer", []object{moveTo(to)})
}

func (t *tab) Click(ctx context.Context, at browser.Point, button browser.Button, count int, modifiers ...string) error {
	actions := []object{moveTo(at)}
	for range count {
		actions = append(actions, mouse("pointerDown", button), mouse("pointerUp", button))
	}
	if err := t.perform(ctx, "key", keyActions("keyDown", modifiers...)); err != nil {
		return err
	}
	err := t.perform(ctx, "pointer", actions)
	if err != nil && len(modifiers) > 0 {
		t.browser.conn.post("input.releaseActions", object{"context": t.id})
		return err
	}
	return cmp.Or(err, t.perform(ctx, "key", keyActions("keyUp", modifiers...)))
}

// chooser is a file input, and the frame that holds it.
type chooser struct{ frame, input string }

func (t *tab) Choose(ctx context.Context, paths []string, open func() error) error {
	t.chooser.Store(nil)
	if err := open(); err != nil {
		return err
	}
	if err := t.tracker.Await(ctx, func(browser.State) bool { return t.chooser.Load() != nil }); err != nil {
		return err
	}
	return t.setFiles(ctx, *t.chooser.Load(), paths)
}

func (t *tab) setFiles(ctx context.Context, to chooser, paths []string) error {
	return t.call(ctx, "input.setFiles", object{"context": to.frame, "element": object{"sharedId": to.input}, "files": paths}, nil)
}
