package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/observe"
)

// each reads the whole list, and then runs the body once for each record that is wanted, in the order read.
func (f *flow) each(ctx context.Context, s step, pos *position, report *Step) error {
	report.Count = new(pos.rounds)
	if pos.list == nil {
		list, err := f.readList(ctx, s)
		if err != nil {
			cause := fault.From(err, fault.BrowserError)
			return fault.New(cause.Code, "each: %s", cause.Message).WithHint("%s", cause.Hint)
		}
		pos.list = list
	}
	list := pos.list
	list.flow = f
	body := s.body("do", s.op.Do)
	body.inLoop = true
	for ; pos.rounds < len(list.wanted); pos.rounds++ {
		body.visit = list.wanted[pos.rounds]
		if pos.body == nil {
			pos.body = &position{}
			// What one round has kept must not pass for the next one's.
			f.values.read = maps.Clone(list.valuesBefore)
			body.visit.keepAs(s.op.As, f.values)
		}
		if err := f.run(ctx, body, pos.body); err != nil {
			return err
		}
		if err := f.settleBefore(ctx); err != nil {
			return f.placed(step{block: body, at: s.at}, err)
		}
		pos.body, *report.Count = nil, pos.rounds+1
	}
	return nil
}

// visit is one record of a list, as it was read. A nil one stands for the whole page.
type visit struct {
	list *list
	// record is of the snapshot that it was read in, and order its place among all that were read.
	record  *observe.Record
	order   int
	subject string
	keys    []observe.Key
	// shown is set once the record has been found for its round, and refs are its controls when last seen.
	shown    bool
	document string
	refs     []string
	// dialogs were open before the round began, and so did not open from this record.
	dialogs []observe.Dialog
}

func (v *visit) keepAs(name string, values *values) {
	if name == "" {
		return
	}
	values.keep(name, v.subject)
	for _, column := range v.record.Collection.Columns {
		if cell, err := v.record.Cell(column); err == nil {
			values.keep(name+"."+column, cell)
		}
	}
}

// query asks for the list's shape too, so that its last card is still a record.
func (v *visit) query(query observe.Query) observe.Query {
	if v != nil {
		query.Shape = v.list.first.Shape
	}
	return query
}

// recordOn returns the record as a page has it now, or nil. One whose subject the body has changed is known by its controls.
func (v *visit) recordOn(snap *observe.Snapshot) *observe.Record {
	if v == nil {
		return nil
	}
	collection := v.list.on(snap)
	if collection == nil {
		return nil
	}
	record, err := collection.Find(v.keys...)
	if err != nil {
		record = v.byControls(snap, collection, fault.Is(err, fault.Ambiguous))
	}
	if record != nil {
		v.document, v.refs = snap.Document, nil
		for _, el := range record.Controls {
			v.refs = append(v.refs, el.Ref)
		}
	}
	return record
}

func (v *visit) byControls(snap *observe.Snapshot, collection *observe.Collection, hasTwins bool) *observe.Record {
	for _, ref := range v.refs {
		el := snap.ByRef(ref)
		if el == nil || snap.Document != v.document {
			continue
		}
		// A list may have put another record into the same elements.
		record := collection.RecordOf(el)
		if record != nil && (hasTwins && record.Is(v.keys...) == observe.Same || el.Field != nil && v.list.orderOf(record) < 0) {
			return record
		}
	}
	return nil
}

// area is a part of the page in which a target is looked for. Nil is all of it.
type area = func(*observe.Element) bool

// areas lists where a step may find its target, the record first. None of them holds another record.
func (v *visit) areas(snap *observe.Snapshot, target observe.Target) []area {
	if v == nil {
		return []area{nil}
	}
	outer := v.list.outer.areas(snap, target)
	collection := v.list.on(snap)
	if collection == nil {
		return outer
	}
	var areas []area
	if record := v.recordOn(snap); record != nil {
		areas = append(areas, record.Holds)
	}
	isRecordsOwn := v.list.recordsHave(collection, target)
	hasOpenedDialog := slices.ContainsFunc(snap.Dialogs, func(d observe.Dialog) bool { return !slices.Contains(v.dialogs, d) })
	for _, around := range outer {
		areas = append(areas, func(el *observe.Element) bool {
			isOpened := el.InDialog && hasOpenedDialog && !el.Covered || strings.HasPrefix(el.Role, "menuitem") && !el.InChrome
			return collection.RecordOf(el) == nil && (around == nil || around(el)) && (!isRecordsOwn || isOpened)
		})
	}
	return areas
}

// explain words a target that was not found in a record, without offering a neighbour's.
func (v *visit) explain(err error, target observe.Target) error {
	if v == nil {
		return err
	}
	return fault.New(fault.NotFound, "neither the record nor the page around the list has %s", target.Describe()).
		WithHint(`narrow the records with "where", or make the step "optional"`)
}

// linesOn returns the text of a page without that of the other records.
func (v *visit) linesOn(snap *observe.Snapshot) []string {
	lines := snap.Lines()
	if v == nil {
		return lines
	}
	collection := v.list.on(snap)
	if collection == nil {
		return lines
	}
	inRecords := map[string]bool{}
	for _, record := range collection.Records {
		for _, line := range record.Lines() {
			inRecords[observe.Fold(line)] = true
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return inRecords[observe.Fold(line)] })
	if record := v.recordOn(snap); record != nil {
		lines = append(record.Lines(), lines...)
	}
	return lines
}

// choose picks the records that are wanted, and gives each the cells that tell it from all the others.
func (l *list) choose(op act.Op) error {
	for column := range op.Where {
		if _, err := l.first.Column(column); err != nil && len(l.records) > 0 {
			return err
		}
	}
	for order, record := range l.records {
		if !meets(record, op.Where) {
			continue
		}
		key := l.subjectOf(record)
		keys, isUnique := record.KeysAfter(key, l.namesakes(record))
		l.wanted = append(l.wanted, &visit{list: l, record: record, order: order, subject: key.Value, keys: keys})
		if !isUnique && l.bodyNeedsRecords {
			return fault.New(fault.Ambiguous, "two records are %s, and nothing tells them apart", observe.DescribeKeys(keys)).
				WithHint("show a column that does, such as an id")
		}
	}
	return nil
}

func meets(record *observe.Record, where map[string]string) bool {
	for column, value := range where {
		if cell, err := record.Cell(column); err != nil || observe.Compare(cell, value) == observe.Different {
			return false
		}
	}
	return true
}

func (l *list) checkLimit(op act.Op) error {
	limit := cmp.Or(op.Max, act.DefaultMax)
	wanted := 0
	for _, record := range l.records {
		if meets(record, op.Where) {
			wanted++
		}
	}
	if wanted <= limit && len(l.records) <= max(limit, maxRead) {
		return nil
	}
	return fault.New(fault.LimitReached, "the list has more than %d records; none was visited", limit).
		WithHint(`raise "max", or filter the list first`)
}
