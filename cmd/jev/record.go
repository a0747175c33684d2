package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/macros"
)

type recordFlags struct {
	browser browserFlags
	inputs  inputFlags
	shown   agent.Demonstration
	verify  string
}

func (a *app) macroRecordCommand() *cobra.Command {
	var f recordFlags
	command := &cobra.Command{
		Use:     "record NAME --url URL",
		Short:   "Open a window and save what you do in it as a macro",
		Example: `  jev macro record invite --url https://example.org/team --param email=kim@example.org`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			f.shown.Name = args[0]
			return a.record(command.Context(), &f)
		},
	}
	command.Flags().StringVar(&f.shown.URL, "url", "", "the page to start on")
	command.Flags().StringVar(&f.shown.Goal, "goal", "", "what the steps achieve, for jev macro run --heal")
	command.Flags().StringVar(&f.verify, "verify", "", "the `CHECKS` that each replay must pass: a list in JSON or YAML, @file or -")
	f.inputs.RegisterValues(command)
	f.inputs.RegisterAccess(command)
	f.browser.register(command)
	withoutSession(command)
	return command
}

func (a *app) record(ctx context.Context, f *recordFlags) (err error) {
	shown := f.shown
	if err := cmp.Or(f.browser.needURL(shown.URL), a.checkSave(ctx, saveFlag(shown.Name))); err != nil {
		return err
	}
	options, err := a.browserOptions(&f.browser)
	if err != nil {
		return err
	}
	if shown.Checks, err = a.readChecks(f.verify); err != nil {
		return err
	}
	if shown.Inputs, err = f.inputs.Resolve(a.getenv); err != nil {
		return err
	}
	recording, finish := context.WithCancel(ctx)
	defer finish()
	if f.browser.timeout > 0 {
		defer time.AfterFunc(time.Duration(f.browser.timeout), finish).Stop()
	}
	shown.OnStep, shown.OnReady = a.printStep, func() {
		fmt.Fprintln(a.stderr, "recording: do the task in the window, then close it or press Ctrl-C here")
	}
	shown.OnWarning = func(warning string) { printLines(a.stderr, "warning: "+warning) }
	draft, err := agent.RecordPerson(recording, options, shown)
	if err != nil {
		return macros.KeepUnsaved(a.home(), draft.Macro, err)
	}
	result := agent.Result{Status: agent.Done}
	if a.save(ctx, draft, &f.inputs, &result); result.Error != nil {
		return result.Error
	}
	if a.json {
		return a.printJSON(map[string]any{"status": result.Status, "saved": result.Saved})
	}
	a.printSaved(result.Saved)
	return nil
}
