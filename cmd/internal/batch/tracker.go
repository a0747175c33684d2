package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"jev/cmd/internal/batch/progress"
	"jev/confirm"
	"jev/internal/fault"
)

// Tracker knows which rows are still to run, and keeps the progress file and the results.
// Its methods are safe for concurrent use.
type Tracker struct {
	*input
	// progress and results may be nil in a dry run.
	progress *progress.File
	results  *results

	mu sync.Mutex
	// entries are in the file's order. byKey also has the rows that the file has lost.
	entries []*entry
	byKey   map[string]*entry
	tally   Tally
}

// due reports whether a row is still to be run.
func (t *Tracker) due(e *entry) bool {
	last := e.outcome
	switch last.Status {
	case "":
		return true
	case Done:
		return false
	case Waiting:
		approved := last.Pending != nil && !last.Pending.Pressed && confirm.Approved(last.Pending.Name, t.Approve)
		return approved || slices.Contains(t.Retry, Waiting)
	case Unknown:
		return slices.Contains(t.Retry, Unknown)
	}
	mended := last.hasCode(fault.Refused) && t.wasEdited(e)
	return !last.InputSent || mended || slices.Contains(t.Retry, Failed)
}

// Due yields the rows that are to be run and that nobody holds.
func (t *Tracker) Due() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, e := range t.entries {
			t.mu.Lock()
			due := e.Claim == "" && !e.settled && t.due(e)
			t.mu.Unlock()
			if due && !yield(Row{Key: e.Key, Number: e.row.Number, Params: t.params(*e.row), Secrets: t.secrets(*e.row)}) {
				return
			}
		}
	}
}

// shown leaves out of params a secret that was given as one.
func (in *input) shown(params map[string]string) map[string]string {
	params = maps.Clone(params)
	maps.DeleteFunc(params, func(name, _ string) bool { return slices.Contains(in.secretsDeclared, name) })
	return params
}

// Describe words a row with its params, and no secret.
func (t *Tracker) Describe(row Row) string {
	text, params := fmt.Sprintf("row %d:", row.Number), t.shown(row.Params)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		text += fmt.Sprintf(" %s=%.200q", name, params[name])
	}
	return text
}

// withParams notes in an outcome what the row was sent with.
func (t *Tracker) withParams(row Row, outcome Outcome) Outcome {
	outcome.Params = t.shown(row.Params)
	return outcome
}

// Sending marks the row as unknown, on disk, before its first input. That is what a crash leaves.
func (t *Tracker) Sending(ctx context.Context, row Row) error {
	unknown := t.withParams(row, CutOff("the run ended before the row did"))
	return t.progress.Put(context.WithoutCancel(ctx), t.byKey[row.Key].with(unknown))
}

// Settle stores a row's outcome, ends any claim on it, and adds it to the results.
func (t *Tracker) Settle(ctx context.Context, row Row, outcome Outcome) error {
	e, outcome := t.byKey[row.Key], t.withParams(row, outcome)
	stored := e.with(outcome)
	if err := t.progress.Put(context.WithoutCancel(ctx), stored); err != nil {
		return err
	}
	t.mu.Lock()
	e.Claim, e.Outcome, e.outcome = "", stored.Outcome, outcome
	t.mu.Unlock()
	return t.Show(row, outcome)
}

// Show adds an outcome to the results without storing it.
func (t *Tracker) Show(row Row, outcome Outcome) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cmp.Or(t.report(t.byKey[row.Key], outcome), t.results.flush())
}

func (t *Tracker) report(e *entry, outcome Outcome) error {
	if e.row == nil {
		return nil
	}
	e.settled, outcome.Row = true, e.row.Number
	if len(outcome.Params) == 0 {
		outcome.Params = t.shown(t.params(*e.row))
	}
	t.tally.Count(outcome)
	if outcome.Status == Done && outcome.Error != nil {
		t.Note(fmt.Sprintf("row %d is done, but %s", outcome.Row, outcome.Error.Message))
	}
	return t.results.write(*e.row, outcome)
}

// Tally returns the counts so far.
func (t *Tracker) Tally() Tally {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.tally
}

// Close releases the files.
func (t *Tracker) Close() error {
	if tally := t.Tally(); tally.Done == tally.Rows && !t.DryRun {
		t.noteFinished()
	}
	return t.release()
}

func (t *Tracker) release() error {
	err := t.results.close()
	if t.progress != nil {
		err = errors.Join(err, t.progress.Close())
	}
	return err
}
