package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/bundle"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
)

const maxJobs = 64

type rowsFlags struct {
	cli.RowsFlags
	jobs int
	rate cli.Rate
	// trace is --trace, which with rows names one file for each row that fails.
	trace string
}

func (f *rowsFlags) register(command *cobra.Command) {
	f.Register(command)
	command.Flags().IntVar(&f.jobs, "jobs", 1, "with --rows, run this many at once")
	command.Flags().Var(&f.rate, "rate", "with --rows, start at most this many a second, or 30/m, or 500/h")
}

// checkUnused refuses a flag about rows when there are none, since one replay is not what the user meant.
func (f *rowsFlags) checkUnused(command *cobra.Command) error {
	const names = "rows out key secret-column jobs rate retry restart sheet encoding dates numbers hidden max-failures"
	for name := range strings.FieldsSeq(names) {
		if f.Plan.Rows.Path == "" && command.Flags().Changed(name) {
			return fault.New(fault.BadInput, "--%s needs a file of rows", name).WithHint("add --rows FILE")
		}
	}
	return cli.NotTogether(command, "rows", "heal", "session", "tab", "resume", "from")
}

func (a *app) replayRows(ctx context.Context, flow bundle.Bundle, replay agent.Replay, f *replayFlags) error {
	if f.rows.jobs > 1 && f.browser.shared.MyTab() {
		return fault.New(fault.BadInput, "a lent tab runs one row at a time").WithHint("leave out --jobs")
	}
	if f.rows.jobs < 1 || f.rows.jobs > maxJobs {
		return fault.New(fault.BadInput, "--jobs is %d", f.rows.jobs).WithHint("give 1 to %d; for more, see jev-fleet", maxJobs)
	}
	options, err := a.browserOptions(&f.browser)
	if err != nil {
		return err
	}
	plan := &f.rows.Plan
	plan.Job = batch.Job{Bundle: flow, URL: replay.URL, Approve: replay.Approve, Timeout: time.Duration(f.browser.timeout)}
	plan.Params, plan.GivenSecrets, plan.Home, plan.Rows.Stdin = replay.Params, replay.SecretNames(), a.home(), a.stdin
	plan.DryRun = f.dryRun
	tracker, err := f.rows.Open(ctx, a.stderr)
	if err != nil {
		return err
	}
	defer tracker.Close()
	player := batch.NewPlayer(options)
	defer a.closeBrowser(player)
	player.Access, player.SecretOrigins = replay.Inputs, f.inputs.OriginsFor
	if f.dryRun {
		return a.dryRunRows(ctx, tracker, player)
	}
	if f.rows.trace != "" {
		player.KeepTrace = func(row int, trace []byte) string { return a.keepRowTrace(f.rows.trace, row, trace) }
	}
	pace := batch.Pace{Jobs: f.rows.jobs, PerSecond: float64(f.rows.rate), MaxFailures: f.rows.MaxFailures}
	started, stopWatching := time.Now(), cli.Watch(a.stderr, a.colour, tracker)
	stopped := batch.Run(ctx, tracker, player, pace)
	stopWatching()
	const approval = "add --approve with the control's name; a row that had already pressed something " +
		"also needs --retry needs_confirmation, since it starts again from its first step"
	result := cli.NewRowsResult(tracker.Tally(), plan.Out, time.Since(started), stopped, approval)
	a.history().Keep("rows", func() agent.Report { return result.Report(plan.Macro.Name) })
	return result.Print(a.stdout, a.stderr, a.json)
}

// dryRunRows shows the first row that is due. The whole file has been checked by now.
func (a *app) dryRunRows(ctx context.Context, tracker *batch.Tracker, player *batch.Player) error {
	fmt.Fprintln(a.stderr, "the file is in order:", tracker.Tally())
	for row := range tracker.Due() {
		fmt.Fprintln(a.stderr, dryRunNote)
		printLines(a.stderr, tracker.Describe(row))
		return a.finish(player.DryRun(ctx, tracker.Job, row, a.printStep))
	}
	return cli.NewRowsResult(tracker.Tally(), tracker.Out, 0, nil, "add --approve").Print(a.stdout, a.stderr, a.json)
}

// keepRowTrace writes row 7's trace of --trace failed.html to failed-row7.html, and returns that path.
func (a *app) keepRowTrace(given string, row int, trace []byte) string {
	path := fmt.Sprintf("%s-row%d.html", strings.TrimSuffix(given, filepath.Ext(given)), row)
	if !a.writeTrace(path, trace) {
		return ""
	}
	return path
}
