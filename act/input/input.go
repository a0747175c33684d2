// Package input performs the ops that work a page as a person would, with trusted input, and reads their effect back.
package input

import (
	"context"

	"jev/act/runner"
)

// Executors returns those of the ops in this package.
func Executors() runner.Executors {
	history := func(delta int) runner.Executor {
		return func(ctx context.Context, s *runner.Step) error { return traverse(ctx, s, delta) }
	}
	return runner.Executors{
		"click": click, "dblclick": doubleClick, "click_at": clickPoint, "hover": hover, "drag": drag, "scroll": scroll,
		"type": typeText, "select": selectOption, "toggle": toggle, "upload": upload, "keys": pressKeys, "dialog": answerDialog,
		"nav": navigate, "back": history(-1), "forward": history(1), "reload": history(0), "tab": manageTabs, "eval": eval,
		"wait": pause, "wait_for_ref": waitForTarget, "wait_for_gone": waitForAbsence, "wait_for_text": waitForText,
		"wait_for_url": waitForURL, "wait_for_load": waitForLoad, "wait_for_network": waitForQuiet,
	}
}
