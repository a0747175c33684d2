package input

import (
	"context"
	"strings"
	"unicode/utf8"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// completed are the characters that editors answer with an indent or a closing mark when they are typed.
const completed = "\n\t([{<\"'`"

var (
	selectAll = browser.Stroke{Key: "a", Modifiers: []string{act.ShortcutModifier()}}
	// toEnd puts the caret behind a selection.
	toEnd = browser.Stroke{Key: "ArrowRight"}

	plainSpacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "")
)

func needsPaste(s *runner.Step, typing pagejs.Typing, text string) bool {
	return typing.Multiline && text != "" && !s.Op.Slow && (typing.Code || strings.ContainsAny(text, completed))
}

// paste gives text to the focused editor in one piece, which editors take as it is, and reads all of it back.
func paste(ctx context.Context, s *runner.Step, permit runner.Permit, target *runner.Located, text string, replace bool) error {
	node, typing := s.Node(target.Element), target.Typing
	before, err := node.EditorText(ctx, false)
	if err != nil {
		return err
	}
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		if err := placeCaret(ctx, in, typing, replace); err != nil {
			return err
		}
		if err := in.Paste(ctx, text); err != nil || typing.Editor {
			return err
		}
		return completePaste(ctx, in, node, typing, before, text)
	})
	if err != nil {
		return err
	}
	after, err := s.SettleTyped(ctx, target.Element)
	if err != nil || after.Gone {
		return err
	}
	held, err := wholeText(ctx, permit, node, typing, text)
	if err != nil || held == nil {
		return browser.IgnoreMovedOn(err)
	}
	if !holdsText(typing, *held, text, replace) {
		return textDiffers(held.Text, text)
	}
	s.Typed(target.Element, text, func(_ context.Context, now string) bool {
		// What an editor shows of its text changes with the focus.
		return typing.Editor || strings.Contains(now, strings.TrimSpace(plainSpacing.Replace(text)))
	})
	return nil
}

// placeCaret is for editors, which keep a selection of their own.
func placeCaret(ctx context.Context, in runner.Input, typing pagejs.Typing, replace bool) error {
	switch {
	case typing.Editor && replace:
		return in.Press(ctx, selectAll)
	case typing.Code:
		return in.Press(ctx, selectAll, toEnd)
	}
	return nil
}

// completePaste serves a text area that refuses pasting, or that waits for a key before it enables its form.
func completePaste(ctx context.Context, in runner.Input, node pagejs.Node, typing pagejs.Typing, before *pagejs.EditorText, text string) error {
	now, err := node.EditorText(ctx, false)
	if err != nil || now == nil || before == nil {
		return err
	}
	if now.Text == before.Text && now.Text != text {
		err = in.Insert(ctx, text)
	}
	if err != nil || typing.Method != "keys" {
		return err
	}
	return in.Press(ctx, browser.Stroke{Key: "Shift"})
}

// wholeText selects all and asks for a copy, unless what the page shows is all there is.
func wholeText(ctx context.Context, permit runner.Permit, node pagejs.Node, typing pagejs.Typing, want string) (*pagejs.EditorText, error) {
	held, err := node.EditorText(ctx, false)
	if err != nil || held == nil || !typing.Editor || !held.HasFocus {
		return held, err
	}
	if !typing.Code && holdsText(typing, *held, want, true) {
		return held, nil
	}
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error {
		if err := in.Press(ctx, selectAll); err != nil {
			return err
		}
		// Editors follow the selection with their next frame.
		if err := node.NextFrames(ctx, 2); err != nil {
			return err
		}
		held, err = node.EditorText(ctx, true)
		if err != nil {
			return err
		}
		return in.Press(ctx, toEnd)
	})
	return held, err
}

// holdsText is exact, but for a rich-text editor, which may turn spacing and marks into paragraphs and lists.
func holdsText(typing pagejs.Typing, held pagejs.EditorText, want string, replace bool) bool {
	got, want := plainSpacing.Replace(held.Text), plainSpacing.Replace(want)
	switch {
	case typing.Editor && !typing.Code && observe.Letters(want) != "":
		got, want = observe.Letters(got), observe.Letters(want)
	case got == "" && typing.Code:
		// It gives no copy, as a terminal does, so only what it draws can tell.
		return strings.Contains(strings.Join(strings.Fields(held.Drawn), ""), strings.Join(strings.Fields(want), ""))
	case typing.Editor:
		got, want = strings.TrimSuffix(got, "\n"), strings.TrimSuffix(want, "\n")
	}
	return got == want || !replace && strings.HasSuffix(got, want)
}

// textDiffers quotes neither text, since one may hold a secret.
func textDiffers(got, want string) error {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	return fault.New(fault.NoEffect, "the text did not arrive as it is: the field holds %d characters for %d, and differs from line %d on",
		utf8.RuneCountInString(got), utf8.RuneCountInString(want), 1+strings.Count(want[:same], "\n")).
		WithHint("check the field's length, and whether the editor is read-only or formats what is pasted")
}
