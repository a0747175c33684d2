package observe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// drawnCollection is a collection as js/observe/records.js sends it.
type drawnCollection struct {
	Kind, Label, Shape string
	Heading, Pane      int
	Count              int
	Bits               int32
	Partial            bool
	Rows               packed

	textBase, elementBase int
}

// span is a part of Snapshot.Text and of Snapshot.Elements.
type span struct{ textFrom, textTo, first, end int }

// rowKind mirrors RowKind in js/observe/records.js.
type rowKind int

const (
	recordRow rowKind = iota
	headerRow
)

type drawnRow struct {
	kind  rowKind
	spans []span
	cells []drawnCell
}

type drawnCell struct {
	span
	column int
	header bool
}

// rows undoes encodeRows in js/observe/records.js.
func (d drawnCollection) rows() []drawnRow {
	numbers, text, element := d.Rows, d.textBase, d.elementBase
	next := func() int {
		n := numbers[0]
		numbers = numbers[1:]
		return int(n)
	}
	nextSpan := func() span {
		text += next()
		textTo := text + next()
		element += next()
		return span{text, textTo, element, element + next()}
	}
	rows := make([]drawnRow, 0, d.Count)
	var spans slab[span]
	var cells slab[drawnCell]
	for len(numbers) > 0 {
		row := drawnRow{kind: rowKind(next())}
		row.spans = spans.take(next())
		row.cells = cells.take(next())
		for i := range row.spans {
			row.spans[i] = nextSpan()
		}
		for i := range row.cells {
			place := next()
			row.cells[i] = drawnCell{column: place / 2, header: place%2 == 1, span: nextSpan()}
		}
		rows = append(rows, row)
	}
	return rows
}

// slab hands out many short slices from few allocations.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(count int) []T {
	if len(s.free) < count {
		s.size = max(count, min(2*s.size, 1024))
		s.free = make([]T, s.size)
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}

// interpret works out what follows from the text and the elements: records, and the context of twins.
func (s *Snapshot) interpret() {
	s.Collections = nil
	for i := range s.Elements {
		s.Elements[i].record, s.Elements[i].column = nil, -1
	}
	// The walk lists inner collections first, and an element belongs to the innermost.
	var enclosing []*Record
	for _, drawn := range slices.Backward(s.drawn) {
		c, rows := s.newCollection(drawn), drawn.rows()
		from := rows[0].spans[0]
		for len(enclosing) > 0 && enclosing[len(enclosing)-1].spans[0].textFrom > from.textFrom {
			enclosing = enclosing[:len(enclosing)-1]
		}
		for _, record := range slices.Backward(enclosing) {
			if record.covers(from) {
				c.Parent = record
				break
			}
		}
		if c.Kind == Table && s.readTable(c, rows) || c.Kind != Table && s.readCards(c, rows) {
			s.Collections = append(s.Collections, c)
			enclosing = append(enclosing, c.Records...)
		}
	}
	slices.Reverse(s.Collections)
	s.describeTwins()
}

func (r *Record) covers(inner span) bool {
	return slices.ContainsFunc(r.spans, func(outer span) bool {
		return outer.textFrom <= inner.textFrom && inner.textTo <= outer.textTo && inner.textFrom < outer.textTo
	})
}

func (s *Snapshot) newCollection(drawn drawnCollection) *Collection {
	state := decodeState(drawn.Bits)
	c := &Collection{
		Kind: drawn.Kind, Label: drawn.Label, Shape: drawn.Shape, Partial: drawn.Partial,
		InChrome: state.InChrome, InDialog: state.InDialog,
	}
	if drawn.Heading > 0 {
		c.Heading = s.headingText(drawn.Heading - 1)
	}
	if drawn.Pane > 0 {
		c.Pane = &s.Elements[drawn.elementBase+drawn.Pane-1]
	}
	return c
}

// adopt adds the record to the collection, and makes the elements of its row its own.
func (s *Snapshot) adopt(c *Collection, record *Record, row drawnRow) {
	record.Collection, record.spans = c, row.spans
	c.Records = append(c.Records, record)
	for _, part := range row.spans {
		for i := part.textFrom; i < part.textTo; i++ {
			s.Text[i].InRecord = true
		}
		for i := part.first; i < part.end; i++ {
			s.Elements[i].record, s.Elements[i].column = record, -1
			record.Controls = append(record.Controls, &s.Elements[i])
		}
	}
	for _, cell := range row.cells {
		for i := cell.first; i < cell.end; i++ {
			if el := &s.Elements[i]; el.record == record && el.column < 0 {
				el.column = cell.column
			}
		}
	}
}

// readTable reports false for a table that only lays out a page.
func (s *Snapshot) readTable(c *Collection, rows []drawnRow) bool {
	width := 0
	for _, row := range rows {
		if len(row.cells) > 0 {
			width = max(width, row.cells[len(row.cells)-1].column+1)
		}
	}
	c.Columns = s.columnNames(rows, width)
	if !isHeadedTable(c) && slices.ContainsFunc(rows, s.laysOut) {
		return false
	}
	rowHeader := -1
	c.Records = make([]*Record, 0, len(rows))
	var cells slab[string]
	var parts slab[[]string]
	for _, row := range rows {
		if row.kind != recordRow || len(row.cells) == 0 || width > 1 && row.cells[0].span == row.cells[len(row.cells)-1].span {
			continue
		}
		record := &Record{Cells: cells.take(width), parts: parts.take(width)}
		for _, cell := range row.cells {
			record.Cells[cell.column], record.parts[cell.column] = s.cellText(cell.span)
			if cell.header && rowHeader < 0 && hasWord(record.Cells[cell.column]) {
				rowHeader = cell.column
			}
		}
		if slices.ContainsFunc(record.Cells, hasWord) {
			s.adopt(c, record, row)
		}
	}
	c.chooseSubject(rowHeader)
	return len(c.Records) > 0 || isHeadedTable(c)
}

func (s *Snapshot) laysOut(row drawnRow) bool {
	return slices.ContainsFunc(row.cells, func(cell drawnCell) bool { return cell.textTo-cell.textFrom > maxCardPieces })
}

// columnNames takes the lowest header of each column, after the one above it if two would be the same.
func (s *Snapshot) columnNames(rows []drawnRow, width int) []string {
	names, groups := make([]string, width), make([]string, width)
	for _, row := range rows {
		for _, cell := range row.cells {
			if row.kind != headerRow {
				break
			}
			if name := s.headerText(cell.span); name != "" && name != names[cell.column] {
				groups[cell.column], names[cell.column] = names[cell.column], name
			}
		}
	}
	lowest := slices.Clone(names)
	for i, name := range lowest {
		if slices.Contains(lowest[:i], name) || slices.Contains(lowest[i+1:], name) {
			names[i] = strings.TrimSpace(groups[i] + " " + name)
		}
	}
	return names
}

// headerText leaves out what sorting adds: arrows, and the rank of the column among those sorted by.
func (s *Snapshot) headerText(cell span) string {
	pieces := s.Text[cell.textFrom:cell.textTo]
	if worded := keep(pieces, func(p Piece) bool { return hasWord(p.Text) && len(p.Text) > 1 }); len(worded) > 0 {
		pieces = worded
	}
	return strings.TrimFunc(joinPieces(pieces), func(r rune) bool { return r != '.' && r != '*' && isDecoration(r) })
}

func joinPieces(pieces []Piece) string {
	if len(pieces) == 1 {
		return pieces[0].Text
	}
	var text strings.Builder
	for _, piece := range pieces {
		appendPiece(&text, piece)
	}
	return text.String()
}

func isButtonText(p Piece) bool { return p.InControl && !p.InLink }

// cellText returns what a cell says, whole and in pieces. Buttons count only where it has nothing else.
func (s *Snapshot) cellText(cell span) (string, []string) {
	pieces := s.Text[cell.textFrom:cell.textTo]
	if len(pieces) > 1 && slices.ContainsFunc(pieces, func(p Piece) bool { return !isButtonText(p) && hasWord(p.Text) }) {
		pieces = keep(pieces, func(p Piece) bool { return !isButtonText(p) })
	}
	var parts []string
	for _, piece := range pieces {
		if !isButtonText(piece) {
			parts = append(parts, piece.Text)
		}
	}
	text := joinPieces(pieces)
	for _, el := range s.Elements[cell.first:cell.end] {
		if el.Field == nil || el.Checkable || el.Value == "" || slices.Contains(parts, el.Value) {
			continue
		}
		if el.Field.Secret {
			el.Value = Hidden
		}
		text, parts = strings.TrimSpace(text+" "+el.Value), append(parts, el.Value)
	}
	return text, parts
}

// chooseSubject takes the row header, or else the first column that tells the records apart best.
// Row numbers and buttons do so only if nothing else does.
func (c *Collection) chooseSubject(rowHeader int) {
	c.subject, c.title = rowHeader, -1
	best := 0
	for column := range c.Columns {
		if c.title < 0 && len(c.Records) > 0 && isWords(c.Records[0].Cells[column]) {
			c.title = column
		}
		if rowHeader >= 0 && !c.numbersRows(rowHeader) || best == 2*len(c.Records) {
			continue
		}
		score := 2 * c.distinct(column)
		if c.numbersRows(column) || !slices.ContainsFunc(c.Records, func(r *Record) bool { return r.parts[column] != nil }) {
			score--
		}
		if score > best {
			best, c.subject = score, column
		}
	}
	c.subject = max(c.subject, 0)
	for _, record := range c.Records {
		record.Subject, record.subjectAt = record.Cells[c.subject], c.subject
	}
}

func (c *Collection) distinct(column int) int {
	seen := make(map[string]bool, len(c.Records))
	for _, record := range c.Records {
		if cell := record.Cells[column]; hasWord(cell) {
			seen[cell] = true
		}
	}
	return len(seen)
}

// numbersRows reports whether a column with no name counts up, and so tells a row's place and not what it is.
func (c *Collection) numbersRows(column int) bool {
	if name := Normalize(c.Columns[column]); hasWord(name) && name != "no" && name != "nr" {
		return false
	}
	first := 0
	for i, record := range c.Records {
		n, err := strconv.Atoi(strings.TrimSuffix(record.Cells[column], "."))
		if first = cmp.Or(first, n); err != nil || n != first+i {
			return false
		}
	}
	return true
}
