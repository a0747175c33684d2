package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
)

type actFlags struct {
	browser           browserFlags
	inputs            inputFlags
	batch             agent.Batch
	ops, verify, goal string
	records           string
	save              saveFlag
	observe           bool
}

func (a *app) actCommand() *cobra.Command {
	var f actFlags
	command := &cobra.Command{
		Use:   "act --url URL --ops OPS",
		Short: "Run ops on a page, with no model",
		Example: `  jev act --url https://example.org/search --ops '[
    {"op": "type", "name": "Search", "text": "teapot", "submit": true},
    {"op": "click", "role": "link", "name": "Blue teapot"}]'`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.act(command.Context(), &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.batch.URL, "url", "", "the page to start on")
	flags.StringVar(&f.ops, "ops", "", "the `OPS`: a list in JSON or YAML, @file or -")
	flags.StringVar(&f.verify, "verify", "", "the `CHECKS` that prove it: a list in JSON or YAML, @file or -")
	flags.BoolVar(&f.batch.DryRun, "dry-run", false, "show what would run and what would be stopped, and send nothing")
	flags.BoolVar(&f.observe, "observe", false, "print the page afterwards, as jev observe does")
	flags.StringVar(&f.goal, "goal", "", "with --save, what the ops achieve, for jev macro run --heal")
	flags.StringVar(&f.records, "records", "", "write what the flow emits to this .csv, .tsv or .jsonl `FILE`, as it comes")
	f.save.register(command)
	f.inputs.register(command)
	f.browser.register(command)
	return command
}

func (a *app) act(ctx context.Context, f *actFlags) (err error) {
	batch := f.batch
	batch.Last = a.kept == nil
	if err := f.browser.needURL(batch.URL); err != nil {
		return err
	}
	if f.ops == "" {
		return fault.New(fault.BadInput, "--ops is missing").WithHint(`give a JSON array such as [{"op": "click", "name": "Save"}]`)
	}
	if batch.Ops, err = a.readOps(f.ops); err != nil {
		return err
	}
	if batch.Checks, err = a.readChecks(f.verify); err != nil {
		return err
	}
	if err := a.checkSave(ctx, f.save); err != nil {
		return err
	}
	var done func()
	if batch.Inputs, done, err = a.inputs(&f.inputs); err != nil {
		return err
	}
	defer done()
	// A session may know secrets from its earlier commands.
	if err := batch.Check(ctx); err != nil && a.kept == nil {
		return err
	}
	flow, err := a.macros().GatherOps(ctx, batch.Ops)
	if err != nil {
		return err
	}
	batch.Load = flow.Load
	// A session may know secrets that this command does not give.
	if err := batch.Check(ctx); err != nil && a.kept == nil {
		return err
	}
	records, err := a.checkRecords(f.records, flow, batch.DryRun)
	if err != nil {
		return err
	}
	perform := func(ctx context.Context, session *agent.Session) agent.Result {
		return writingRecords(records, flow, false, &batch.Inputs, func() agent.Result { return session.Act(ctx, batch) })
	}
	return a.withSession(ctx, &f.browser, func(ctx context.Context, session *agent.Session) error {
		result := a.recorded(ctx, session, f.save, f.goal, &f.inputs, func() agent.Result { return perform(ctx, session) })
		if !batch.DryRun {
			a.history().KeepCall(ctx, session, "ops", cmp.Or(f.goal, string(f.save)), result)
		}
		if f.observe && !a.json {
			if seen, err := session.Observe(ctx, agent.Look{}); err == nil {
				fmt.Fprintln(a.stdout, seen.Text)
			}
		}
		return a.finish(result)
	})
}
