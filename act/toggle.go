package act

import (
	"cmp"
	"context"

	"jev/internal/fault"
)

// checkState is read from the page, since checking a box changes no attribute and the snapshot may be behind.
type checkState struct {
	Checked bool `json:"checked"`
	Mixed   bool `json:"mixed"`
}

func (c checkState) String() string {
	switch {
	case c.Mixed:
		return "partly on"
	case c.Checked:
		return "on"
	}
	return "off"
}

func (s *step) toggle(ctx context.Context) error {
	if _, err := s.locate(ctx, need{}); err != nil {
		return err
	}
	if !s.Element.Checkable {
		return fault.New(fault.WrongTarget, "it has no on and off").WithHint("use click")
	}
	now := &checkState{}
	if err := callOn(ctx, s.Element, now, "checkState"); err != nil {
		return err
	}
	want := checkState{Checked: *cmp.Or(s.Op.State, new(!now.Checked))}
	if *now == want {
		return s.permit(ctx, Intent{Effect: Reads})
	}
	if !want.Checked && s.Element.Role == "radio" {
		return fault.New(fault.WrongTarget, "a radio cannot be turned off").WithHint("turn on another of its group")
	}
	// A box with three states may pass through the third on its way.
	for range 2 {
		before := *now
		if err := s.click(ctx); err != nil {
			return err
		}
		if err := callOn(ctx, s.Element, &now, "nextCheckState", before); err != nil || now == nil || *now == want {
			return ignoreMovedOn(err)
		}
		if *now == before {
			break
		}
	}
	return fault.New(fault.NoEffect, "it was clicked and is still %s", now).
		WithHint("observe the page: it may be asking something, or refusing the change")
}
