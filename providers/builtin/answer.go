package builtin

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers"
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
)

// answer replies to a goal that ends in "what is the X?", if one labelled line or one cell of the page is that.
func (r *run) answer() *providers.Answer {
	open := r.goal.Open()
	if len(open) != 1 || r.page.Draft != nil || !open[0].Core().Starts("question") {
		return nil
	}
	asked := open[0].Core()[1:]
	found := append(labelledLines(r.page.Snapshot, asked), cells(r.page.Snapshot, asked)...)
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}

// besides returns the words asked other than those of a label, and false if they do not say that label.
func besides(asked parse.Phrase, name string) ([]parse.Phrase, bool) {
	label := parse.Label(name).Trim()
	said := len(label) > 0 && label.Content().All(func(own parse.Word) bool { return saysAny(asked, parse.Phrase{own}) })
	return asked.Where(func(w parse.Word) bool { return !bind.Says(w, label) }).Runs(), said
}

func labelledLines(page *observe.Snapshot, asked parse.Phrase) []providers.Answer {
	var found []providers.Answer
	lines := page.Lines()
	for i, line := range lines {
		name, text, inline := strings.Cut(line, ": ")
		if !inline && i+1 < len(lines) {
			text, line = lines[i+1], line+"\n"+lines[i+1]
		}
		isHeader := slices.ContainsFunc(page.Collections, func(c *observe.Collection) bool {
			return c.Kind == observe.Table && slices.Contains(c.Columns, name)
		})
		isTitle := slices.ContainsFunc(page.Text, func(piece observe.Piece) bool {
			return piece.Text == name && (piece.Heading || piece.InControl || piece.InLabel)
		})
		if rest, said := besides(asked, name); said && rest == nil && text != "" && !isHeader && (inline || !isTitle) {
			found = append(found, providers.Answer{Text: text, Evidence: line})
		}
	}
	return found
}

func cells(page *observe.Snapshot, asked parse.Phrase) []providers.Answer {
	var found []providers.Answer
	for _, c := range page.Collections {
		for at, column := range c.Columns {
			rest, said := besides(asked, column)
			for _, record := range c.Records {
				if said && len(rest) == 1 && record.Fit(rest[0].Name()).Rank >= observe.OtherCell && record.Cells[at] != "" {
					found = append(found, providers.Answer{Text: record.Cells[at], Evidence: record.Subject + "\n" + record.Cells[at]})
				}
			}
		}
	}
	return found
}
