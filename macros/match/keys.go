package match

import (
	"slices"
	"strings"

	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// key is a text that says which row or section the target is in.
type key struct {
	text, normal string
	// given is set when it holds a param.
	given bool
	// cell is its index in the recorded Text, or -1. label is set when it stood in a label.
	cell  int
	label bool
	// whole and phrase say that it was all of its cell, or all between two punctuation marks.
	whole, phrase bool
	// runsBefore and runsAfter say that it stood next to a name or number, which may then be there again.
	runsBefore, runsAfter bool
}

// newKey reads from the unfilled context how the key stood in it.
func newKey(template string, context *macros.Context, fill func(string) string) key {
	k := key{text: fill(template), cell: -1, runsBefore: true, runsAfter: true}
	k.normal, k.given = observe.Normalize(k.text), k.text != template
	frame := around.FrameOf(context.Labels, template)
	cell := around.FrameOf(context.Text, template)
	k.cell = slices.Index(context.Text, cell)
	if k.label = frame != "" && (cell == "" || cell == frame); !k.label {
		frame = cell
	}
	if frame != "" {
		normal := observe.Normalize(template)
		k.whole = observe.Normalize(frame) == normal || slices.Equal(english.Core(frame), english.Phrases(template))
		k.phrase = slices.Contains(english.Phrases(frame), normal)
		_, k.runsBefore, k.runsAfter = english.Holds(frame, template)
	}
	return k
}

func mapKeys(keys []key) []string {
	var texts []string
	for _, k := range keys {
		texts = append(texts, k.text)
	}
	return texts
}

// presence is how a key stands in a text. Higher is surer.
type presence int

const (
	absent presence = iota
	likely
	present
)

func (p *place) inCell(k key, cell string) presence {
	normal := observe.Normalize(cell)
	if normal == k.normal && k.normal != "" {
		return present
	}
	if first, _, _ := strings.Cut(k.normal, " "); !strings.Contains(normal, strings.Trim(first, ",:;")) || k.normal == "" {
		return absent
	}
	if k.whole {
		return p.asWholeCell(k, cell)
	}
	switch holds, before, after := english.Holds(cell, k.text); {
	case !holds || before && !k.runsBefore || after && !k.runsAfter:
		return absent
	case slices.Contains(english.Phrases(cell), k.normal), !k.phrase && (k.cell >= 0 || k.label):
		return present
	case k.phrase:
		return absent
	}
	return likely
}

// asWholeCell lets a cell gain or change an aside, or merge with other recorded cells.
func (p *place) asWholeCell(k key, cell string) presence {
	want := english.Phrases(k.text)
	if !k.given {
		want = english.Core(k.text)
	}
	if p.Verbatim || len(want) == 0 {
		return absent
	}
	core := english.Core(cell)
	if slices.Equal(core, want) {
		return present
	}
	core = slices.DeleteFunc(core, func(phrase string) bool {
		return !slices.Contains(want, phrase) && slices.ContainsFunc(p.Text, func(other string) bool { return observe.Normalize(other) == phrase })
	})
	if slices.Equal(core, want) {
		return likely
	}
	return absent
}

func (p *place) inLabels(k key, labels []string) presence {
	best := absent
	for _, label := range labels {
		best = max(best, p.inCell(k, label))
		if k.whole && !k.given && !p.Verbatim && !english.IsDate(k.text) && english.Steady(k.text) != "" &&
			(observe.ContainsWords(observe.Fold(label), k.normal) || english.Steady(label) == english.Steady(k.text)) &&
			english.Changed(k.text, label) == english.Unchanged {
			best = max(best, likely)
		}
	}
	return best
}

// inText returns how surely, and at which index of the control's Text, the key stands.
// Of equals one with the key's letter case wins, and then the nearest.
func (p *place) inText(k key, at *around.Control) (presence, int) {
	best, index, exact := absent, -1, false
	for i, piece := range at.Text {
		found := p.inCell(k, piece.Text)
		if found == absent || found < best {
			continue
		}
		isExact := strings.Contains(piece.Text, k.text)
		if found > best || isExact && !exact || isExact == exact && i < at.Before && !at.InRow {
			best, index, exact = found, i, isExact
		}
	}
	return best, index
}

func (p *place) judgeKey(k key, at *around.Control) verdict {
	if decided, ok := p.judgeCell(k, at); ok {
		return decided
	}
	unplaced := k.cell < 0 && !k.label
	inLabels := absent
	switch {
	case k.label || unplaced:
		inLabels = p.inLabels(k, at.Labels)
	case !at.InRow && len(at.Labels) > 0 && at.Labels[0] != at.Title:
		inLabels = p.inLabels(k, at.Labels[:1])
	}
	found, index := p.inText(k, at)
	switch {
	case inLabels > absent && inLabels >= found:
		if k.given && p.Row && !slices.ContainsFunc(at.Labels, func(label string) bool { return judgeLetters(k, label).why == "" }) {
			return refuse("its heading has %q only in another letter case", k.text)
		}
		return verdict{loose: inLabels == likely}
	case found == absent, k.label && (k.cell < 0 || !at.InRow && at.Text[index].Heading):
		return refuse("%q is not in its row or section", k.text)
	case !at.InRow && !p.ownsPiece(at, index):
		return refuse("%q seems to belong to another card", k.text)
	case at.InRow && p.Row && k.cell >= 0 && !p.sameColumn(k, at, index):
		return refuse("%q is in another column of its row", k.text)
	}
	letters := verdict{}
	if p.Row || at.InRow {
		letters = judgeLetters(k, at.Text[index].Text)
	}
	letters.loose = found == likely
	return letters
}

// ownsPiece guards against a box that only looks like a card because the other
// cards in it have no twin of the control: the piece may be one of theirs.
func (p *place) ownsPiece(at *around.Control, index int) bool {
	box, inner := at.BoxOf(index)
	recorded := max(1, len(p.steady))
	if len(at.Cells(box, around.IsSteady)) <= recorded+recorded/2 && !p.crossesHeading(at, index) {
		return true
	}
	allowed := recorded - 1
	if len(at.Cells(inner, around.IsSteady)) > allowed {
		return false
	}
	return at.Twins > 0 || index < at.Before && !p.crossesHeading(at, index) && len(at.Cells([2]int{index + 1, at.Before}, around.IsSteady)) <= allowed
}

// crossesHeading reports whether a heading that was not recorded stands between the piece and the control.
func (p *place) crossesHeading(at *around.Control, index int) bool {
	return !p.givenKey && index < at.Before && slices.ContainsFunc(at.Text[index+1:at.Before], func(piece observe.Piece) bool {
		return piece.Heading && !slices.Contains(p.Text, piece.Text)
	})
}

// sameColumn guards against a row that only mentions the key, say as its
// manager. The key may stand elsewhere only where the columns have moved.
func (p *place) sameColumn(k key, at *around.Control, index int) bool {
	// A card's title may be the button that opens it.
	isTitle := at.Text[index].InControl && len(at.Cells([2]int{0, index}, around.IsText)) == 0
	if record := at.Element.Record(); isTitle && (record == nil || record.Collection.Kind != observe.Table) {
		return true
	}
	if len(at.Cells([2]int{0, index}, around.IsText)) == k.cell || len(at.Cells([2]int{0, index}, around.IsSteady)) == len(around.SteadyOf(p.Text[:k.cell])) {
		return true
	}
	if !k.given && len(p.steady) > 1 && p.cellsLeft(at) == len(p.steady) {
		return true
	}
	cells := at.Cells(at.Whole(), around.IsText)
	return k.cell >= len(cells) || !english.Alike(cells[k.cell], k.text)
}
