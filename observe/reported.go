package observe

import (
	"context"
	"encoding/json"
	"strconv"
)

// Reported makes a snapshot of a reading that js/record/recorder.js sent, and returns
// the elements that had the refs. The reading of a frame is set into the page around it.
func (p *Page) Reported(ctx context.Context, sent json.RawMessage, top bool, refs ...int) (*Snapshot, []*Element, error) {
	var r reading
	if err := json.Unmarshal(sent, &r); err != nil {
		return nil, nil, err
	}
	snap := &Snapshot{URL: r.URL, Title: r.Title, Document: r.Document, headingAbove: map[int]int{}}
	var owner frameOwner
	if !top {
		owner = p.addSurroundingPage(ctx, snap, r.Document)
	}
	base := len(snap.Elements)
	snap.add(&r, nil, owner)
	found := make([]*Element, len(refs))
	for i := range snap.Elements {
		el := &snap.Elements[i]
		for n, ref := range refs {
			if i >= base && el.Ref == "e"+strconv.Itoa(ref) {
				found[n] = el
			}
		}
		// Each frame numbered its own.
		el.Ref = "e" + strconv.Itoa(i+1)
	}
	snap.interpret()
	return snap, found, nil
}

// addSurroundingPage reads the top frame as it is now, and returns the iframe that shows the document.
func (p *Page) addSurroundingPage(ctx context.Context, snap *Snapshot, document string) frameOwner {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	top := p.Top()
	var outer reading
	if top.Call(ctx, &outer, "read", Query{}, "", 1) != nil {
		return frameOwner{}
	}
	snap.add(&outer, top, frameOwner{})
	if len(outer.Frames) == 1 {
		return outer.Frames[0]
	}
	for _, owner := range outer.Frames {
		var inner reading
		child, err := top.Child(ctx, "frameElement", owner.ID)
		if err == nil && child.Call(ctx, &inner, "read", Query{}, "", 1) == nil && inner.Document == document {
			return owner
		}
	}
	return frameOwner{}
}
