package toolbox

import (
	"context"
	"slices"
	"time"

	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	maxRetakes      = 4
	maxMaskedFrames = 100
	// frameWait keeps a hung advertisement from holding up a picture.
	frameWait = 3 * time.Second
)

// mask hides the secrets of one page while it is captured.
type mask struct {
	secrets Secrets
	top     pagejs.Frame
	// fields holds the refs of the secret fields.
	fields  map[*observe.Frame][]int
	printed bool
	// drawn lists the frames to lift it from.
	drawn []pagejs.Frame
}

// masked captures a page with its secrets hidden, and again if more turned up meanwhile.
func (t *Toolbox) masked(ctx context.Context, snap *observe.Snapshot, printed bool, capture func(context.Context) ([]byte, error)) ([]byte, error) {
	m := &mask{secrets: t.Secrets, top: pagejs.In(t.tabs.Current().Tab.Top()), fields: map[*observe.Frame][]int{}, printed: printed}
	for i := range snap.Elements {
		if el := &snap.Elements[i]; el.Field != nil && el.Field.Secret {
			frame, ref := observe.Node(el)
			m.fields[frame] = append(m.fields[frame], ref)
		}
	}
	defer m.lift(ctx)
	if _, err := m.draw(ctx); err != nil {
		return nil, err
	}
	for range maxRetakes {
		var data []byte
		err := browser.Within(ctx, tabs.NavigationWait, func(ctx context.Context) (err error) {
			data, err = capture(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		if added, err := m.draw(ctx); err != nil || added == 0 {
			return data, err
		}
	}
	return nil, errUnmasked
}

var errUnmasked = fault.New(fault.BlockedByPolicy, "the page shows a secret that cannot be hidden, so nothing was saved").
	WithHint("capture the page once the secret is off it")

// draw returns how many more elements it had to hide.
func (m *mask) draw(ctx context.Context) (added int, err error) {
	if !m.secrets.Empty() {
		if added, err = m.overText(ctx, m.top, new(maxMaskedFrames)); err != nil {
			return 0, err
		}
	}
	for frame, refs := range m.fields {
		more, err := m.order(ctx, pagejs.In(frame.Frame), pagejs.Mask{Refs: refs})
		if err != nil {
			return 0, err
		}
		added += more
	}
	return added, nil
}

// overText hides the whole of a frame below this one that it cannot look into.
func (m *mask) overText(ctx context.Context, frame pagejs.Frame, framesLeft *int) (added int, err error) {
	drawable, err := frame.DrawableTexts(ctx, m.printed)
	if err != nil {
		return 0, err
	}
	var order pagejs.Mask
	scrubbed := slices.Clone(drawable.Texts)
	m.secrets.ScrubRun(scrubbed)
	for i, text := range scrubbed {
		if text != drawable.Texts[i] {
			order.Texts = append(order.Texts, i)
		}
	}
	if title := m.secrets.Scrub(drawable.Title); m.printed && title != drawable.Title {
		order.Title = title
	}
	for i := range drawable.Frames {
		*framesLeft--
		if *framesLeft < 0 || browser.Within(ctx, frameWait, func(ctx context.Context) error {
			child, err := frame.EmbeddedFrame(ctx, i)
			if err != nil {
				return err
			}
			more, err := m.overText(ctx, child, framesLeft)
			added += more
			return err
		}) != nil {
			order.Frames = append(order.Frames, i)
		}
	}
	if order.Texts == nil && order.Frames == nil && order.Title == "" {
		return added, nil
	}
	more, err := m.order(ctx, frame, order)
	return added + more, err
}

func (m *mask) order(ctx context.Context, frame pagejs.Frame, order pagejs.Mask) (int, error) {
	m.drawn, order.Printed = append(m.drawn, frame), m.printed
	done, err := frame.DrawMask(ctx, order)
	if err == nil && done.Failed > 0 {
		err = errUnmasked
	}
	// A frame in another process is captured as it was last drawn.
	if err == nil && done.Added > 0 && frame != m.top {
		err = frame.NextFrames(ctx, 2)
	}
	return done.Added, err
}

func (m *mask) lift(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameWait)
	defer cancel()
	for _, frame := range m.drawn {
		_ = frame.LiftMask(ctx)
	}
}
