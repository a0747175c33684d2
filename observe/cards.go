package observe

import (
	"slices"
	"strings"
)

// readCards reads list items or cards. It reports false if none says anything, or they are a record's menu.
func (s *Snapshot) readCards(c *Collection, rows []drawnRow) bool {
	var cards [][]Piece
	var kept []drawnRow
	c.linksOnly = true
	for _, row := range rows {
		pieces := s.cardText(row.spans[0])
		if slices.ContainsFunc(pieces, func(p Piece) bool { return !isButtonText(p) || p.Heading }) {
			cards, kept = append(cards, pieces), append(kept, row)
			c.linksOnly = c.linksOnly && len(pieces) == 1 && pieces[0].InLink && row.spans[0].end-row.spans[0].first == 1
		}
	}
	if len(cards) == 0 || c.linksOnly && c.Parent != nil {
		return false
	}
	shared, title := sharedTexts(cards), titlePlace(cards)
	for i, pieces := range cards {
		record := &Record{subjectAt: slices.IndexFunc(pieces, func(p Piece) bool { return p.Heading && !shared[p.Text] })}
		record.titled = record.subjectAt >= 0
		if !record.titled {
			record.subjectAt = min(title, len(pieces)-1)
		}
		record.Subject = pieces[record.subjectAt].Text
		for at, piece := range pieces {
			record.parts = append(record.parts, []string{piece.Text})
			if label, value := labelled(pieces[at:], shared); value != "" {
				c.setCell(record, label, value)
			}
		}
		s.adopt(c, record, kept[i])
	}
	for _, record := range c.Records {
		record.Cells = append(record.Cells, make([]string, len(c.Columns)-len(record.Cells))...)
	}
	return true
}

// cardText returns the pieces that say something, with a heading as one piece.
func (s *Snapshot) cardText(card span) []Piece {
	var pieces []Piece
	for _, piece := range s.Text[card.textFrom:min(card.textTo, card.textFrom+2*maxCardPieces)] {
		last := len(pieces) - 1
		if last >= 0 && piece.Glued && piece.InControl == pieces[last].InControl {
			pieces[last].Text += piece.Text
		} else if hasWord(piece.Text) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// sharedTexts are those that every card has: its labels and its buttons.
func sharedTexts(cards [][]Piece) map[string]bool {
	shared := map[string]bool{}
	for _, piece := range cards[0] {
		lacks := func(card []Piece) bool {
			return !slices.ContainsFunc(card, func(p Piece) bool { return p.Text == piece.Text })
		}
		shared[piece.Text] = len(cards) > 1 && !slices.ContainsFunc(cards[1:], lacks)
	}
	return shared
}

// titlePlace is the first place at which the cards' texts differ most.
func titlePlace(cards [][]Piece) int {
	const searched = 4
	best, most := 0, 0
	for at := range searched {
		seen := map[string]bool{}
		for _, card := range cards {
			if at < len(card) && !isButtonText(card[at]) {
				seen[card[at].Text] = true
			}
		}
		if len(seen) > most {
			best, most = at, len(seen)
		}
	}
	return best
}

// labelled reads "Status: Paid" from the first piece, or from the first two.
func labelled(pieces []Piece, shared map[string]bool) (label, value string) {
	const maxLabel = 40
	first := pieces[0]
	label, value, hasValue := strings.Cut(first.Text, ": ")
	if first.InControl || first.Heading || len(label) > maxLabel {
		return "", ""
	}
	if hasValue {
		return label, value
	}
	label, hasColon := strings.CutSuffix(label, ":")
	if len(pieces) > 1 && !isButtonText(pieces[1]) && (hasColon || shared[label] && !shared[pieces[1].Text]) {
		return label, pieces[1].Text
	}
	return "", ""
}

func (c *Collection) setCell(record *Record, label, value string) {
	const maxLabels = 50
	at := slices.Index(c.Columns, label)
	if at < 0 && len(c.Columns) == maxLabels {
		return
	}
	if at < 0 {
		at, c.Columns = len(c.Columns), append(c.Columns, label)
	}
	record.Cells = append(record.Cells, make([]string, len(c.Columns)-len(record.Cells))...)
	if record.Cells[at] == "" {
		record.Cells[at] = value
	}
}
