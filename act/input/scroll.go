package input

import (
	"cmp"
	"context"
	"fmt"

	"jev/act/runner"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

func scroll(ctx context.Context, s *runner.Step) error {
	if s.Op.HasTarget() {
		if _, err := s.Locate(ctx, pagejs.Need{}); err != nil {
			return err
		}
	}
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	amount := cmp.Or(s.Op.Amount, 600)
	by := map[string][2]int{"down": {0, amount}, "up": {0, -amount}, "right": {amount, 0}, "left": {-amount, 0}}[cmp.Or(s.Op.Dir, "down")]
	node := s.Node(s.Element)
	distance, err := node.Scroll(ctx, by[0], by[1])
	if err != nil {
		return err
	}
	if distance == nil {
		return fault.New(fault.NoEffect, "it has nothing to scroll that way").WithHint("name the list or pane itself, or no target for the page")
	}
	if *distance < amount {
		s.Output = fmt.Sprintf("reached the end after %d px", *distance)
	}
	_, err = s.SettleAt(ctx, node.Node(0))
	return err
}
