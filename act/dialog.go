package act

import (
	"cmp"
	"context"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

func (s *step) answerDialog(ctx context.Context) error {
	accept := *cmp.Or(s.Op.Accept, new(true))
	if s.DryRun && s.before.Dialog == nil {
		return nil
	}
	awaitBriefly(ctx, s.page, s.wait(targetWait), func(state browser.State) bool { return state.Dialog != nil })
	dialog := s.page.Tab.Tracker().State().Dialog
	if dialog == nil {
		return fault.New(fault.NotFound, "no confirm or prompt is open").WithHint("a dialog that the page draws has buttons: click one")
	}
	origin := originOf(dialog.URL)
	intent := Intent{Effect: Reads, Origin: origin}
	if accept {
		intent.Effect, intent.Controls = Presses, []Control{{Role: "button", Name: "OK", InDialog: true, Near: dialog.Message, Around: dialog.Message}}
	}
	text := dialog.Default
	if accept && dialog.Kind == "prompt" && s.Op.Text != "" {
		field := &observe.Element{Role: "textbox", Name: dialog.Message, Field: &observe.Field{Type: "text"}, State: observe.State{Editable: true}}
		typing := Intent{Effect: Types, Origin: origin, Field: field}
		err := s.ask(ctx, typing)
		if err == nil {
			text, err = s.Reveal(typing, s.Op.Text)
		}
		if err != nil {
			return err
		}
	}
	if err := s.permit(ctx, intent); err != nil {
		return err
	}
	if err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Answer(ctx, accept, text) }); err != nil {
		return err
	}
	_, err := s.settle(ctx, nil, false)
	return err
}
