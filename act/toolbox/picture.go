package toolbox

import (
	"bytes"
	"context"
	"strings"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// maxPictureSide is in CSS pixels. A browser cannot draw much more at once.
const maxPictureSide = 16_000

func (t *Toolbox) screenshot(ctx context.Context, s *runner.Step) error {
	defer forgetContainer(s)
	snap, err := t.subject(ctx, s)
	if err != nil {
		return err
	}
	shot, area, err := frameShot(ctx, s)
	if err != nil {
		return err
	}
	asPNG := s.Op.Format == "png" || s.Op.Format == "" && strings.HasSuffix(strings.ToLower(s.Op.Path), ".png")
	asPNG = asPNG || s.Op.Baseline != ""
	shot.PNG = asPNG || s.Op.Refs
	var labels []label
	if s.Op.Refs {
		t.shownRefs = snap.Document
		if labels, err = labelsOf(ctx, s, snap, area); err != nil {
			return err
		}
	}
	data, err := t.masked(ctx, snap, false, func(ctx context.Context) ([]byte, error) { return s.Page.Tab.Screenshot(ctx, shot) })
	if err == nil && s.Op.Refs {
		data, err = drawLabels(data, labels, area.Width, asPNG)
	}
	if err != nil {
		return err
	}
	if s.Op.Baseline != "" {
		s.Output, err = t.compare(data, s.Op.Baseline, s.Op.Tolerance)
		return err
	}
	name := outputName(s, "screenshot", ".jpg", ".jpeg")
	if asPNG {
		name = outputName(s, "screenshot", ".png")
	}
	s.Output, err = t.saveFile(name, bytes.NewReader(data))
	return err
}

func (t *Toolbox) printPDF(ctx context.Context, s *runner.Step) error {
	printer, err := tabs.ExtraOf[browser.Printer](s.Page.Tab, "printing")
	if err != nil {
		return err
	}
	snap, err := t.subject(ctx, s)
	if err != nil {
		return err
	}
	data, err := t.masked(ctx, snap, true, printer.PDF)
	if err == nil {
		s.Output, err = t.saveFile(outputName(s, "page", ".pdf"), bytes.NewReader(data))
	}
	return err
}

// frameShot says what to capture, and returns the part of the document that it shows.
func frameShot(ctx context.Context, s *runner.Step) (shot browser.Shot, area browser.Box, err error) {
	if s.Element != nil {
		if err := s.Node(s.Element).BringIntoView(ctx); err != nil {
			return shot, area, err
		}
		// A frame in another process scrolls its parents later.
		if err := s.Top().NextFrames(ctx, 2); err != nil {
			return shot, area, err
		}
	}
	page, err := s.Top().PageExtent(ctx)
	if err != nil || s.Element == nil && !s.Op.Full {
		return shot, page.View, err
	}
	area = page.Whole
	if s.Element != nil {
		boxes, err := boxesOf(ctx, []*observe.Element{s.Element}, page.View.Point)
		if err != nil {
			return shot, area, err
		}
		area = overlap(boxes[0], page.Whole)
	}
	if area.Width < 1 || area.Height < 1 {
		return shot, area, fault.New(fault.NotFound, "it takes up no room on the page").WithHint("observe the page, and name what shows on it")
	}
	area.Width, area.Height = min(area.Width, maxPictureSide/4), min(area.Height, maxPictureSide)
	seen := overlap(area, page.View)
	return browser.Shot{Clip: &area, Full: seen.Width < area.Width-1 || seen.Height < area.Height-1}, area, nil
}

func overlap(a, b browser.Box) browser.Box {
	corner := browser.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}
	return browser.Box{Point: corner, Width: min(a.X+a.Width, b.X+b.Width) - corner.X, Height: min(a.Y+a.Height, b.Y+b.Height) - corner.Y}
}

// boxesOf measures elements of any frames, with the top viewport's corner at origin. One that is gone has no size.
func boxesOf(ctx context.Context, elements []*observe.Element, origin browser.Point) ([]browser.Box, error) {
	refs, indexes := map[*observe.Frame][]int{}, map[*observe.Frame][]int{}
	for i, el := range elements {
		frame, ref := observe.Node(el)
		refs[frame], indexes[frame] = append(refs[frame], ref), append(indexes[frame], i)
	}
	all := make([]browser.Box, len(elements))
	for frame := range refs {
		boxes, err := pagejs.In(frame.Frame).BoxesOfRefs(ctx, refs[frame])
		if err != nil {
			return nil, err
		}
		for inner := frame; inner.Parent != nil; inner = inner.Parent {
			place, err := pagejs.In(inner.Parent.Frame).PlaceOfFrame(ctx, inner.Owner)
			if err != nil {
				return nil, err
			}
			for i := range boxes {
				box := &boxes[i]
				box.X, box.Y, box.Width, box.Height = place.X+box.X*place.Scale, place.Y+box.Y*place.Scale, box.Width*place.Scale, box.Height*place.Scale
			}
		}
		for i, box := range boxes {
			box.X, box.Y = box.X+origin.X, box.Y+origin.Y
			all[indexes[frame][i]] = box
		}
	}
	return all, nil
}

// Picture is the viewport as a JPEG, with its secrets hidden.
type Picture struct {
	JPEG []byte
	// Marks are where the elements that were asked for are, in percent of the picture.
	Marks []browser.Box
}

// Picture captures the current tab. Given the snapshot that the marked elements are
// from, it does not walk the page, and so leaves an op in progress as it is.
func (t *Toolbox) Picture(ctx context.Context, snap *observe.Snapshot, marked ...*observe.Element) (picture Picture, err error) {
	if snap == nil {
		if snap, err = t.readWithSecrets(ctx); err != nil {
			return picture, err
		}
	}
	if len(marked) > 0 {
		page, err := pagejs.In(t.tabs.Current().Tab.Top()).PageExtent(ctx)
		if err != nil {
			return picture, err
		}
		if picture.Marks, err = boxesOf(ctx, marked, browser.Point{}); err != nil {
			return picture, err
		}
		across, down := 100/page.View.Width, 100/page.View.Height
		for i := range picture.Marks {
			box := &picture.Marks[i]
			box.X, box.Y, box.Width, box.Height = box.X*across, box.Y*down, box.Width*across, box.Height*down
		}
	}
	picture.JPEG, err = t.masked(ctx, snap, false, func(ctx context.Context) ([]byte, error) {
		return t.tabs.Current().Tab.Screenshot(ctx, browser.Shot{})
	})
	return picture, err
}
