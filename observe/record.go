package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/internal/fault"
)

// The kinds of Collection.
const (
	Table = "table"
	List  = "list"
	Cards = "cards"
)

// Collection is a table, an ARIA grid, a list or a run of cards.
type Collection struct {
	// Kind is Table, List or Cards.
	Kind string
	// Label is its ARIA label or caption, and Heading the nearest heading above it.
	Label, Heading string
	// Columns are a table's headers, "" where it has none, or the labels that cards put before their values.
	Columns []string
	// Records leave out headers, footers, blank rows and rows of one cell across the table.
	Records []*Record
	// Partial is set when the page draws only some of the records: the rest come by scrolling or paging.
	Partial bool
	// Pane is the area that scrolls the records, or nil if only the window does.
	Pane *Element
	// Shape, given back in a Query, keeps a run of cards a collection when only one is left.
	Shape string
	// Parent is the record that holds the whole collection, or nil.
	Parent             *Record
	InChrome, InDialog bool

	// subject is the column that tells the records apart, and title the first that holds words.
	subject, title int
	// linksOnly is set for a menu: a list whose items are each one link.
	linksOnly bool
}

// Record is a row, a list item or a card.
type Record struct {
	Collection *Collection
	// Subject is its row header, or else its first cell that tells the records apart; a card's is its title.
	Subject string
	// Cells has one text for each of the collection's Columns. A field gives its value.
	Cells []string
	// Controls are all the elements in it, those of inner records too.
	Controls []*Element

	// parts has the pieces of each cell; for a card, of each line.
	parts [][]string
	// subjectAt is the index in parts of the subject.
	subjectAt int
	// titled is set for a card whose subject is a heading.
	titled bool
	spans  []span
}

// Record returns the innermost record that holds the element, or nil.
func (e *Element) Record() *Record { return e.record }

// Column names the table column that the element stands in, or is "".
func (e *Element) Column() string {
	if e.tableRow() == nil || e.column < 0 {
		return ""
	}
	return e.record.Collection.Columns[e.column]
}

func (e *Element) tableRow() *Record {
	if e.record == nil || e.record.Collection.Kind != Table {
		return nil
	}
	return e.record
}

// Holds reports whether an element of the same snapshot is in the record.
func (r *Record) Holds(el *Element) bool { return r.Collection.RecordOf(el) == r }

// RecordOf returns the record of this collection that holds an element of the same snapshot, or nil.
func (c *Collection) RecordOf(el *Element) *Record {
	record := el.record
	for record != nil && record.Collection != c {
		record = record.Collection.Parent
	}
	return record
}

// IsMenu reports whether the collection only leads somewhere, so that its items are about nothing.
func (c *Collection) IsMenu() bool { return c.linksOnly || c.InChrome }

// Name is what a person calls the collection. It may be empty.
func (c *Collection) Name() string { return cmp.Or(c.Label, c.Heading) }

// Describe words the collection for a message.
func (c *Collection) Describe() string {
	if c.Name() == "" {
		return fmt.Sprintf("%s of %d", c.Kind, len(c.Records))
	}
	return fmt.Sprintf("%s %q", c.Kind, Clip(c.Name(), maxContext))
}

// Column returns the index of the column with this name, in any letter case.
func (c *Collection) Column(name string) (int, error) {
	for _, even := range []func(string) string{Plain, Normalize} {
		isIt := func(column string) bool { return column != "" && even(column) == even(name) }
		at := slices.IndexFunc(c.Columns, isIt)
		if at >= 0 && slices.ContainsFunc(c.Columns[at+1:], isIt) {
			return -1, fault.New(fault.Ambiguous, "the %s has two columns named %q", c.Describe(), name).
				WithHint("use another column")
		}
		if at >= 0 {
			return at, nil
		}
	}
	named := slices.DeleteFunc(slices.Clone(c.Columns), func(column string) bool { return column == "" })
	return -1, fault.New(fault.NotFound, "the %s has no column %q; its columns are: %s",
		c.Describe(), name, cmp.Or(strings.Join(named, ", "), "none with a name")).
		WithHint("give a column's whole header")
}

// Cell returns the record's cell in the column with this name.
func (r *Record) Cell(column string) (string, error) {
	at, err := r.Collection.Column(column)
	if err != nil {
		return "", err
	}
	return r.Cells[at], nil
}

// FindCollection returns the collection with this label, caption or heading. With no name, the
// page must have only one, not counting menus and the lists inside its records.
func (s *Snapshot) FindCollection(name string) (*Collection, error) {
	wanted := uncounted(name)
	found := s.Collections
	if name != "" {
		found = keep(found, func(c *Collection) bool { return uncounted(c.Label) == wanted })
	}
	if name != "" && len(found) == 0 {
		found = keep(s.Collections, func(c *Collection) bool { return uncounted(c.Heading) == wanted })
	}
	if name == "" {
		found = keep(found, func(c *Collection) bool { return !c.InChrome })
	}
	for _, better := range []func(*Collection) bool{
		func(c *Collection) bool { return !c.InChrome },
		func(c *Collection) bool { return !c.linksOnly },
		// Boxes that only look alike, such as the panels of a page, yield to what is marked up as a table.
		func(c *Collection) bool { return c.Kind != Cards || !slices.ContainsFunc(found, isHeadedTable) },
		func(c *Collection) bool { return c.Parent == nil || !slices.Contains(found, c.Parent.Collection) },
	} {
		if kept := keep(found, better); len(kept) > 0 {
			found = kept
		}
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, fault.New(fault.NotFound, "no such table or list shows; the page has: %s", describeAll(s.Collections)).
			WithHint("name it by its label, caption or heading")
	}
	return nil, fault.New(fault.Ambiguous, "%d tables or lists fit: %s", len(found), describeAll(found)).
		WithHint("name one by its label, caption or heading")
}

// FindRecord returns the one record on the page that the text names, as a target's within does.
// If column is given, only the collections that have it count.
func (s *Snapshot) FindRecord(within, column string) (*Record, error) {
	var found []*Record
	var noColumn error
	best, searched := 1, false
	for _, c := range s.Collections {
		if _, err := c.Column(column); column != "" && err != nil {
			if noColumn == nil || isHeadedTable(c) {
				noColumn = err
			}
			continue
		}
		searched = true
		for _, record := range c.Records {
			score := record.Fit(within).score()
			if score > best {
				best, found = score, nil
			}
			if score == best {
				found = append(found, record)
			}
		}
	}
	if !searched && noColumn != nil {
		return nil, noColumn
	}
	return onlyRecord(found, fmt.Sprintf("%q", within))
}

func onlyRecord(found []*Record, wanted string) (*Record, error) {
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, fault.New(fault.NotFound, "no record is %s", wanted).
			WithHint("give the whole cell, with its letter case")
	}
	return nil, fault.New(fault.Ambiguous, "%d records are %s", len(found), wanted).
		WithHint("name the record by a cell that no other has")
}

func isHeadedTable(c *Collection) bool {
	return c.Kind == Table && slices.ContainsFunc(c.Columns, hasWord)
}

func describeAll(collections []*Collection) string {
	const shown = 6
	var names []string
	for _, c := range collections {
		if !c.InChrome && len(names) < shown {
			names = append(names, c.Describe())
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func keep[T any](all []T, wanted func(T) bool) []T {
	var kept []T
	for _, one := range all {
		if wanted(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// uncounted normalizes a name, and drops a count in brackets.
func uncounted(name string) string { return counter.ReplaceAllString(Normalize(name), "") }

// Lines returns the text of each cell, or of each line of a card.
func (r *Record) Lines() []string {
	lines := make([]string, len(r.parts))
	for at, parts := range r.parts {
		lines[at] = strings.Join(parts, " ")
	}
	return lines
}
