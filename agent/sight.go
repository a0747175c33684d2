package agent

import (
	"context"

	"jev/internal/pagejs"
	"jev/providers"
)

// offerSight lets the decider ask what the page draws and, only if the task allows it, for a screenshot.
func (r *run) offerSight() {
	r.request.Drawings, r.request.Screenshot = r.drawings, nil
	if r.task.Vision {
		r.request.Screenshot = r.screenshot
	}
}

// drawings returns none for a page that cannot be asked: the next look at it will say why.
func (r *run) drawings(ctx context.Context) []providers.Drawing {
	if r.request.Page.Prompt != nil {
		return nil
	}
	found, _ := pagejs.In(r.session.tabs.Current().Tab.Top()).Drawings(ctx)
	drawings := make([]providers.Drawing, len(found))
	for i, drawing := range found {
		drawings[i] = providers.Drawing(drawing)
	}
	return drawings
}

func (r *run) screenshot(ctx context.Context) (providers.Screenshot, error) {
	extent, err := pagejs.In(r.session.tabs.Current().Tab.Top()).PageExtent(ctx)
	if err != nil {
		return providers.Screenshot{}, err
	}
	picture, err := r.session.toolbox.Picture(ctx, nil)
	return providers.Screenshot{JPEG: picture.JPEG, Width: int(extent.View.Width), Height: int(extent.View.Height)}, err
}
