package providers

// Drawing is a canvas, an SVG picture or one of its shapes, in CSS pixels from the viewport's corner.
type Drawing struct {
	// Kind is its tag: "canvas", "svg", "circle" and so on. Colour is as CSS writes it, or "".
	Kind, Colour        string
	X, Y, Width, Height int
}

// Holds reports whether a point is in the drawing's box.
func (d Drawing) Holds(x, y int) bool {
	return d.X <= x && x < d.X+d.Width && d.Y <= y && y < d.Y+d.Height
}

// Screenshot is the viewport with its secrets masked. Width and Height are the viewport's, in CSS pixels.
type Screenshot struct {
	JPEG          []byte
	Width, Height int
}
