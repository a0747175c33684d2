package batch

import (
	"context"
	"encoding/json"
	"strings"

	"jev/cmd/internal/batch/progress"
	"jev/cmd/internal/batch/rows"
	"jev/internal/fault"
)

// entry is what the progress file says of a row.
type entry struct {
	progress.Entry
	outcome Outcome
	// row is nil if the file no longer has it.
	row *rows.Row
	// settled is set once this run's results have the row.
	settled bool
}

func loadEntries(ctx context.Context, file *progress.File) (job string, entries []*entry, err error) {
	job, stored, err := file.Load(ctx)
	for _, one := range stored {
		e := &entry{Entry: one}
		if one.Outcome != "" && json.Unmarshal([]byte(one.Outcome), &e.outcome) != nil {
			return "", nil, fault.New(fault.StorageError, "the progress file is damaged, and was left untouched").
				WithHint("restore it from a backup")
		}
		entries = append(entries, e)
	}
	return job, entries, err
}

// cells is empty for an entry of the first release.
func (e *entry) cells() (known cells) {
	_ = json.Unmarshal([]byte(e.Cells), &known)
	return known
}

func (e *entry) firstReleaseDigest() string {
	if e.Cells != "" {
		return ""
	}
	digest, _, _ := strings.Cut(e.Key, "/")
	return digest
}

// finished rows are on the site, or may be.
func (e *entry) finished() bool {
	return e.Claim != "" || e.outcome.Status == Done || e.outcome.Status == Unknown
}

func (e *entry) touched() bool { return e.finished() || e.outcome.InputSent }

// with returns the entry to store for an outcome, which ends any claim.
func (e *entry) with(outcome Outcome) progress.Entry {
	return progress.Entry{Key: e.Key, Cells: e.Cells, Outcome: encode(outcome)}
}

// encode is for this package's own types, which always encode.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
