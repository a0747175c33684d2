package builtin

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers"
)

// answer replies to a goal that ends in "what is the X?", if one labelled line or one cell of the page is that.
func (r *run) answer() *providers.Answer {
	open := r.openClauses()
	if len(open) != 1 || r.draft != nil {
		return nil
	}
	asked := r.open(open[0], nil)
	if len(asked) < 2 || !r.words[asked[0]].is("question") {
		return nil
	}
	found := append(r.labelledLines(open[0], asked[1:]), r.cells(open[0], asked[1:])...)
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}

// besides returns the words asked other than those of a label, and false if the clause does not say that label.
func (r *run) besides(cl clause, asked []int, name string) ([]int, bool) {
	for _, m := range r.mentions(cl.span, []label{newLabel(name)}) {
		if m.grade >= inOtherWords {
			return where(asked, func(i int) bool { return !m.holds(i) }), true
		}
	}
	return nil, false
}

func (r *run) labelledLines(cl clause, asked []int) []providers.Answer {
	var found []providers.Answer
	lines := r.page.Lines()
	for i, line := range lines {
		name, text, inline := strings.Cut(line, ": ")
		if !inline && i+1 < len(lines) {
			text, line = lines[i+1], line+"\n"+lines[i+1]
		}
		isHeader := slices.ContainsFunc(r.page.Collections, func(c *observe.Collection) bool {
			return c.Kind == observe.Table && slices.Contains(c.Columns, name)
		})
		isTitle := slices.ContainsFunc(r.page.Text, func(piece observe.Piece) bool {
			return piece.Text == name && (piece.Heading || piece.InControl || piece.InLabel)
		})
		if rest, said := r.besides(cl, asked, name); said && rest == nil && text != "" && !isHeader && (inline || !isTitle) {
			found = append(found, providers.Answer{Text: text, Evidence: line})
		}
	}
	return found
}

func (r *run) cells(cl clause, asked []int) []providers.Answer {
	var found []providers.Answer
	for _, c := range r.page.Collections {
		for at, column := range c.Columns {
			rest, _ := r.besides(cl, asked, column)
			phrases := r.phrases(rest)
			if len(phrases) != 1 {
				continue
			}
			for _, record := range c.Records {
				if record.Fit(r.placeText(phrases[0])).Rank >= observe.OtherCell && record.Cells[at] != "" {
					found = append(found, providers.Answer{Text: record.Cells[at], Evidence: record.Subject + "\n" + record.Cells[at]})
				}
			}
		}
	}
	return found
}
