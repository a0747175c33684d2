package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
)

// maxRead bounds the records of a list of which "where" keeps few.
const maxRead = 20_000

// list is the table, grid or list that an each works through, over all its pages.
type list struct {
	flow *flow
	// outer is the record of an enclosing each, if there is one.
	outer *visit
	name  string
	next  *observe.Target
	where map[string]string
	// address opens the first page again, and first is how that page had the list.
	address string
	first   *observe.Collection
	// subject is the cell that names a record, without its value.
	subject observe.Key
	// page counts from 1, and is 0 when a body may have turned it.
	page int
	// hasNext is set once the control that next names has been seen.
	hasNext bool
	// drawsOnDemand is set once scrolling has changed which records the page holds.
	drawsOnDemand    bool
	bodyNeedsRecords bool

	records []*observe.Record
	// bySubject holds places in records, and controls what the records' controls are called.
	bySubject    map[string][]int
	controls     map[observe.Target]bool
	wanted       []*visit
	valuesBefore map[string]string
}

func (f *flow) readList(ctx context.Context, s step) (*list, error) {
	if err := f.settleBefore(ctx); err != nil {
		return nil, err
	}
	op := s.op.Own().MapText(f.fill)
	l := &list{
		flow: f, page: 1, outer: s.visit, next: op.Next, where: op.Where, valuesBefore: maps.Clone(f.values.read),
		bySubject: map[string][]int{}, controls: map[observe.Target]bool{},
	}
	if op.In != nil {
		l.name = op.In.Name
	}
	act.Walk(s.op.Do, func(_ string, inner *act.Op) {
		l.bodyNeedsRecords = l.bodyNeedsRecords || step{block: s.block, op: *inner}.needsRecord()
	})
	if err := l.findFirst(ctx, s.patience(runner.TargetWait)); err != nil {
		return nil, err
	}
	var before []*observe.Record
	err := l.eachPage(ctx, func() (bool, error) {
		page, err := l.readPage(ctx, cmp.Or(op.Max, act.DefaultMax)+maxRead)
		if err != nil {
			return false, err
		}
		// A "load more" keeps what was there.
		fresh := page
		if len(page) > len(before) && slices.EqualFunc(page[:len(before)], before, l.sameSubject) {
			fresh = page[len(before):]
		}
		before = page
		l.add(fresh)
		return f.dryRun, l.checkLimit(op)
	})
	if err != nil {
		return nil, err
	}
	return l, l.choose(op)
}

func (l *list) findFirst(ctx context.Context, patience time.Duration) error {
	var missing error
	err := l.flow.poll(ctx, patience, func() (bool, error) {
		snap, err := l.look(ctx)
		if err != nil {
			return false, err
		}
		l.first, missing = l.among(snap).FindCollection(l.name)
		return !fault.Is(missing, fault.NotFound), nil
	})
	if err != nil || missing != nil {
		return cmp.Or(err, missing)
	}
	l.address = l.flow.session.tabs.Address()
	if len(l.first.Records) > 0 {
		keys, _ := l.first.Records[0].Keys(nil)
		l.subject = keys[0]
	}
	return nil
}

// look returns the page with its secrets hidden.
func (l *list) look(ctx context.Context) (*observe.Snapshot, error) {
	var query observe.Query
	if l.first != nil {
		query.Shape = l.first.Shape
	}
	snap, err := l.flow.session.read(ctx, query)
	if err != nil {
		return nil, err
	}
	if snap.Prompt != nil {
		return nil, fault.New(fault.DialogOpen, `a %s is open: "%s"`, snap.Prompt.Kind, snap.Prompt.Message).WithHint("answer it with a dialog op")
	}
	return l.flow.session.redact(snap), nil
}

// among leaves an inner list only the collections of its outer record, and those beside the outer list.
func (l *list) among(snap *observe.Snapshot) *observe.Snapshot {
	if l.outer == nil {
		return snap
	}
	outerList, outerRecord := l.outer.list.on(snap), l.outer.recordOn(snap)
	narrowed := *snap
	narrowed.Collections = slices.DeleteFunc(slices.Clone(snap.Collections), func(c *observe.Collection) bool {
		for record := c.Parent; record != nil; record = record.Collection.Parent {
			if record.Collection == outerList {
				return record != outerRecord
			}
		}
		return c == outerList
	})
	return &narrowed
}

// on returns the list as a page has it now, or nil.
func (l *list) on(snap *observe.Snapshot) *observe.Collection {
	snap = l.among(snap)
	if named, err := snap.FindCollection(l.name); err == nil && l.isAlike(named) && (l.hasHeaders() || l.name != "" || l.isKnown(named)) {
		return named
	}
	// A dialog may have brought a second list, and a heading may have changed.
	for _, c := range snap.Collections {
		if l.isAlike(c) && c.InDialog == l.first.InDialog && l.isKnown(c) && (l.name == "" || c.Label == l.first.Label) {
			return c
		}
	}
	return nil
}

func (l *list) hasHeaders() bool { return l.subject.Column != "" }

func (l *list) isAlike(c *observe.Collection) bool {
	if l.hasHeaders() {
		_, err := c.Column(l.subject.Column)
		return err == nil && len(c.Columns) == len(l.first.Columns)
	}
	return c.Kind == l.first.Kind && c.Shape == l.first.Shape && c.InChrome == l.first.InChrome
}

// isKnown is true of any while the list is still being read.
func (l *list) isKnown(c *observe.Collection) bool {
	return l.wanted == nil || slices.ContainsFunc(c.Records, func(r *observe.Record) bool { return l.orderOf(r) >= 0 })
}

func (l *list) subjectOf(record *observe.Record) observe.Key {
	key := l.subject
	key.Value = record.Value(key)
	return key
}

func (l *list) sameSubject(a, b *observe.Record) bool { return l.subjectOf(a) == l.subjectOf(b) }

// namesakes returns the records that were read with this one's subject.
func (l *list) namesakes(record *observe.Record) (records []*observe.Record) {
	for _, order := range l.bySubject[observe.Fold(l.subjectOf(record).Value)] {
		records = append(records, l.records[order])
	}
	return records
}

// orderOf returns where the first record with this subject was read, or -1.
func (l *list) orderOf(record *observe.Record) int {
	if orders := l.bySubject[observe.Fold(l.subjectOf(record).Value)]; orders != nil {
		return orders[0]
	}
	return -1
}

func (l *list) add(records []*observe.Record) {
	for _, record := range records {
		subject := observe.Fold(l.subjectOf(record).Value)
		l.bySubject[subject] = append(l.bySubject[subject], len(l.records))
		l.records = append(l.records, record)
		for _, el := range record.Controls {
			l.controls[observe.Target{Role: el.Role, Name: observe.Normalize(el.Name)}] = true
		}
	}
}

// recordsHave reports whether a target is something that records offer, as "Archive" or "Archive INV-7" is.
func (l *list) recordsHave(now *observe.Collection, target observe.Target) bool {
	name := observe.Normalize(target.Name)
	fits := func(role, called string) bool {
		fitsRole := target.Role == "" || target.Role == role || name != "" && observe.SimilarRoles(target.Role, role)
		return fitsRole && (name == "" || called == name || strings.HasPrefix(called, name+" "))
	}
	for control := range l.controls {
		if fits(control.Role, control.Name) {
			return true
		}
	}
	return slices.ContainsFunc(now.Records, func(record *observe.Record) bool {
		return slices.ContainsFunc(record.Controls, func(el *observe.Element) bool {
			return fits(el.Role, observe.Normalize(el.Name)) || el.Alias != "" && fits(el.Role, observe.Normalize(el.Alias))
		})
	})
}
