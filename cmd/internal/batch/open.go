package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"jev/cmd/internal/batch/progress"
	"jev/internal/fault"
)

const progressSuffix = ".progress"

// Open checks every row against the macro and against earlier runs, and writes the results that those left.
func Open(ctx context.Context, plan Plan) (*Tracker, error) {
	in, err := readInput(plan)
	if err != nil {
		return nil, err
	}
	t := &Tracker{input: in, byKey: map[string]*entry{}}
	if err := t.open(ctx); err != nil {
		return nil, errors.Join(err, t.release())
	}
	return t, nil
}

func (t *Tracker) open(ctx context.Context) error {
	known, err := t.earlierEntries(ctx)
	if err != nil {
		return err
	}
	matched, vanished, doubt := t.match(known)
	if err := cmp.Or(doubt, t.checkEdits(matched, vanished)); err != nil {
		return err
	}
	if known == nil && !t.Restart {
		if err := t.checkUnfinishedJobs(ctx); err != nil {
			return err
		}
	}
	changed := t.adopt(known, matched)
	if !t.DryRun {
		if err := t.begin(ctx, known == nil, changed); err != nil {
			return err
		}
	}
	return t.restate()
}

// earlierEntries returns none if no earlier run has sent anything, which leaves the files free for any job.
func (t *Tracker) earlierEntries(ctx context.Context) ([]*entry, error) {
	_, missing := os.Stat(t.Out + progressSuffix)
	hasProgress := missing == nil
	if out, err := os.Stat(t.Out); err == nil {
		source, _ := os.Stat(t.Rows.Path)
		if os.SameFile(out, source) {
			return nil, fault.New(fault.BadInput, "%s cannot be both the rows and the results", t.Out).
				WithHint("choose another --out; to go on from mended results, save them under another name and give that as --rows")
		}
		if !hasProgress && (out.Size() > 0 || !out.Mode().IsRegular()) {
			return nil, fault.New(fault.BadInput, "%s exists, and is not the results of a run that can be continued", t.Out).
				WithHint("choose another --out")
		}
	}
	if !hasProgress {
		return nil, nil
	}
	file, err := progress.Open(ctx, t.Out+progressSuffix)
	if err != nil {
		return nil, err
	}
	t.progress = file
	job, known, err := loadEntries(ctx, file)
	if err != nil || !slices.ContainsFunc(known, (*entry).touched) {
		return nil, err
	}
	return known, t.checkTerms(job, known)
}

// adopt gives every row its entry, and returns those that are new or have changed.
func (t *Tracker) adopt(known, matched []*entry) (changed []progress.Entry) {
	for _, e := range known {
		t.byKey[e.Key] = e
	}
	for i, e := range matched {
		row := &t.table.Rows[i]
		if row.Skipped {
			continue
		}
		if e == nil {
			e = &entry{Entry: progress.Entry{Key: strconv.Itoa(len(t.byKey) + 1)}}
			t.byKey[e.Key] = e
		}
		e.row, t.entries = row, append(t.entries, e)
		if cells := encode(t.cells(*row)); cells != e.Cells {
			e.Cells = cells
			changed = append(changed, e.Entry)
		}
	}
	t.tally = Tally{Rows: len(t.entries), Remaining: len(t.entries)}
	return changed
}

func (t *Tracker) begin(ctx context.Context, afresh bool, changed []progress.Entry) (err error) {
	if t.progress == nil {
		t.progress, err = progress.Open(ctx, t.Out+progressSuffix)
		if err != nil {
			return err
		}
		// Another process may have made the file since it was found missing.
		if _, others, err := t.progress.Load(ctx); err != nil || len(others) > 0 {
			return cmp.Or[error](err, fault.New(fault.StorageError, "another process has just begun %s", t.Out).WithHint("run the same command"))
		}
	}
	if err := t.progress.Begin(ctx, encode(t.terms()), afresh, changed); err != nil {
		return err
	}
	t.noteUnfinished()
	t.results, err = createResults(t.input)
	return err
}

// restate reports the rows that earlier runs have settled.
func (t *Tracker) restate() error {
	var edited []int
	for _, e := range t.entries {
		if e.Claim != "" || t.due(e) {
			continue
		}
		if t.wasEdited(e) {
			edited = append(edited, e.row.Number)
		}
		t.tally.Earlier++
		if err := t.report(e, e.outcome); err != nil {
			return err
		}
	}
	if len(edited) > 0 {
		t.Note(fmt.Sprintf("%d rows have changed since they ran, such as row %d; they do not run again, and the results show what was sent",
			len(edited), edited[0]))
	}
	return t.results.flush()
}

// wasEdited reports whether a row's params differ, by value, from those that it ran with.
func (t *Tracker) wasEdited(e *entry) bool {
	sent, now := e.outcome.Params, t.shown(t.params(*e.row))
	return sent != nil && !maps.Equal(sent, now) && cells(sent).byValue("") != cells(now).byValue("")
}
