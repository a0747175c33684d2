package input

import (
	"context"
	"errors"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
)

func eval(ctx context.Context, s *runner.Step) error {
	permit, err := s.Permit(ctx, act.Intent{Origin: origin.Of(s.Before.URL)})
	if err != nil {
		return err
	}
	if err := s.Top().BeginOp(ctx); err != nil {
		return err
	}
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		value, err := in.Eval(ctx, s.Top(), s.Op.JS)
		s.Output = string(value)
		return err
	})
	if thrown, ok := errors.AsType[browser.ScriptError](err); ok {
		return fault.New(fault.BrowserError, "the script threw: %s", thrown).WithHint("mend the script")
	}
	if err != nil {
		return err
	}
	_, err = s.Settle(ctx, nil)
	return err
}
