package act

import (
	"context"
	"slices"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	maxRetakes      = 4
	maxVeiledFrames = 100
	// frameWait keeps a hung advertisement from holding up a picture.
	frameWait = 3 * time.Second
)

// veil hides the secrets of one page while it is captured.
type veil struct {
	secrets Secrets
	top     browser.Frame
	// fields holds the refs of the secret fields.
	fields  map[*observe.Frame][]int
	printed bool
	// drawn lists the frames to lift it from.
	drawn []browser.Frame
}

// veilOrder is mirrored by drawVeil in js/tools/veil.js.
type veilOrder struct {
	Texts   []int  `json:"texts,omitempty"`
	Refs    []int  `json:"refs,omitempty"`
	Frames  []int  `json:"frames,omitempty"`
	Title   string `json:"title,omitempty"`
	Printed bool   `json:"printed"`
}

// veiled captures a page with its secrets hidden, and again if more turned up meanwhile.
func (r *Runner) veiled(ctx context.Context, snap *observe.Snapshot, printed bool, capture func(context.Context) ([]byte, error)) ([]byte, error) {
	v := &veil{secrets: r.Tools.Secrets, top: r.current.Top(), fields: map[*observe.Frame][]int{}, printed: printed}
	for i := range snap.Elements {
		if el := &snap.Elements[i]; el.Field != nil && el.Field.Secret {
			frame, ref := observe.Node(el)
			v.fields[frame] = append(v.fields[frame], ref)
		}
	}
	defer v.lift(ctx)
	if _, err := v.draw(ctx); err != nil {
		return nil, err
	}
	for range maxRetakes {
		var data []byte
		err := within(ctx, navigationWait, func(ctx context.Context) (err error) {
			data, err = capture(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		if added, err := v.draw(ctx); err != nil || added == 0 {
			return data, err
		}
	}
	return nil, errUnveiled
}

var errUnveiled = fault.New(fault.BlockedByPolicy, "the page shows a secret that cannot be hidden, so nothing was saved").
	WithHint("capture the page once the secret is off it")

// draw returns how many more elements it had to hide.
func (v *veil) draw(ctx context.Context) (added int, err error) {
	if !v.secrets.Empty() {
		if added, err = v.overText(ctx, v.top, new(maxVeiledFrames)); err != nil {
			return 0, err
		}
	}
	for frame, refs := range v.fields {
		more, err := v.order(ctx, frame, veilOrder{Refs: refs})
		if err != nil {
			return 0, err
		}
		added += more
	}
	return added, nil
}

// overText hides the whole of a frame below this one that it cannot look into.
func (v *veil) overText(ctx context.Context, frame browser.Frame, framesLeft *int) (added int, err error) {
	var drawable struct {
		Texts  []string
		Frames int
		Title  string
	}
	if err := call(ctx, frame, &drawable, "drawableTexts", v.printed); err != nil {
		return 0, err
	}
	var order veilOrder
	scrubbed := slices.Clone(drawable.Texts)
	v.secrets.ScrubRun(scrubbed)
	for i, text := range scrubbed {
		if text != drawable.Texts[i] {
			order.Texts = append(order.Texts, i)
		}
	}
	if title := v.secrets.Scrub(drawable.Title); v.printed && title != drawable.Title {
		order.Title = title
	}
	for i := range drawable.Frames {
		*framesLeft--
		if *framesLeft < 0 || within(ctx, frameWait, func(ctx context.Context) error {
			child, err := frame.Child(ctx, "embeddedFrame", i)
			if err != nil {
				return err
			}
			more, err := v.overText(ctx, child, framesLeft)
			added += more
			return err
		}) != nil {
			order.Frames = append(order.Frames, i)
		}
	}
	if order.Texts == nil && order.Frames == nil && order.Title == "" {
		return added, nil
	}
	more, err := v.order(ctx, frame, order)
	return added + more, err
}

func (v *veil) order(ctx context.Context, frame browser.Frame, order veilOrder) (int, error) {
	v.drawn, order.Printed = append(v.drawn, frame), v.printed
	var done struct{ Added, Failed int }
	err := call(ctx, frame, &done, "drawVeil", order)
	if err == nil && done.Failed > 0 {
		err = errUnveiled
	}
	// A frame in another process is captured as it was last drawn.
	if err == nil && done.Added > 0 && frame != v.top {
		err = call(ctx, frame, nil, "nextFrames", 2)
	}
	return done.Added, err
}

func (v *veil) lift(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameWait)
	defer cancel()
	for _, frame := range v.drawn {
		_ = frame.Call(ctx, nil, "liftVeil")
	}
}
