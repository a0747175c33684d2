package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/bundle"
	"jev/cmd/internal/cli"
	"jev/macros"
)

type replayFlags struct {
	browser                     browserFlags
	rows                        rowsFlags
	inputs                      inputFlags
	url, goal, verify, provider string
	signIn                      string
	version                     int
	from                        int
	resume, dryRun              bool
	heal                        bool
}

func (a *app) macroRunCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "run NAME|FILE",
		Short: "Replay a macro with new values and no model",
		Example: `  jev macro run invite --param email=lee@example.org
  jev macro run invite --rows people.csv --out results.csv --jobs 4`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeMacro,
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(f.rows.checkUnused(command), cli.NotTogether(command, "dry-run", "heal", "resume")); err != nil {
				return err
			}
			return a.replay(command.Context(), args[0], &f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.url, "url", "", "start on this page instead of the macro's")
	flags.StringVar(&f.verify, "verify", "", "use these `CHECKS` instead of the macro's: a list in JSON or YAML, @file or -")
	flags.StringVar(&f.signIn, "sign-in", "", "run this `MACRO` when the site asks for a sign-in (default: the macro's sign_in)")
	flags.BoolVar(&f.resume, "resume", false, "in a --session, go on from the step that stopped, with its values")
	flags.IntVar(&f.from, "from", 0, "start at step `N` of the top level")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the macro and the rows, show what the first would do, and send nothing")
	flags.BoolVar(&f.heal, "heal", false, "if a target is gone, let the decider finish, and save the new path if the checks pass")
	flags.StringVar(&f.goal, "goal", "", "with --heal, use this goal instead of the macro's")
	flags.StringVar(&f.provider, "provider", "", "with --heal: typesafe, openrouter, chat or builtin")
	f.inputs.register(command)
	f.browser.register(command)
	f.rows.register(command)
	return versionFlag(command, &f.version)
}

func (a *app) macros() bundle.Source { return bundle.Source{Home: a.home()} }

func (a *app) loadMacro(ctx context.Context, name string, f *replayFlags) (macro macros.Macro, err error) {
	macro, err = a.macros().Find(ctx, name, f.version)
	if err != nil {
		return macro, err
	}
	macro.Goal = cmp.Or(f.goal, macro.Goal)
	if f.verify != "" {
		macro.Checks, err = a.readChecks(f.verify)
	}
	return macro, cmp.Or(err, f.browser.needURL(cmp.Or(f.url, macro.URL)))
}

func (a *app) replay(ctx context.Context, name string, f *replayFlags) (err error) {
	replay := agent.Replay{URL: f.url, Resume: f.resume, From: f.from, DryRun: f.dryRun}
	if replay.Macro, err = a.loadMacro(ctx, name, f); err != nil {
		return err
	}
	flow, err := a.macros().Gather(ctx, replay.Macro, f.signIn)
	if err != nil {
		return err
	}
	replay.Load, replay.SignIn = flow.Load, flow.SignIn
	var healed *macros.Draft
	if f.heal {
		if replay.Heal, _, err = chooseDecider(f.provider, a.getenv); err != nil {
			return err
		}
		replay.OnHealed = func(draft macros.Draft) { healed = &draft }
	}
	if f.rows.Plan.Rows.Path != "" {
		f.rows.trace, f.inputs.trace = f.inputs.trace, ""
	}
	var done func()
	if replay.Inputs, done, err = a.inputs(&f.inputs); err != nil {
		return err
	}
	defer done()
	if f.rows.Plan.Rows.Path != "" {
		return a.replayRows(ctx, flow, replay, f)
	}
	if err := replay.Check(); err != nil {
		return err
	}
	records, err := a.checkRecords(f.rows.Plan.Records, flow, f.dryRun)
	if err != nil {
		return err
	}
	if f.heal && len(replay.Macro.Checks) == 0 {
		fmt.Fprintln(a.stderr, "the macro has no checks, so a healed path will not be saved; give some with --verify")
	}
	return a.withSession(ctx, &f.browser, func(ctx context.Context, session *agent.Session) error {
		goesOn := f.resume || f.from > 1
		result := writingRecords(records, flow, goesOn, &replay.Inputs, func() agent.Result { return session.Replay(ctx, replay) })
		if healed != nil {
			a.save(ctx, *healed, &f.inputs, &result)
		}
		if !f.dryRun {
			a.history().KeepCall(ctx, session, "macro", name, result)
		}
		return a.finish(result)
	})
}
