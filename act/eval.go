package act

import (
	"context"
	"errors"

	"jev/internal/browser"
	"jev/internal/fault"
)

func (s *step) eval(ctx context.Context) error {
	if err := s.permit(ctx, Intent{Origin: originOf(s.before.URL)}); err != nil {
		return err
	}
	if err := call(ctx, s.page.Top(), nil, "beginOp"); err != nil {
		return err
	}
	err := s.send(ctx, func(ctx context.Context) error {
		value, err := s.page.Top().Eval(ctx, s.Op.JS)
		s.Output = string(value)
		return err
	})
	if thrown, ok := errors.AsType[browser.ScriptError](err); ok {
		return fault.New(fault.BrowserError, "the script threw: %s", thrown).WithHint("mend the script")
	}
	if err != nil {
		return err
	}
	_, err = s.settle(ctx, nil, false)
	return err
}
