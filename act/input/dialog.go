package input

import (
	"context"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/observe"
)

func answerDialog(ctx context.Context, s *runner.Step) error {
	if s.DryRun && s.Before.Dialog == nil {
		return nil
	}
	s.Tracker().AwaitBriefly(ctx, s.Limit(runner.TargetWait), func(state browser.State) bool { return state.Dialog != nil })
	dialog := s.Tracker().State().Dialog
	if dialog == nil {
		return fault.New(fault.NotFound, "no confirm or prompt is open").WithHint("a dialog that the page draws has buttons: click one")
	}
	answer := acceptDialog
	if s.Op.Accept != nil && !*s.Op.Accept {
		answer = dismissDialog
	}
	if err := answer(ctx, s, dialog); err != nil {
		return err
	}
	_, err := s.Settle(ctx, nil)
	return err
}

func dismissDialog(ctx context.Context, s *runner.Step, dialog *browser.Dialog) error {
	permit, err := s.Permit(ctx, act.Intent{Effect: act.Reads, Origin: origin.Of(dialog.URL), Question: dialog.Message})
	if err != nil {
		return err
	}
	return permit.Dismiss(ctx)
}

func acceptDialog(ctx context.Context, s *runner.Step, dialog *browser.Dialog) (err error) {
	text := dialog.Default
	if dialog.Kind == "prompt" && s.Op.Text != "" {
		field := &observe.Element{Role: "textbox", Name: dialog.Message, Field: &observe.Field{Type: "text"}}
		field.Editable = true
		typing := act.Intent{Effect: act.Types, Origin: origin.Of(dialog.URL), Field: field, Question: dialog.Message}
		if _, err := s.PermitAhead(ctx, typing); err != nil {
			return err
		}
		if text, err = s.Reveal(typing); err != nil {
			return err
		}
	}
	button := act.Control{Role: "button", Name: "OK", InDialog: true, Near: dialog.Message, Around: dialog.Message}
	button.OnlyAsks, button.Alerts = dialog.Kind == "confirm", true
	permit, err := s.Permit(ctx, act.Intent{Origin: origin.Of(dialog.URL), Controls: []act.Control{button}, Question: dialog.Message})
	if err != nil {
		return err
	}
	return permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Answer(ctx, true, text) })
}
