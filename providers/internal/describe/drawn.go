package describe

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"

	"jev/providers"
)

const maxDrawings = 60

// Drawings asks the page what it draws.
func Drawings(ctx context.Context, request providers.Request) []providers.Drawing {
	if request.Drawings == nil {
		return nil
	}
	drawings := request.Drawings(ctx)
	return drawings[:min(len(drawings), maxDrawings)]
}

// Drawing gives a drawn thing's kind, colour, centre and size.
func Drawing(d providers.Drawing) string {
	kind := d.Kind
	if d.Colour != "" {
		kind += " in " + d.Colour
	}
	return fmt.Sprintf("%s, centre %d,%d, size %dx%d", kind, d.X+d.Width/2, d.Y+d.Height/2, d.Width, d.Height)
}

// AddDrawings tells of what the page's text leaves out.
func (p *Page) AddDrawings(drawings []providers.Drawing) {
	for _, d := range drawings {
		p.Drawn = append(p.Drawn, Drawing(d))
	}
}

// Base64 scales a screenshot to a size and encodes it.
func Base64(shot providers.Screenshot, width, height int) (string, error) {
	picture, err := jpeg.Decode(bytes.NewReader(shot.JPEG))
	if err != nil {
		return "", err
	}
	size := image.Rect(0, 0, width, height)
	if picture.Bounds() == size {
		return base64.StdEncoding.EncodeToString(shot.JPEG), nil
	}
	scaled := image.NewRGBA(size)
	draw.BiLinear.Scale(scaled, size, picture, picture.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, scaled, nil)
	return base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
