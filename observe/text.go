package observe

import "strings"

// Lines returns the visible text of the whole page, a block or cell to a line.
func (s *Snapshot) Lines() []string {
	var lines []string
	var line strings.Builder
	for _, piece := range s.Text {
		if piece.StartsLine && line.Len() > 0 {
			lines = append(lines, line.String())
			line.Reset()
		}
		appendPiece(&line, piece)
	}
	if line.Len() > 0 {
		lines = append(lines, line.String())
	}
	return lines
}

// PageText returns the visible text of the whole page on one line.
func (s *Snapshot) PageText() string { return strings.Join(s.Lines(), " ") }

func appendPiece(text *strings.Builder, piece Piece) {
	if text.Len() > 0 && !piece.Glued && piece.Text != "" {
		text.WriteByte(' ')
	}
	text.WriteString(piece.Text)
}

// Shows reports whether the page's visible text holds this text, whatever its case and spacing.
func (s *Snapshot) Shows(text string) bool { return strings.Contains(Fold(s.PageText()), Fold(text)) }
