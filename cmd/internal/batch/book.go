package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"jev/cmd/internal/batch/rows"
	"jev/confirm"
	"jev/internal/fault"
	"jev/macros"
	"jev/macros/ledger"
)

// Job is what every row of a batch has in common.
type Job struct {
	Macro macros.Macro `json:"macro"`
	// URL replaces the macro's start.
	URL string `json:"url,omitempty"`
	// Approve holds globs on the names of controls that the gate may let through.
	Approve []string `json:"approve,omitempty"`
	// Timeout bounds one row.
	Timeout time.Duration `json:"timeout"`
}

// Plan says which rows to run and where their results go.
type Plan struct {
	Job
	// Rows needs no Columns; they follow from the macro.
	Rows rows.File
	// Params hold for every row, and Secrets name those that the caller has.
	Params  map[string]string
	Secrets []string
	Out     string
	// Retry lists the statuses of rows to run again although input was sent.
	Retry []string
}

// Book joins a rows file to its ledger and its results. Its methods are safe for concurrent use.
type Book struct {
	plan   Plan
	ledger *ledger.Ledger
	source os.FileInfo

	mu      sync.Mutex
	results *results
	tally   Tally
	// tried holds the rows that this run has settled and that the next run would try again.
	tried map[string]bool
}

// OpenBook checks every row, and then writes the results that earlier runs of the plan left.
func OpenBook(ctx context.Context, plan Plan) (*Book, error) {
	b := &Book{plan: plan, tried: map[string]bool{}}
	if err := b.check(ctx); err != nil {
		return nil, err
	}
	if err := b.openLedger(ctx); err != nil {
		return nil, err
	}
	if err := b.restate(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Book) check(ctx context.Context) error {
	plan := &b.plan
	for _, status := range plan.Retry {
		if !slices.Contains([]string{Failed, Unknown, Waiting}, status) {
			return fault.New(fault.BadInput, "--retry takes failed, unknown or needs_confirmation, not %q", status).WithHint("a row that is done never runs again")
		}
	}
	sample := map[string]string{}
	for _, param := range plan.Macro.Params {
		if _, given := plan.Params[param.Name]; !given && !slices.Contains(plan.Secrets, param.Name) {
			plan.Rows.Columns = append(plan.Rows.Columns, rows.Column{Name: param.Name, Date: param.Type == "date"})
			sample[param.Name] = "any"
		}
	}
	maps.Copy(sample, plan.Params)
	if err := cmp.Or(checkResultsName(plan.Out), plan.Macro.CheckValues(sample, plan.Secrets)); err != nil {
		return err
	}
	if len(plan.Rows.Columns) == 0 {
		return fault.New(fault.BadInput, "macro %s has no param left for the rows to fill", plan.Macro.Name).
			WithHint("record it with a --param for each value that differs from row to row")
	}
	b.source, _ = os.Stat(plan.Rows.Path)
	for row, err := range plan.Rows.All() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		maps.Copy(row.Values, plan.Params)
		if err := plan.Macro.CheckValues(row.Values, plan.Secrets); err != nil {
			cause := fault.From(err, fault.BadInput)
			return fault.New(cause.Code, "%s: row %d: %s", plan.Rows.Path, row.Number, cause.Message).WithHint("%s", cause.Hint)
		}
		b.tally.Rows++
	}
	if b.tally.Remaining = b.tally.Rows; b.tally.Rows == 0 {
		return fault.New(fault.BadInput, "%s has no rows", plan.Rows.Path).WithHint("add a row for each replay below the header")
	}
	return nil
}

// openLedger refuses results that belong to other work, since its rows would pass for these or be entered again.
func (b *Book) openLedger(ctx context.Context) error {
	out, path := b.plan.Out, b.plan.Out+".progress"
	existing, err := os.Stat(out)
	if _, missing := os.Stat(path); err == nil && (os.SameFile(existing, b.source) || missing != nil && (existing.Size() > 0 || !existing.Mode().IsRegular())) {
		return fault.New(fault.BadInput, "%s exists, and is not the results of a run that can be continued", out).WithHint("choose another --out")
	}
	folder, _ := filepath.Abs(filepath.Dir(out))
	source, _ := filepath.Abs(b.plan.Rows.Path)
	if relative, err := filepath.Rel(folder, source); err == nil {
		source = filepath.ToSlash(relative)
	}
	identity := fmt.Sprintf("macro %s over %s", b.plan.Macro.Name, source)
	if b.plan.Rows.Sheet != "" {
		identity += ", sheet " + b.plan.Rows.Sheet
	}
	if b.plan.URL != "" {
		identity += " at " + b.plan.URL
	}
	// A row is known by its values, so with other params every row would seem new.
	var columns []string
	for _, column := range b.plan.Rows.Columns {
		columns = append(columns, column.Name)
	}
	identity += fmt.Sprintf(" with the columns %v", slices.Sorted(slices.Values(columns)))
	found := ""
	if b.ledger, found, err = ledger.Open(ctx, path, identity); err != nil || found == identity {
		return err
	}
	b.ledger.Close()
	return fault.New(fault.BadInput, "%s holds the results of %s", out, found).WithHint("choose another --out for %s", identity)
}

func (b *Book) restate(ctx context.Context) (err error) {
	if b.results, err = createResults(b.plan.Out, b.publicParams()); err != nil {
		return err
	}
	for item, err := range b.pass(ctx) {
		if err != nil {
			return err
		}
		if !item.claimed && !b.due(item.outcome) {
			b.tally.Earlier++
			if err := b.report(item.Row, item.outcome); err != nil {
				return err
			}
		}
	}
	return b.results.flush()
}

// publicParams are those that the results may show.
func (b *Book) publicParams() []string {
	return slices.DeleteFunc(b.plan.Macro.ParamNames(), func(name string) bool { return slices.Contains(b.plan.Secrets, name) })
}

// due reports whether a row is still to be run.
func (b *Book) due(last Outcome) bool {
	switch last.Status {
	case "":
		return true
	case Done:
		return false
	case Waiting:
		return last.Pending != nil && confirm.Approved(last.Pending.Name, b.plan.Approve) && !last.Pending.Pressed || slices.Contains(b.plan.Retry, Waiting)
	case Unknown:
		return slices.Contains(b.plan.Retry, Unknown)
	}
	return !last.InputSent || slices.Contains(b.plan.Retry, Failed)
}

// standing is a row and what the ledger says of it.
type standing struct {
	Row
	outcome Outcome
	claimed bool
}

func (b *Book) pass(ctx context.Context) iter.Seq2[standing, error] {
	return func(yield func(standing, error) bool) {
		if err := b.ledger.Rewind(ctx); err != nil {
			yield(standing{}, err)
			return
		}
		for row, err := range b.plan.Rows.All() {
			var item standing
			if err = cmp.Or(b.unchanged(), err); err == nil {
				item, err = b.lookUp(ctx, row)
			}
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
}

// unchanged keeps a file that is saved during the run from giving half of one row and half of another.
func (b *Book) unchanged() error {
	if now, err := os.Stat(b.plan.Rows.Path); err == nil && now.Size() == b.source.Size() && now.ModTime().Equal(b.source.ModTime()) {
		return nil
	}
	return fault.New(fault.BadInput, "%s changed during the run", b.plan.Rows.Path).WithHint("run the same command to go on with the file as it is now")
}

func (b *Book) lookUp(ctx context.Context, row rows.Row) (standing, error) {
	values, err := json.Marshal(row.Values)
	if err != nil {
		return standing{}, err
	}
	digest := sha256.Sum256(values)
	entry, err := b.ledger.Next(ctx, hex.EncodeToString(digest[:16]))
	maps.Copy(row.Values, b.plan.Params)
	item := standing{Row: Row{Key: entry.Key, Number: row.Number, Params: row.Values}, claimed: entry.Claim != ""}
	if err == nil && entry.Outcome != "" {
		err = json.Unmarshal([]byte(entry.Outcome), &item.outcome)
	}
	return item, err
}

// Due yields the rows that are to be run and that nobody holds.
func (b *Book) Due(ctx context.Context) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for item, err := range b.pass(ctx) {
			if (err != nil || !item.claimed && b.due(item.outcome) && !b.wasTried(item.Key)) && !yield(item.Row, err) {
				return
			}
		}
	}
}

func (b *Book) wasTried(key string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tried[key]
}

func (b *Book) put(ctx context.Context, row Row, outcome Outcome) error {
	data, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	return b.ledger.Put(context.WithoutCancel(ctx), ledger.Entry{Key: row.Key, Outcome: string(data)})
}

// Sending marks the row as unknown, on disk, before its first input. That is what a crash leaves.
func (b *Book) Sending(ctx context.Context, row Row) error {
	return b.put(ctx, row, CutOff("the run ended before the row did"))
}

// Settle stores a row's outcome, ends any claim on it, and adds it to the results.
func (b *Book) Settle(ctx context.Context, row Row, outcome Outcome) error {
	if err := b.put(ctx, row, outcome); err != nil {
		return err
	}
	return b.Show(row, outcome)
}

// Show adds an outcome to the results without storing it.
func (b *Book) Show(row Row, outcome Outcome) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.due(outcome) {
		b.tried[row.Key] = true
	}
	return cmp.Or(b.report(row, outcome), b.results.flush())
}

func (b *Book) report(row Row, outcome Outcome) error {
	outcome.Row, outcome.Params = row.Number, maps.Clone(row.Params)
	maps.DeleteFunc(outcome.Params, func(name, _ string) bool { return !slices.Contains(b.results.params, name) })
	b.tally.Count(outcome.Status)
	return b.results.write(outcome)
}

// Job returns what the rows have in common.
func (b *Book) Job() Job { return b.plan.Job }

// Tally returns the counts so far.
func (b *Book) Tally() Tally {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tally
}

// Close releases the files.
func (b *Book) Close() error {
	if b.results == nil {
		return b.ledger.Close()
	}
	return errors.Join(b.results.close(), b.ledger.Close())
}
