package batch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"jev/cmd/internal/batch/rows"
	"jev/internal/fault"
	"jev/internal/text/date"
)

// cells are a row's values by column ID. Empty ones are left out, so adding an empty column changes nothing.
type cells map[string]string

func (c cells) only(columns []string) cells {
	kept := maps.Clone(c)
	maps.DeleteFunc(kept, func(column, _ string) bool { return !slices.Contains(columns, column) })
	return kept
}

func (c cells) spell(value func(string) string) string {
	var text strings.Builder
	for _, column := range slices.Sorted(maps.Keys(c)) {
		text.WriteString(column + "\x00" + value(c[column]) + "\x00")
	}
	return text.String()
}

func (c cells) exact() string { return c.spell(func(cell string) string { return cell }) }

func (c cells) byValue(order date.Order) string {
	return c.spell(func(cell string) string { return rows.ByValue(cell, order) })
}

// likeness is one way in which a row of the file can be a row of an earlier run: both give the same text.
// An entry that gives "" takes no part.
type likeness struct {
	ofRow   func(rows.Row) string
	ofEntry func(*entry) string
}

// likenesses go from the surest to the loosest, so that 007 and 7 keep their places when a file has both.
func (in *input) likenesses(known []*entry) []likeness {
	now, then := in.dateOrders(known)
	by := func(columns []string, takesPart func(*entry) bool) []likeness {
		ofEntry := func(e *entry) cells {
			if !takesPart(e) {
				return nil
			}
			return e.cells().only(columns)
		}
		return []likeness{
			{func(r rows.Row) string { return in.cells(r).only(columns).exact() }, func(e *entry) string { return ofEntry(e).exact() }},
			{func(r rows.Row) string { return in.cells(r).only(columns).byValue(now) }, func(e *entry) string { return ofEntry(e).byValue(then) }},
		}
	}
	var paramIDs []string
	for _, column := range in.table.ParamColumn {
		paramIDs = append(paramIDs, in.columnIDs[column])
	}
	all := []likeness{
		{func(r rows.Row) string { return in.cells(r).exact() }, func(e *entry) string { return e.cells().exact() }},
		{func(r rows.Row) string { return in.cells(r).byValue(now) }, func(e *entry) string { return e.cells().byValue(then) }},
		{in.firstReleaseDigest, (*entry).firstReleaseDigest},
	}
	if len(in.keyIDs) > 0 {
		all = append(all, by(in.keyIDs, func(*entry) bool { return true })...)
	}
	// A remark beside a row that failed half-way must not make it a new row, and a key column may be added later.
	return append(all, by(paramIDs, func(e *entry) bool {
		return !in.hasKey(e) && (len(in.keyIDs) > 0 || e.outcome.InputSent && !e.finished())
	})...)
}

func (in *input) hasKey(e *entry) bool { return len(e.cells().only(in.keyIDs)) > 0 }

// dateOrders tell how to read 03/04/2026 in the file, and in the rows of earlier runs.
func (in *input) dateOrders(known []*entry) (now, then date.Order) {
	now = rows.DateOrder(func(yield func(string) bool) {
		for _, row := range in.table.Rows {
			if slices.ContainsFunc(row.Cells, func(cell string) bool { return !yield(cell) }) {
				return
			}
		}
	})
	then = rows.DateOrder(func(yield func(string) bool) {
		for _, e := range known {
			for _, cell := range e.cells() {
				if !yield(cell) {
					return
				}
			}
		}
	})
	now = cmp.Or(date.Order(in.Rows.Dates), now)
	return cmp.Or(now, then), cmp.Or(then, now)
}

// firstReleaseDigest is what version 1 of the progress file knew a row by.
func (in *input) firstReleaseDigest(row rows.Row) string {
	values := map[string]string{}
	for name, column := range in.table.ParamColumn {
		values[name] = row.Cells[column]
		if first, differs := row.FirstReading[column]; differs {
			values[name] = first
		}
	}
	data, _ := json.Marshal(values) // A map of strings always encodes.
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:16])
}

// match finds the entry of each row of the file, or nil for a new row, and returns the entries that have no row.
// It fails where it cannot tell which of some equal rows are left.
func (in *input) match(known []*entry) (matched, vanished []*entry, doubt error) {
	matched, vanished = make([]*entry, len(in.table.Rows)), known
	for _, like := range in.likenesses(known) {
		if len(vanished) == 0 {
			break
		}
		entriesLike, rowsLike := map[string][]*entry{}, map[string][]int{}
		for _, e := range vanished {
			if text := like.ofEntry(e); text != "" {
				entriesLike[text] = append(entriesLike[text], e)
			}
		}
		for i, row := range in.table.Rows {
			if matched[i] == nil && len(entriesLike) > 0 {
				text := like.ofRow(row)
				rowsLike[text] = append(rowsLike[text], i)
			}
		}
		taken := map[*entry]bool{}
		for text, twins := range entriesLike {
			places := rowsLike[text]
			doubt = cmp.Or(doubt, in.checkTwins(places, twins))
			for n := range min(len(places), len(twins)) {
				matched[places[n]], taken[twins[n]] = twins[n], true
			}
		}
		vanished = slices.DeleteFunc(slices.Clone(vanished), func(e *entry) bool { return taken[e] })
	}
	return matched, vanished, doubt
}

// checkTwins refuses fewer equal rows than before, when only some of them were entered.
func (in *input) checkTwins(places []int, twins []*entry) error {
	differs := func(e *entry) bool { return e.touched() != twins[0].touched() || e.finished() != twins[0].finished() }
	if len(places) == 0 || len(places) >= len(twins) || !slices.ContainsFunc(twins, differs) {
		return nil
	}
	return fault.New(fault.BadInput, "%s: row %d was one of %d equal rows, of which only some were entered, and now there are fewer",
		in.Rows.Name(), in.table.Rows[places[0]].Number, len(twins)).
		WithHint("put the equal rows back, or run a file of only the rows to enter with another --out and --restart")
}

// checkEdits refuses new rows beside finished ones that have vanished, since they may be the same rows, edited.
func (in *input) checkEdits(matched, vanished []*entry) error {
	lost := slices.DeleteFunc(slices.Clone(vanished), func(e *entry) bool { return !e.finished() || in.hasKey(e) })
	for i, row := range in.table.Rows {
		if len(lost) == 0 || matched[i] != nil || row.Skipped {
			continue
		}
		hint := "if they are, name the column that tells rows apart with --key COLUMN, or undo the edit; " +
			"if not, give the new rows a file and an --out of their own"
		if len(in.Key) > 0 || lost[0].Cells == "" {
			hint = "put the finished rows back as they were, or give the rows that are left a file and an --out of their own"
		}
		return fault.New(fault.BadInput, "%s lacks %d of the rows that are finished in %s, and its row %d is new: "+
			"they may be the same rows, edited; nothing was sent", in.Rows.Name(), len(lost), in.Out, row.Number).WithHint("%s", hint)
	}
	return nil
}
