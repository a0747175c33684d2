package runner

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

// Conclude finishes what the last input began: it leaves the field that was typed into, waits for a save that was
// put off, judges the answer, and reads back the fields that no press has sent. If more input may follow in
// another call, a field that would close is not left.
func (r *Runner) Conclude(ctx context.Context, moreMayFollow bool) (*act.Receipt, error) {
	if r.typing == nil && r.owing == nil && !r.awaitsWrite && r.fields == nil {
		return nil, nil
	}
	s := &Step{Tabs: r.tabs, Started: time.Now(), runner: r}
	if err := s.Follow(ctx); err != nil || s.Before.Dialog != nil {
		return nil, err
	}
	s.beginEvidence()
	occasion := pagejs.End
	if moreMayFollow {
		occasion = pagejs.Pause
	}
	if err := s.flush(ctx, occasion); err != nil {
		return s.Receipt, s.Tabs.Explain(ctx, err)
	}
	return s.Receipt, nil
}

// flush is Conclude within a step, as before an op that opens another page.
func (s *Step) flush(ctx context.Context, occasion pagejs.Occasion) error {
	r := s.runner
	said := r.lastSaid
	if r.typing != nil {
		if _, err := s.leave(ctx, r.typing.node.Node(0), occasion); err != nil {
			return err
		}
	}
	if r.owing != nil {
		if err := s.settleDebts(ctx); err != nil {
			return err
		}
	}
	if r.awaitsWrite || s.traffic().Wrote() {
		if r.lastFrame != nil {
			s.evidence.answer.Said, _ = r.lastFrame.MessagesHeard(ctx)
		}
		refusal, err := s.collect(ctx, Call{})
		r.lastSaid = slices.Concat(said, r.lastSaid)
		if refusal != nil {
			return refusal
		}
		if err != nil {
			return err
		}
	}
	if awaited := s.traffic().Awaited(); r.awaitsWrite && awaited != nil {
		r.awaitsWrite, r.judgedUntil = false, time.Now()
		return fault.New(fault.Timeout, "the site has not answered a %s, and may yet take it", awaited.Method).
			WithHint("look at the site before you send it again; timeout_ms gives an op longer")
	}
	if s.traffic().Wrote() || s.Receipt != nil && s.Receipt.Accepted {
		// The site has taken what was typed, and may have emptied the field for the next.
		r.fields = slices.DeleteFunc(r.fields, func(field *setField) bool {
			if field.typed == "" {
				return false
			}
			held := field.read(ctx)
			return held == nil || *held == ""
		})
	}
	return s.checkFields(ctx)
}

func (s *Step) settleDebts(ctx context.Context) error {
	frame := *s.runner.owing
	s.runner.owing = nil
	err := s.unlessNavigating(ctx, func(ctx context.Context) error {
		answer, err := frame.SettleDebts(ctx)
		answer.Owes = false
		s.hear(frame, answer)
		return err
	})
	if browser.IgnoreMovedOn(err) != nil {
		return err
	}
	return s.Arrive(ctx)
}

// Forgive stops holding a caller to the fields whose change it has been told of.
func (r *Runner) Forgive() {
	r.fields = slices.DeleteFunc(r.fields, func(field *setField) bool { return field.reported })
}
