package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

// grip implements browser.Grip. It takes over an HTML5 drag, which the browser would hand to the operating system.
type grip struct {
	tab *tab
	at  browser.Point
	// carried is set once the page has begun an HTML5 drag.
	carried *proto.InputDragData
}

func (t *tab) Grab(ctx context.Context, at browser.Point) (browser.Grip, error) {
	t.takeDragData()
	err := t.pipeline(ctx, proto.InputSetInterceptDrags{Enabled: true},
		mouse("mouseMoved", at, "none", 0, 0), mouse("mousePressed", at, "left", 1, 0))
	if err != nil {
		t.browser.post(t.session, proto.InputSetInterceptDrags{})
		return nil, err
	}
	return &grip{tab: t, at: at}, nil
}

// Move awaits each move, or the browser would merge them into one.
func (g *grip) Move(ctx context.Context, path ...browser.Point) error {
	for _, g.at = range path {
		var err error
		if g.carried == nil {
			err = g.tab.pipeline(ctx, mouse("mouseMoved", g.at, "left", 0, 0))
		} else {
			err = g.tab.carry(ctx, g.carried, g.at, "dragOver")
		}
		if err == nil {
			err = g.takeOver(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *grip) takeOver(ctx context.Context) error {
	data := g.tab.takeDragData()
	if data == nil {
		return nil
	}
	g.carried = data
	return g.tab.carry(ctx, data, g.at, "dragEnter", "dragOver")
}

func (g *grip) Release(ctx context.Context) error {
	defer g.tab.browser.post(g.tab.session, proto.InputSetInterceptDrags{})
	if err := g.takeOver(ctx); err != nil {
		return err
	}
	if g.carried != nil {
		return g.tab.carry(ctx, g.carried, g.at, "dragOver", "drop")
	}
	return g.tab.pipeline(ctx, mouse("mouseReleased", g.at, "left", 1, 0))
}

func (t *tab) DropFiles(ctx context.Context, at browser.Point, paths []string) error {
	const copyOperation = 1
	data := &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: paths, DragOperationsMask: copyOperation}
	// The page takes the pointer on the first dragOver, and accepts the drop on the second.
	return t.carry(ctx, data, at, "dragEnter", "dragOver", "dragOver", "drop")
}

func (t *tab) carry(ctx context.Context, data *proto.InputDragData, at browser.Point, kinds ...proto.InputDispatchDragEventType) error {
	for _, kind := range kinds {
		if err := t.pipeline(ctx, proto.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

func (t *tab) takeDragData() *proto.InputDragData {
	t.mu.Lock()
	defer t.mu.Unlock()
	data := t.dragData
	t.dragData = nil
	return data
}
