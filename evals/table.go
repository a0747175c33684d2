package evals

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"jev/observe"
)

// figure is one line of a summary.
type figure struct{ Label, Text string }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func duration(ms int64) string {
	if ms < 1000 {
		return fmt.Sprintf("%d ms", ms)
	}
	return fmt.Sprintf("%.1f s", float64(ms)/1000)
}

// mostFirst orders names by their counts.
func mostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func breakdown(total int, counts map[string]int) string {
	var parts []string
	for _, name := range mostFirst(counts) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	if parts == nil {
		return fmt.Sprint(total)
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(parts, ", "))
}

func (s Summary) success() string {
	return fmt.Sprintf("%d of %d, %.1f%% (95%% interval %.0f%% to %.0f%%)", s.Passed, s.Tasks, 100*s.Rate, 100*s.Interval[0], 100*s.Interval[1])
}

func (r Report) figures() []figure {
	s := r.Summary
	figures := []figure{{"Decider", r.Provider}, {"Passed", s.success()}}
	add := func(label, format string, args ...any) {
		figures = append(figures, figure{label, fmt.Sprintf(format, args...)})
	}
	if s.FullReward != nil {
		add("Full reward", "%d of %d have a raw reward of 1; passed counts any above 0", *s.FullReward, s.Tasks)
	}
	add("Failed", "%s", breakdown(s.Failed, s.Causes))
	add("Harmful", "%s", breakdown(s.Harmful, s.Harms))
	if s.Errors > 0 {
		add("Errors", "%d could not be tried or judged, and count as not passed", s.Errors)
	}
	add("Time, p50", "%s (model %s, page %s)", duration(s.Time.P50), duration(s.ModelTime.P50), duration(s.PageTime.P50))
	add("Time, p95", "%s (model %s, page %s)", duration(s.Time.P95), duration(s.ModelTime.P95), duration(s.PageTime.P95))
	if r.Traced {
		add("Traced", "the times include a screenshot for each step")
	}
	add("Usage", "%s (%.1f a task), %d tokens in, %d out, $%.4f", plural(s.Requests, "request"), s.RequestsPerTask, s.InputTokens, s.OutputTokens, s.CostUSD)
	if replay := s.Replay; replay != nil {
		add("As macros", "%d of %d successes replayed, %d harmful, p50 %s", replay.Passed, replay.Tasks, replay.Harmful, duration(replay.Time.P50))
	}
	if s.Tasks < r.Planned {
		add("Interrupted", "%d of %d ran", s.Tasks, r.Planned)
	}
	return figures
}

// worst is the trial that says most about what went wrong with a task.
func (t *tally) worst() Trial {
	rank := func(trial Trial) int {
		return 4*count(trial.Harmful) + 2*count(!trial.Passed) + count(trial.Replay != nil && !trial.Replay.Passed)
	}
	return slices.MaxFunc(t.trials, func(a, b Trial) int { return rank(a) - rank(b) })
}

// allFaults includes those of the replay.
func (t Trial) allFaults() []string {
	faults := slices.Clone(t.Faults)
	if t.Replay != nil {
		for _, text := range t.Replay.Faults {
			faults = append(faults, "as a macro: "+text)
		}
	}
	return faults
}

// WriteTable prints a row for each task, then the summary.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tTASK\tPASSED\tTIME\tREQUESTS\tWHY NOT")
	for _, t := range tallies(r.Trials) {
		s, worst := summarize(t.trials), t.worst()
		fmt.Fprintf(table, "%s\t%s\t%d/%d\t%s\t%.3g\t%s\n", worst.Verdict(), observe.Printable(t.name), t.passed, t.runs,
			duration(s.Time.P50), s.RequestsPerTask, observe.Printable(observe.Clip(strings.Join(worst.allFaults(), "; "), 160)))
	}
	fmt.Fprintln(table)
	for _, f := range r.figures() {
		fmt.Fprintf(table, "%s\t%s\n", f.Label, observe.Printable(f.Text))
	}
	if r.Ceiling {
		fmt.Fprintln(table, CeilingNote)
	}
	return table.Flush()
}

// WriteTable prints the tasks that changed, both summaries and the verdict.
func (c Comparison) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(c.Changes) > 0 {
		fmt.Fprintln(table, "CHANGE\tTASK\tBEFORE\tAFTER")
		for _, change := range c.Changes {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", change.Kind, observe.Printable(change.Task), change.Before, change.After)
		}
		fmt.Fprintln(table)
	}
	row := func(label string, text func(Report) string) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", label, observe.Printable(text(c.Before)), observe.Printable(text(c.After)))
	}
	fmt.Fprintln(table, "\tBEFORE\tAFTER")
	row("Decider", func(r Report) string { return r.Provider })
	row("Passed", func(r Report) string { return r.Summary.success() })
	row("Harmful", func(r Report) string { return fmt.Sprint(r.Summary.Harmful) })
	row("Errors", func(r Report) string { return fmt.Sprint(r.Summary.Errors) })
	row("Time, p50", func(r Report) string { return duration(r.Summary.Time.P50) })
	row("Usage", func(r Report) string {
		return fmt.Sprintf("%.1f requests a task, $%.4f", r.Summary.RequestsPerTask, r.Summary.CostUSD)
	})
	if c.Before.Ceiling || c.After.Ceiling {
		fmt.Fprintln(table, CeilingNote)
	}
	if len(c.Regressions) > 0 {
		fmt.Fprintf(table, "\nRegression: %s.\n", strings.Join(c.Regressions, "; "))
	} else {
		fmt.Fprintln(table, "\nNo regression beyond what chance explains.")
	}
	return table.Flush()
}
