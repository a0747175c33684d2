package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/assert"
	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

const defaultRowTimeout = 5 * time.Minute

// RowsFlags say which rows to run and where their results go.
type RowsFlags struct {
	Plan        batch.Plan
	MaxFailures int
}

// Register adds the flags.
func (f *RowsFlags) Register(command *cobra.Command) {
	flags, plan, file := command.Flags(), &f.Plan, &f.Plan.Rows
	flags.StringVar(&file.Path, "rows", "", "replay once for each row of this CSV, TSV, JSON Lines or xlsx `FILE`; - is standard input")
	flags.StringVar(&plan.Out, "out", "", "write each row's result to this .csv or .jsonl `FILE`; progress is kept beside it")
	flags.StringVar(&plan.Records, "records", "", "write what the flow emits to this .csv, .tsv or .jsonl `FILE`, as it comes")
	flags.StringArrayVar(&plan.Key, "key", nil, "know each row by this `COLUMN`, and not by all of its cells (repeats)")
	flags.StringArrayVar(&plan.SecretColumns, "secret-column", nil, "take the secret `NAME` from each row, and never show it (repeats)")
	flags.StringVar(&file.Sheet, "sheet", "", "read this sheet of a workbook")
	flags.StringVar(&file.Encoding, "encoding", "", "read text in this encoding, such as windows-1252 (default: UTF-8)")
	flags.StringVar(&file.Dates, "dates", "", "read dates such as 03/04/2026 as dmy or mdy")
	flags.StringVar(&file.Numbers, "numbers", "", "type a number that a workbook rounds as shown or as stored")
	flags.StringVar(&file.Hidden, "hidden", "", "skip or run a workbook's hidden rows")
	flags.StringSliceVar(&plan.Retry, "retry", nil, "also run again rows that had sent input and are failed, unknown or needs_confirmation")
	flags.BoolVar(&plan.Restart, "restart", false, "start afresh although an earlier job on these rows is unfinished")
	flags.IntVar(&f.MaxFailures, "max-failures", 10, "stop after this many rows fail one after another; 0 never stops")
}

// Open checks the flags and every row, and opens the results. The caller has filled in what Plan has no flag for.
func (f *RowsFlags) Open(ctx context.Context, stderr io.Writer) (*batch.Tracker, error) {
	plan := f.Plan
	plan.Timeout = cmp.Or(plan.Timeout, defaultRowTimeout)
	plan.Note = func(text string) { PrintLines(stderr, "note: "+text) }
	switch {
	case plan.Rows.Path == "":
		return nil, fault.New(fault.BadInput, "--rows is missing").WithHint("give a file with a column for each param")
	case f.MaxFailures < 0:
		return nil, fault.New(fault.BadInput, "--max-failures is negative").WithHint("give 0 never to stop")
	}
	err := cmp.Or(
		checkChoice("dates", &plan.Rows.Dates, "dmy", "mdy"),
		checkChoice("numbers", &plan.Rows.Numbers, "shown", "stored"),
		checkChoice("hidden", &plan.Rows.Hidden, "skip", "run"),
	)
	if err != nil {
		return nil, err
	}
	return batch.Open(ctx, plan)
}

// checkChoice folds a flag's case, and lets it be empty.
func checkChoice(flag string, value *string, choices ...string) error {
	*value = strings.ToLower(*value)
	if *value == "" || slices.Contains(choices, *value) {
		return nil
	}
	return fault.New(fault.BadInput, "--%s is %q", flag, *value).WithHint("give %s", strings.Join(choices, " or "))
}

// Rate is a flag of rows a second, which also takes 30/m and 500/h.
type Rate float64

// Type implements pflag.Value.
func (r *Rate) Type() string { return "rate" }

func (r *Rate) String() string { return strconv.FormatFloat(float64(*r), 'g', -1, 64) }

// Set implements pflag.Value.
func (r *Rate) Set(text string) error {
	count, unit, _ := strings.Cut(strings.ToLower(text), "/")
	seconds := map[string]float64{"": 1, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}[unit]
	rows, err := strconv.ParseFloat(count, 64)
	if err != nil || seconds == 0 || !(rows > 0) || math.IsInf(rows, 0) {
		return fmt.Errorf("write it like 2, 30/m or 500/h")
	}
	*r = Rate(rows / seconds)
	return nil
}

// Watch prints a job's progress until the function that it returns is called.
// On a terminal it rewrites one line; elsewhere it adds a line now and then.
func Watch(w io.Writer, terminal bool, tracker *batch.Tracker) (stop func()) {
	every, format := 5*time.Second, "%s\n"
	if terminal {
		every, format = 250*time.Millisecond, "\r\x1b[K%s"
	}
	started, first := time.Now(), tracker.Tally()
	if first.Earlier > 0 {
		fmt.Fprintf(w, "going on from an earlier run: %s\n", first)
	}
	ticker, done := time.NewTicker(every), make(chan struct{})
	var printing sync.WaitGroup
	printing.Go(func() {
		for {
			select {
			case <-ticker.C:
				fmt.Fprintf(w, format, progressLine(tracker.Tally(), first, time.Since(started)))
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		printing.Wait()
		if terminal {
			fmt.Fprintf(w, format, "")
		}
	}
}

func progressLine(now, first batch.Tally, elapsed time.Duration) string {
	rate := float64(first.Remaining-now.Remaining) / elapsed.Seconds()
	if rate == 0 {
		return now.String()
	}
	return fmt.Sprintf("%s · %.1f rows/s · %s left", now, rate, (time.Duration(float64(now.Remaining)/rate) * time.Second).String())
}

// RowsResult is how a run over rows ended.
type RowsResult struct {
	Status agent.Status `json:"status"`
	batch.Tally
	Out   string       `json:"out"`
	MS    int64        `json:"ms"`
	Error *fault.Error `json:"error,omitempty"`
}

// NewRowsResult sums a run up. stopped is why it ended early, if it did, and approval is the hint for rows that wait.
func NewRowsResult(tally batch.Tally, out string, elapsed time.Duration, stopped error, approval string) RowsResult {
	r := RowsResult{Status: agent.Failed, Tally: tally, Out: out, MS: elapsed.Milliseconds()}
	switch {
	case tally.Done == tally.Rows:
		r.Status = agent.Done
	case stopped != nil:
		failure := agent.Failure(stopped)
		r.Error = failure.Error
		if r.Error.Code == fault.Canceled {
			r.Error = r.Error.WithHint("run the same command to go on")
		} else if failure.Status == agent.Unavailable || failure.Status == agent.Blocked {
			r.Status = failure.Status
		}
	case tally.Unknown > 0:
		r.Error = fault.New(rowsUnfinished, "%s", tally).WithHint("look for the unknown rows of %s on the site; --retry unknown runs them again", out)
	case tally.Failed+tally.Remaining > 0:
		r.Error = fault.New(rowsUnfinished, "%s", tally).
			WithHint("%s says why; the same command runs again those that sent no input, and --retry failed the rest", out)
	default:
		r.Status, r.Error = agent.NeedsConfirmation, fault.New(fault.NeedsConfirmation, "%s", tally).WithHint("%s", approval)
	}
	return r
}

const rowsUnfinished = "rows_unfinished"

// Report is what the history keeps of a job. Its rows are in the results.
func (r RowsResult) Report(macro string) agent.Report {
	out, _ := filepath.Abs(r.Out)
	result := agent.Result{Status: r.Status, Error: r.Error, MS: r.MS, Steps: []agent.Step{}, Checks: []assert.Result{}}
	return agent.Report{
		What:    fmt.Sprintf("%s: %s, in %s", macro, r.Tally, out),
		Started: time.Now().Add(-time.Duration(r.MS) * time.Millisecond), Result: result,
	}
}

// Print shows the result, and returns its exit code as an error unless it is done.
func (r RowsResult) Print(stdout, stderr io.Writer, asJSON bool) error {
	if !asJSON {
		PrintLines(stdout, fmt.Sprintf("%s · %.1fs · %s", r.Tally, float64(r.MS)/1000, r.Out))
	} else if err := PrintJSON(stdout, r); err != nil {
		return ExitCodes[agent.Failed]
	}
	if r.Error == nil {
		return nil
	}
	PrintLines(stderr, r.Error.Error()+"\nhint: "+r.Error.Hint)
	return ExitCodes[r.Status]
}
