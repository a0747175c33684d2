package bidi

import (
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

func (t *tab) Click(ctx context.Context, at browser.Point, button browser.Button, count int) error {
	actions := []object{moveTo(at)}
	for range count {
		actions = append(actions, mouse("pointerDown", button), mouse("pointerUp", button))
	}
	return t.perform(ctx, "pointer", actions)
}

func (t *tab) Drag(ctx context.Context, path []browser.Point) error {
	actions := []object{moveTo(path[0]), mouse("pointerDown", "left")}
	for _, point := range path[1:] {
		// Pages follow a drag once a frame.
		actions = append(actions, moveTo(point), object{"type": "pause", "duration": 17})
	}
	frames := t.frames()
	// A frame that cannot answer holds nothing that was observed.
	for _, f := range frames {
		_, _ = f.evaluate(ctx, true, "globalThis.endDrag?.(); globalThis.endDrag = ("+function(dragScript)+")(); null")
	}
	err := t.perform(ctx, "pointer", append(actions, mouse("pointerUp", "left")))
	for _, f := range frames {
		if outside, _ := f.evaluate(ctx, true, "endDrag()"); string(outside.Value) == "true" {
			return unsupported("drop into another frame")
		}
	}
	return err
}

// frames lists the top frame and all below it.
func (t *tab) frames() []frame {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	var frames []frame
	for id, owner := range t.browser.byContext {
		if owner == t {
			frames = append(frames, frame{t, id})
		}
	}
	return frames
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
