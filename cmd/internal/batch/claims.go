package batch

import (
	"context"
	"encoding/json"

	"jev/macros/ledger"
)

// Claim hands rows to someone else, such as a workflow. They are not due again until settled or released.
func (b *Book) Claim(ctx context.Context, holder string, rows []Row) error {
	entries := make([]ledger.Entry, len(rows))
	for i, row := range rows {
		data, err := json.Marshal(Outcome{Row: row.Number, Params: row.Params})
		if err != nil {
			return err
		}
		entries[i] = ledger.Entry{Key: row.Key, Claim: holder, Outcome: string(data)}
	}
	return b.ledger.Put(ctx, entries...)
}

// Holders lists, in order, those who still hold a row.
func (b *Book) Holders(ctx context.Context) ([]string, error) { return b.ledger.Claims(ctx) }

// Held returns the rows that a holder has not reported on.
func (b *Book) Held(ctx context.Context, holder string) ([]Row, error) {
	entries, err := b.ledger.Claimed(ctx, holder)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(entries))
	for i, entry := range entries {
		if err := json.Unmarshal([]byte(entry.Outcome), &rows[i]); err != nil {
			return nil, err
		}
		rows[i].Key = entry.Key
	}
	return rows, nil
}

// Release makes rows that were never run due again.
func (b *Book) Release(ctx context.Context, rows []Row) error {
	entries := make([]ledger.Entry, len(rows))
	for i, row := range rows {
		entries[i].Key = row.Key
	}
	return b.ledger.Put(ctx, entries...)
}
