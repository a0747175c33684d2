package bidi

import (
	"context"
	"fmt"

	"jev/internal/browser"
)

// grip implements browser.Grip.
type grip struct {
	tab *tab
	// watched are the frames in which js/drag.js runs.
	watched []frame
}

func (t *tab) Grab(ctx context.Context, at browser.Point) (browser.Grip, error) {
	g := grip{t, t.frames()}
	// A frame that cannot answer holds nothing that was observed.
	for _, f := range g.watched {
		_, _ = f.evaluate(ctx, true, "globalThis.endDrag?.(); globalThis.endDrag = ("+function(dragScript)+")(); null")
	}
	if err := t.perform(ctx, "pointer", []object{moveTo(at), mouse("pointerDown", "left")}); err != nil {
		return nil, err
	}
	return g, nil
}

func (g grip) Move(ctx context.Context, path ...browser.Point) error {
	var actions []object
	for _, point := range path {
		// Pages follow a drag once a frame.
		actions = append(actions, moveTo(point), object{"type": "pause", "duration": 17})
	}
	return g.tab.perform(ctx, "pointer", actions)
}

func (g grip) Release(ctx context.Context) error {
	err := g.tab.perform(ctx, "pointer", []object{mouse("pointerUp", "left")})
	for _, f := range g.watched {
		if outside, _ := f.evaluate(ctx, true, "endDrag()"); string(outside.Value) == "true" {
			return unsupported("drop into another frame")
		}
	}
	return err
}

// DropFiles is left to a script, since BiDi can only give files to an input.
func (t *tab) DropFiles(ctx context.Context, at browser.Point, paths []string) error {
	top := frame{t, t.id}
	input, err := top.evaluate(ctx, true, `globalThis.dropped = Object.assign(document.createElement("input"), {type: "file", multiple: true})`)
	if err != nil {
		return err
	}
	if err := t.setFiles(ctx, chooser{t.id, input.SharedID}, paths); err != nil {
		return err
	}
	reached, err := top.evaluate(ctx, true, fmt.Sprintf("(%s)(dropped.files, %f, %f)", function(dropScript), at.X, at.Y))
	if err == nil && string(reached.Value) != "true" {
		return unsupported("drop files into a frame of another origin")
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
