package toolbox

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/observe"
)

// label is a ref to draw, and its element's box from the picture's corner.
type label struct {
	ref string
	box browser.Box
}

func labelsOf(ctx context.Context, s *runner.Step, snap *observe.Snapshot, area browser.Box) ([]label, error) {
	page, err := s.Top().PageExtent(ctx)
	if err != nil {
		return nil, err
	}
	controls := snap.Within("", func(el *observe.Element) bool {
		return !el.Covered && !el.Incidental && (!el.Offscreen || area != page.View)
	})
	boxes, err := boxesOf(ctx, controls, browser.Point{X: page.View.X - area.X, Y: page.View.Y - area.Y})
	labels := make([]label, len(boxes))
	for i, box := range boxes {
		labels[i] = label{controls[i].Ref, box}
	}
	return labels, err
}

// drawLabels draws on a PNG that is width CSS pixels across. The page itself is not touched.
func drawLabels(picture []byte, labels []label, width float64, asPNG bool) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / width
	ink, face := image.NewUniform(color.RGBA{R: 200, B: 90, A: 255}), basicfont.Face7x13
	for _, l := range labels {
		box := image.Rect(int(l.box.X*scale), int(l.box.Y*scale), int((l.box.X+l.box.Width)*scale), int((l.box.Y+l.box.Height)*scale))
		if box = box.Intersect(canvas.Rect); box.Empty() {
			continue
		}
		left, top, right, bottom := box.Min.X, box.Min.Y, box.Max.X, box.Max.Y
		tag := image.Rect(0, 0, len(l.ref)*face.Advance+4, face.Height).Add(image.Pt(left, max(0, top-face.Height)))
		for _, part := range []image.Rectangle{
			tag, image.Rect(left, top, right, top+1), image.Rect(left, bottom-1, right, bottom),
			image.Rect(left, top, left+1, bottom), image.Rect(right-1, top, right, bottom),
		} {
			draw.Draw(canvas, part, ink, image.Point{}, draw.Src)
		}
		(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+2, tag.Min.Y+face.Ascent)}).DrawString(l.ref)
	}
	var out bytes.Buffer
	if asPNG {
		err = png.Encode(&out, canvas)
	} else {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 90})
	}
	return out.Bytes(), err
}
