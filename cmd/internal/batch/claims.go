package batch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jev/cmd/internal/batch/progress"
	"jev/cmd/internal/batch/rows"
)

// Claim hands rows to someone else, such as a workflow. They are not due again until settled or released.
func (t *Tracker) Claim(ctx context.Context, holder string, given []Row) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	stored := make([]progress.Entry, len(given))
	for i, row := range given {
		e := t.byKey[row.Key]
		e.Claim = holder
		stored[i] = e.Entry
	}
	return t.progress.Put(ctx, stored...)
}

// Release leaves rows that were never run as they were before they were claimed or marked as sending.
func (t *Tracker) Release(ctx context.Context, unrun []Row) error { return t.Claim(ctx, "", unrun) }

// Holders lists, in order, those who still hold a row.
func (t *Tracker) Holders() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	holders := map[string]bool{}
	for _, e := range t.byKey {
		holders[e.Claim] = true
	}
	delete(holders, "")
	return slices.Sorted(maps.Keys(holders))
}

// Held returns the rows that a holder has not reported on, without their values.
func (t *Tracker) Held(holder string) (held []Row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.byKey {
		if e.Claim == holder {
			held = append(held, Row{Key: e.Key, Number: cmp.Or(e.row, &rows.Row{}).Number})
		}
	}
	slices.SortFunc(held, func(a, b Row) int { return a.Number - b.Number })
	return held
}
