package main

import (
	"bytes"
	"cmp"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/cmd/internal/history"
	"jev/internal/fault"
	"jev/observe"
)

func (a *app) history() history.History { return cli.Env(a.getenv).History() }

func (a *app) runsCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use: "runs", Short: "List past runs and replays, newest first", Args: cobra.NoArgs,
		Example: "  jev runs\n  jev runs show last --html last.html",
		RunE:    func(*cobra.Command, []string) error { return a.listRuns(limit) },
	}
	command.Flags().IntVar(&limit, "limit", 50, "list at most this many; 0 lists all")
	var page string
	show := &cobra.Command{
		Use: "show ID", Short: `Print one run; ID may be a part of one, or "last"`, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.showRun(args[0], page) },
	}
	show.Flags().StringVar(&page, "html", "", "write it as a page, with its screenshot, to this `FILE.html`")
	command.AddCommand(show, &cobra.Command{
		Use: "clear", Short: "Delete all past runs", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.clearRuns() },
	})
	return command
}

// listedRun is a line of `jev runs --json`.
type listedRun struct {
	ID      string       `json:"id"`
	Status  agent.Status `json:"status"`
	Started time.Time    `json:"started"`
	Kind    string       `json:"kind"`
	What    string       `json:"what"`
	URL     string       `json:"url"`
	Steps   int          `json:"steps"`
	MS      int64        `json:"ms"`
	CostUSD float64      `json:"cost_usd"`
	Error   *agent.Error `json:"error,omitempty"`
}

func (a *app) listRuns(limit int) error {
	lines := []listedRun{}
	for _, run := range a.history().List(limit) {
		lines = append(lines, listedRun{
			ID: run.ID, Status: run.Status, Started: run.Started, Kind: run.Kind, What: run.What, URL: run.URL,
			Steps: run.EarlierSteps + len(run.Steps), MS: run.MS, CostUSD: run.Usage.CostUSD, Error: run.Error,
		})
	}
	switch {
	case a.json:
		return a.printJSON(lines)
	case len(lines) == 0 && a.history().Days == 0:
		fmt.Fprintln(a.stderr, "no runs are kept, since JEV_HISTORY is off")
		return nil
	case len(lines) == 0:
		fmt.Fprintln(a.stderr, "no runs yet")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTARTED\tSTATUS\tSTEPS\tTIME\tKIND\tWHAT")
	for _, l := range lines {
		status := string(l.Status)
		if l.Error != nil && l.Error.Code != status {
			status += ": " + l.Error.Code
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%.1fs\t%s\t%s\n", l.ID, l.Started.Local().Format("Jan 02 15:04"), status, l.Steps,
			float64(l.MS)/1000, l.Kind, observe.Printable(observe.Clip(cmp.Or(l.What, l.URL), 60)))
	}
	return table.Flush()
}

func (a *app) showRun(id, page string) error {
	run, err := a.history().Load(id)
	if err != nil {
		return err
	}
	if page != "" {
		var html bytes.Buffer
		if err := run.WriteHTML(&html); err != nil {
			return fault.From(err, fault.StorageError)
		}
		if err := saveTrace(page, html.Bytes()); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		return a.printJSON(run)
	case page != "":
		printLines(a.stdout, "wrote "+page)
	default:
		a.printRun(run)
	}
	return nil
}

func (a *app) printRun(run history.Run) {
	printLines(a.stdout, fmt.Sprintf("%s  %s  %s %s", run.ID, run.Started.Local().Format(time.DateTime), run.Kind, run.What))
	if run.EarlierSteps > 0 {
		fmt.Fprintf(a.stdout, "  (%s left out)\n", count(run.EarlierSteps, "earlier step"))
	}
	for _, step := range run.Steps {
		fmt.Fprintln(a.stdout, a.stepLine(step))
		printLines(a.stdout, cli.ReceiptLines(step.Receipt))
	}
	a.printSummary(run.Result)
	if run.Error != nil {
		printLines(a.stdout, run.Error.Error()+"\nhint: "+run.Error.Hint)
	}
	if run.Table != "" {
		printLines(a.stdout, "\n"+run.Table)
	}
}

func (a *app) clearRuns() error {
	deleted, err := a.history().Clear()
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]int{"deleted": deleted})
	}
	fmt.Fprintln(a.stdout, "deleted", count(deleted, "run"))
	return nil
}
