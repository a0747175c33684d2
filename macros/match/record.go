package match

import (
	"slices"
	"strings"

	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// cellOf returns the cell that the key stood in when it was recorded, or nil.
func (p *place) cellOf(text string) *observe.Key {
	if p.Record == nil {
		return nil
	}
	at := slices.IndexFunc(p.Record.Keys, func(cell observe.Key) bool { return cell.Value == text })
	if at < 0 {
		return nil
	}
	return &p.Record.Keys[at]
}

// judgeCell decides a key by the control's own record. It reports false where the record
// cannot tell, as when the list is now laid out in another way, and the text around must.
func (p *place) judgeCell(k key, at *around.Control) (verdict, bool) {
	cell, records := p.cellOf(k.text), at.Records()
	if cell == nil || len(records) == 0 {
		return verdict{}, false
	}
	if i := slices.IndexFunc(records, func(r *observe.Record) bool { return hasColumn(r, cell.Column) }); i >= 0 {
		return p.judgeColumn(k, *cell, records[i]), true
	}
	if cell.Column == "" && !cell.Part && records[0].Is(*cell) == observe.Same && !onlyMentions(records[0], k, cell) {
		return verdict{}, true
	}
	if _, held := records[0].KeyOf(k.text); held && onlyMentions(records[0], k, cell) {
		return refuse("its row only mentions %q", k.text), true
	}
	return verdict{}, false
}

func hasColumn(record *observe.Record, name string) bool {
	_, err := record.Collection.Column(name)
	return err == nil
}

// onlyMentions reports whether the key is not what names the record. A cell of a table with no headers is known by its place.
func onlyMentions(record *observe.Record, k key, cell *observe.Key) bool {
	if cell.Place > 0 && record.Collection.Kind == observe.Table && record.Is(*cell) != observe.Different {
		return false
	}
	return record.Fit(k.text).Rank == observe.Absent
}

// judgeColumn looks for the key in its column alone, where an aside such as a time may stand beside it.
func (p *place) judgeColumn(k key, cell observe.Key, record *observe.Record) verdict {
	if record.Is(cell) == observe.Same && !cell.Part {
		return verdict{}
	}
	whole := record.Value(observe.Key{Column: cell.Column})
	for _, text := range []string{record.Value(cell), whole} {
		found := p.inCell(k, text)
		if letters := judgeLetters(k, text); found > absent && !letters.inexact {
			letters.loose = found == likely
			return letters
		}
	}
	return refuse("its %s is %q, not %q", cell.Column, observe.Clip(whole, 60), k.text)
}

// isIdentified reports whether the control's record has the keys in their columns, and those say which record it is.
// Its other cells may then change, but for the address of someone who is known only by name.
func (p *place) isIdentified(at *around.Control) bool {
	records := at.Records()
	if p.Record == nil || len(records) == 0 || records[0].Is(p.Record.Keys...) != observe.Same {
		return false
	}
	identifies := func(cell observe.Key) bool { return cell.Column != "" && (p.chosen || english.NamesRows(cell.Column)) }
	isAddress := func(cell observe.Key) bool { return english.IsMailAddress(cell.Value) }
	address := slices.IndexFunc(p.Text, english.IsMailAddress)
	isNamesake := address >= 0 && !slices.ContainsFunc(p.Record.Keys, isAddress) && !slices.Contains(records[0].Cells, p.Text[address])
	return slices.ContainsFunc(p.Record.Keys, identifies) && !isNamesake
}

// judgeLetters holds a key that was found in a row to its letter case and its sign.
func judgeLetters(k key, cell string) verdict {
	wanted := strings.Trim(observe.Plain(k.text), " :*.")
	inOtherCase := observe.ContainsWords(observe.Fold(cell), strings.ToLower(wanted))
	switch {
	case observe.ContainsWords(observe.Plain(cell), wanted):
		return verdict{}
	case inOtherCase && (k.given || strings.ContainsAny(wanted, "0123456789@")):
		return refuse("its row has %q, in another letter case than %q", cell, k.text)
	case !inOtherCase && (k.given || isFigure(wanted)):
		return refuse("its row has %q, not %q", cell, k.text)
	}
	return verdict{inexact: inOtherCase}
}

func isFigure(text string) bool { return strings.Trim(text, "+-0123456789.,") == "" }

// judgeColumnOfControl refuses a control of the right row that stands in another column, while the recorded one is there too.
func (p *place) judgeColumnOfControl(at *around.Control) verdict {
	now := at.Element.Column()
	if p.Record == nil || p.Record.Column == "" || now == "" || observe.Normalize(now) == observe.Normalize(p.Record.Column) {
		return verdict{}
	}
	if at.Element.Field != nil || hasColumn(at.Element.Record(), p.Record.Column) {
		return refuse("it is in the column %q, not %q", now, p.Record.Column)
	}
	return verdict{loose: true}
}
