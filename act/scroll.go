package act

import (
	"cmp"
	"context"
	"fmt"

	"jev/observe"
)

func (s *step) scroll(ctx context.Context) error {
	frame, ref := s.page.Top(), 0
	if s.Op.Target != (observe.Target{}) {
		if _, err := s.locate(ctx, need{}); err != nil {
			return err
		}
		frame, ref = observe.Node(s.Element)
	}
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	amount := cmp.Or(s.Op.Amount, 600)
	by := map[string][2]int{"down": {0, amount}, "up": {0, -amount}, "right": {amount, 0}, "left": {-amount, 0}}[cmp.Or(s.Op.Dir, "down")]
	var distance int
	if err := call(ctx, frame, &distance, "scroll", ref, by[0], by[1]); err != nil {
		return err
	}
	if distance < amount {
		s.Output = fmt.Sprintf("reached the end after %d px", distance)
	}
	_, err := s.settleIn(ctx, frame, 0, false)
	return err
}
