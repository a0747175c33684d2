package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
	"jev/observe"
)

type runFlags struct {
	browser                  browserFlags
	inputs                   inputFlags
	save                     saveFlag
	task                     agent.Task
	verify, provider, schema string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run --url URL --goal TEXT",
		Short: "Reach a goal that is given in everyday words",
		Example: `  jev run --url https://example.org/contact --goal 'Send "Hello" from kim@example.org' \
    --verify '[{"type": "text_contains", "text": "Message sent"}]'`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.run(command.Context(), &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.task.URL, "url", "", "the page to start on")
	flags.StringVar(&f.task.Goal, "goal", "", "what to do")
	flags.StringVar(&f.verify, "verify", "", "the `CHECKS` that prove it: a list in JSON or YAML, @file or -")
	flags.StringVar(&f.provider, "provider", "", "typesafe, openrouter, chat or builtin (default: the first that is set up)")
	flags.StringVar(&f.schema, "schema", "", "return data that meets the JSON Schema in this `FILE` (needs a chat model)")
	flags.BoolVar(&f.task.Vision, "vision", false, "let the model be sent screenshots, with secrets masked")
	flags.IntVar(&f.task.MaxSteps, "max-steps", 50, "stop after this many ops")
	flags.Float64Var(&f.task.MaxCostUSD, "max-cost", 0, "stop once models have cost this many `DOLLARS`")
	f.save.register(command)
	f.inputs.register(command)
	f.browser.register(command)
	return command
}

func (a *app) run(ctx context.Context, f *runFlags) (err error) {
	task := f.task
	if err := f.browser.needURL(task.URL); err != nil {
		return err
	}
	if task.Goal == "" || task.MaxSteps < 1 {
		return fault.New(fault.BadInput, "--goal is missing, or --max-steps is below 1").WithHint(`say what to do, such as --goal 'Search for "teapot"'`)
	}
	if task.Checks, err = a.readChecks(f.verify); err != nil {
		return err
	}
	if f.schema != "" {
		if task.Schema, err = readFile(f.schema); err != nil {
			return err
		}
	}
	var decider string
	if task.Decider, decider, err = chooseDecider(f.provider, a.getenv); err != nil {
		return err
	}
	if err := a.checkSave(ctx, f.save); err != nil {
		return err
	}
	var done func()
	if task.Inputs, done, err = a.inputs(&f.inputs); err != nil {
		return err
	}
	defer done()
	if a.interactive {
		task.Choose = a.askWhich
	}
	if a.interactive && f.browser.options.Headed {
		task.Help = func(ctx context.Context, need string) bool {
			return a.askYes(ctx, "blocked: "+observe.Printable(need)+"\nDeal with it in the browser's window. Go on?")
		}
	}
	return a.withSession(ctx, &f.browser, func(ctx context.Context, session *agent.Session) error {
		fmt.Fprintln(a.stderr, a.paint(faint, "decider: "+decider))
		result := a.recorded(ctx, session, f.save, task.Goal, &f.inputs, func() agent.Result { return session.Run(ctx, task) })
		a.history().KeepCall(ctx, session, "goal", task.Goal, result)
		return a.finish(result)
	})
}
