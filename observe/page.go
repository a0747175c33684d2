package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
)

const (
	maxFrames = 50
	// frameLimit keeps one hung advertisement from hiding the whole page.
	frameLimit = 3 * time.Second
)

// Page reads one tab, and keeps its refs in sequence.
type Page struct {
	Tab      browser.View
	document string
	nextRef  int
	last     *Snapshot
	// navigations is the tab's count when last was read.
	navigations int
}

// Frame is one frame of a snapshot.
type Frame struct {
	browser.Frame
	// Parent is nil for the top frame. Owner is the id that the parent's scripts know its iframe element by.
	Parent *Frame
	Owner  int
}

// Query names elements to read although they are no controls: all of a role,
// or with no role, whatever has exactly this text or label.
type Query struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Shape is a Collection's. It keeps a run of cards a collection when only one is left.
	Shape string `json:"shape,omitempty"`
	// Brief passes over the far rows of a huge page. No target is looked for in such a snapshot.
	Brief bool `json:"brief,omitempty"`
}

// Query returns what to read beside the controls in order to find the target.
func (t Target) Query() Query {
	if t.Role == "clickable" {
		t.Role = ""
	}
	return Query{Role: t.Role, Name: strings.ToLower(strings.Join(strings.Fields(t.Name), " "))}
}

// Node returns the frame of an element, and the number that its scripts know it by.
func Node(el *Element) (*Frame, int) {
	number, _ := strconv.Atoi(el.Ref[1:])
	return el.frame, number
}

// Top returns the top frame.
func (p *Page) Top() *Frame { return &Frame{Frame: p.Tab.Top()} }

// Last returns the latest snapshot if that is whole, or nil.
func (p *Page) Last() *Snapshot {
	if p.last == nil || p.last.UnreadRows > 0 {
		return nil
	}
	return p.last
}

// Read walks the page. It waits out a navigation; behind a native dialog it returns the last snapshot.
func (p *Page) Read(ctx context.Context, query Query) (*Snapshot, error) {
	tracker := p.Tab.Tracker()
	for {
		err := tracker.Await(ctx, func(state browser.State) bool { return state.Stage != browser.Navigating })
		if err == nil {
			err = p.read(ctx, query)
		}
		switch dialog := tracker.State().Dialog; {
		case err == nil:
			return p.last, nil
		case errors.Is(err, browser.ErrDialog) && dialog != nil:
			return p.behind(dialog), nil
		case !errors.Is(err, browser.ErrGone) && !errors.Is(err, browser.ErrDialog):
			return nil, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (p *Page) behind(dialog *browser.Dialog) *Snapshot {
	snap := Snapshot{URL: p.Tab.Tracker().State().URL}
	if p.last != nil {
		snap = *p.last
	}
	snap.Prompt = &Prompt{Kind: dialog.Kind, Message: dialog.Message, Default: dialog.Default}
	return &snap
}

func (p *Page) read(ctx context.Context, query Query) error {
	if state := p.Tab.Tracker().State(); state.Navigations != p.navigations && state.Dialog == nil {
		// A huge page's snapshot is not held while the next page is read.
		p.last, p.navigations = nil, state.Navigations
	}
	top := p.Top()
	r, err := readFrame(ctx, top.Frame, query, cmp.Or(p.document, "none"), p.nextRef)
	if err != nil {
		return err
	}
	if r.TooLarge {
		return fault.New(fault.LimitReached, "the page has over a million elements").WithHint("open a smaller part of it, such as one page of a list")
	}
	p.document, p.nextRef, p.last = r.Document, r.NextRef, nil
	snap := &Snapshot{
		URL: r.URL, Title: r.Title, Document: r.Document, Loading: r.Loading, ScrollY: r.ScrollY, ScrollMax: r.ScrollMax,
		headingAbove: map[int]int{},
	}
	if strings.HasPrefix(r.URL, "chrome-error:") || strings.HasPrefix(r.URL, "about:neterror") {
		snap.URL = p.Tab.Tracker().State().URL
	}
	snap.add(&r, top, frameOwner{})
	p.readChildren(ctx, snap, top, r.Frames, query)
	snap.interpret()
	if snap.UnreadRows > 0 {
		snap.Notes = append(snap.Notes, fmt.Sprintf("%d more rows, far from the view, are not counted here; ops and find reach them", snap.UnreadRows))
	}
	p.last = snap
	return ctx.Err()
}

// readFrame walks one frame, and again whenever that has led to a closed shadow root.
func readFrame(ctx context.Context, frame browser.Frame, query Query, top string, nextRef int) (reading, error) {
	for {
		var r reading
		err := frame.Call(ctx, &r, "read", query, top, nextRef)
		revealer, canReveal := frame.(browser.Revealer)
		found := false
		for i := 0; canReveal && i < r.Suspects; i++ {
			revealed, _ := revealer.RevealRoot(ctx, "adoptClosedRoot", "suspectAt", i)
			found = found || revealed
		}
		if !found {
			return r, err
		}
	}
}

// readChildren passes over a frame that is loading, gone or hung; the next read will try it again.
func (p *Page) readChildren(ctx context.Context, snap *Snapshot, parent *Frame, owners []frameOwner, query Query) {
	for _, owner := range owners {
		if len(snap.Frames) >= maxFrames {
			snap.Unread++
			continue
		}
		var r reading
		frameCtx, cancel := context.WithTimeout(ctx, frameLimit)
		child, err := parent.Child(frameCtx, "frameElement", owner.ID)
		if err == nil {
			r, err = readFrame(frameCtx, child, query, "", p.nextRef)
		}
		cancel()
		if err != nil || r.TooLarge {
			snap.Unread++
			snap.Notes = append(snap.Notes, "a frame could not be read")
			continue
		}
		p.nextRef = r.NextRef
		frame := &Frame{Frame: child, Parent: parent, Owner: owner.ID}
		snap.Frames = append(snap.Frames, r.URL)
		snap.add(&r, frame, owner)
		for i := range r.Frames {
			r.Frames[i].Bits |= owner.Bits
		}
		p.readChildren(ctx, snap, frame, r.Frames, query)
	}
}
