package toolbox

import (
	"context"

	"jev/act"
	"jev/act/input"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// ownClipboard fails until a write has taken the pages off the system's clipboard, which jev never reads.
func (t *Toolbox) ownClipboard() (browser.Clipboard, error) {
	if !t.ownsClipboard {
		return nil, fault.New(fault.NotFound, "the session has no clipboard of its own yet").
			WithHint(`put {"op": "clipboard", "action": "write"} before the op that copies`)
	}
	return tabs.Extra[browser.Clipboard](t.tabs, "a clipboard")
}

func (t *Toolbox) useClipboard(ctx context.Context, s *runner.Step) error {
	if s.Op.Action == "write" || s.Op.Action == "" && s.Op.Text != "" {
		return t.writeClipboard(ctx, s)
	}
	if _, err := t.subject(ctx, s); err != nil {
		return err
	}
	clipboard, err := t.ownClipboard()
	if err == nil {
		s.Output = printableLines(observe.Clip(t.Secrets.Scrub(clipboard.Copied()), maxOutput))
	}
	return err
}

func (t *Toolbox) writeClipboard(ctx context.Context, s *runner.Step) error {
	pages, err := tabs.Extra[interface {
		browser.Preloader
		browser.Clipboard
	}](t.tabs, "a clipboard")
	if err != nil {
		return err
	}
	permit, err := s.Permit(ctx, act.Intent{})
	if err != nil {
		return err
	}
	return permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		script := pagejs.OwnClipboard(s.Op.Text)
		if err := pages.Preload(ctx, script); err != nil {
			return err
		}
		t.ownsClipboard = true
		pages.Copy(s.Op.Text)
		_, err := in.Eval(ctx, s.Top(), script)
		return err
	})
}

func (t *Toolbox) paste(ctx context.Context, s *runner.Step) error {
	return input.Paste(ctx, s, func() (string, error) {
		clipboard, err := t.ownClipboard()
		if err != nil {
			return "", err
		}
		return clipboard.Copied(), nil
	})
}
