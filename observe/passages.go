package observe

import "strings"

// Passage is a line of the page, or a whole row of a table that has headers.
type Passage struct {
	// Text gives a row as "Column: cell | Column: cell", with its empty cells.
	Text string
	// First is its first piece, and Row its record if it is a row.
	First Piece
	Row   *Record
}

// Passages is Lines with each row of a table kept together, for a reader who cannot see the columns.
func (s *Snapshot) Passages() []Passage {
	rowAt := map[int]*Record{}
	for _, c := range keep(s.Collections, isHeadedTable) {
		for _, record := range c.Records {
			for _, part := range record.spans {
				for at := part.textFrom; at < part.textTo; at++ {
					rowAt[at] = record
				}
			}
		}
	}
	var passages []Passage
	written := map[*Record]bool{}
	for at := 0; at < len(s.Text); {
		first, row := s.Text[at], rowAt[at]
		var line strings.Builder
		for appendPiece(&line, first); ; appendPiece(&line, s.Text[at]) {
			if at++; at == len(s.Text) || s.Text[at].StartsLine || rowAt[at] != row {
				break
			}
		}
		switch {
		case row != nil && !written[row]:
			written[row] = true
			passages = append(passages, Passage{Text: row.withColumns(), First: first, Row: row})
		case row == nil && line.Len() > 0:
			passages = append(passages, Passage{Text: line.String(), First: first})
		}
	}
	return passages
}

func (r *Record) withColumns() string {
	var cells []string
	for i, cell := range r.Cells {
		if column := r.Collection.Columns[i]; column != "" {
			cells = append(cells, strings.TrimSpace(column+": "+cell))
		} else if cell != "" {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, " | ")
}
