package pagejs

import (
	"context"
	"encoding/json"

	"jev/internal/browser"
)

// Extent is the viewport and the whole document.
type Extent struct{ View, Whole browser.Box }

// PageExtent measures the frame.
func (f Frame) PageExtent(ctx context.Context) (Extent, error) {
	return ask[Extent](ctx, f, "pageExtent")
}

// Drawing is a canvas, an SVG picture or one of its shapes, in the frame's viewport.
type Drawing struct {
	Kind, Colour        string
	X, Y, Width, Height int
}

// Drawings lists what the frame draws on screen.
func (f Frame) Drawings(ctx context.Context) ([]Drawing, error) {
	return ask[[]Drawing](ctx, f, "drawings")
}

// NextPageControls returns the refs of the controls that the frame marks as leading to a next page.
func (f Frame) NextPageControls(ctx context.Context) ([]int, error) {
	return ask[[]int](ctx, f, "nextPageControls")
}

// BoxesOfRefs measures elements from the frame's viewport. One that is gone has no size.
func (f Frame) BoxesOfRefs(ctx context.Context, refs []int) ([]browser.Box, error) {
	return ask[[]browser.Box](ctx, f, "boxesOfRefs", refs)
}

// Place is where a frame's content is drawn, and at what scale.
type Place struct{ X, Y, Scale float64 }

// PlaceOfFrame returns that of a child frame.
func (f Frame) PlaceOfFrame(ctx context.Context, owner int) (Place, error) {
	return ask[Place](ctx, f, "placeOfFrame", owner)
}

// BringIntoView scrolls no further than it must.
func (n Node) BringIntoView(ctx context.Context) error {
	return run(ctx, n.Frame, "bringIntoView", n.Ref)
}

// Part is a piece of visible content. It mirrors ReadablePart in js/tools/readable.js.
type Part struct {
	Text       string
	Ref, Frame int
	Tag        string
	Attributes map[string]string
	Children   []Part
}

// ReadableTree returns the visible content of the element, or with Ref 0 of the frame.
func (n Node) ReadableTree(ctx context.Context) ([]Part, error) {
	return ask[[]Part](ctx, n.Frame, "readableTree", n.Ref)
}

// ReadableFrame returns the frame that a Part names.
func (f Frame) ReadableFrame(ctx context.Context, number int) (Frame, error) {
	return f.child(ctx, "readableFrame", number)
}

// Drawable is the text that a picture of a frame could show, and how many frames it embeds.
type Drawable struct {
	Texts  []string
	Frames int
	Title  string
}

// DrawableTexts returns that of a picture, or with printed of a PDF.
func (f Frame) DrawableTexts(ctx context.Context, printed bool) (Drawable, error) {
	return ask[Drawable](ctx, f, "drawableTexts", printed)
}

// EmbeddedFrame returns one of the frames that Drawable counts.
func (f Frame) EmbeddedFrame(ctx context.Context, index int) (Frame, error) {
	return f.child(ctx, "embeddedFrame", index)
}

// Mask says what to hide: texts and frames by their place in Drawable, and elements by ref.
type Mask struct {
	Texts   []int  `json:"texts,omitempty"`
	Refs    []int  `json:"refs,omitempty"`
	Frames  []int  `json:"frames,omitempty"`
	Title   string `json:"title,omitempty"`
	Printed bool   `json:"printed"`
}

// Masked counts the elements that were newly hidden, and those that could not be.
type Masked struct{ Added, Failed int }

// DrawMask hides things until LiftMask.
func (f Frame) DrawMask(ctx context.Context, mask Mask) (Masked, error) {
	return ask[Masked](ctx, f, "drawMask", mask)
}

// LiftMask shows all that DrawMask hid.
func (f Frame) LiftMask(ctx context.Context) error { return run(ctx, f, "liftMask") }

// StoredItem is one entry of local storage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StoredItems lists the origin's local storage.
func (f Frame) StoredItems(ctx context.Context) ([]StoredItem, error) {
	return ask[[]StoredItem](ctx, f, "storedItems")
}

// StoreItems adds to the origin's local storage.
func (f Frame) StoreItems(ctx context.Context, items []StoredItem) error {
	return run(ctx, f, "storeItems", items)
}

// HasDatabases reports whether the origin keeps anything in IndexedDB.
func (f Frame) HasDatabases(ctx context.Context) (bool, error) {
	return ask[bool](ctx, f, "hasDatabases")
}

// ClearSessionStorage empties that of the frame.
func (f Frame) ClearSessionStorage(ctx context.Context) error {
	return run(ctx, f, "clearSessionStorage")
}

// TimezoneNamed returns a zone's proper spelling, or "" if the browser knows none.
func (f Frame) TimezoneNamed(ctx context.Context, name string) (string, error) {
	return ask[string](ctx, f, "timezoneNamed", name)
}

// PageTool mirrors PageTool in js/tools/webmcp.js. All of it is the page's own word.
type PageTool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Origin      string          `json:"origin"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
}

// ToolReply is what came of calling a PageTool. Changed says that it was not called.
type ToolReply struct {
	Changed         bool
	Result, Failure string
}

// ListPageTools returns nil where the browser has no WebMCP.
func (f Frame) ListPageTools(ctx context.Context) ([]PageTool, error) {
	return ask[[]PageTool](ctx, f, "listPageTools")
}

// Request is one that a frame sends to its own origin. Limit is the most bytes of the answer.
type Request struct {
	Method, URL, Body string
	Headers           map[string]string
	Limit             int
}

// Fetched is the answer to a Request. With no Status, Failure says why.
type Fetched struct {
	Status        int
	Type, Failure string
	Body          []byte
	TooLarge      bool
}

// Vitals returns the document's web vitals so far, as JSON.
func (f Frame) Vitals(ctx context.Context) (json.RawMessage, error) {
	return ask[json.RawMessage](ctx, f, "vitals")
}
