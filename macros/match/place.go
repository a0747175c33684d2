package match

import (
	"fmt"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/text/amount"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// place is a recorded Context with the params filled in. It judges whether a control stands where the target did.
type place struct {
	macros.Context
	// recorded is false for a step that was written by hand, with no context.
	recorded bool
	keys     []key
	// steady is Text without the cells that change by themselves.
	steady []string
	// chosen is set when the caller named the row, and givenKey when a param does.
	chosen, givenKey bool
}

func newPlace(context *macros.Context, within string, fill func(string) string) place {
	p := place{recorded: context != nil && context.Words == "" && !context.Unplaced}
	if context == nil {
		context = &macros.Context{}
	}
	p.Context = *context.MapText(fill)
	p.steady = around.SteadyOf(p.Text)
	for i, template := range append([]string{within}, context.Keys...) {
		if template == "" {
			continue
		}
		k := newKey(template, context, fill)
		p.keys = append(p.keys, k)
		p.chosen = p.chosen || i == 0 && k.cell >= 0
		p.givenKey = p.givenKey || k.given && (k.cell >= 0 || !p.Row)
	}
	return p
}

// topic is what the page was about, for a control that is not about a row.
func (p *place) topic() []string {
	if p.Row {
		return nil
	}
	return append([]string{p.Title}, p.Labels...)
}

// verdict says why a control is not the target, or else whether it only resembles it.
type verdict struct {
	why   string
	loose bool
	// inexact is set when a key is there in another letter case.
	inexact bool
}

func refuse(format string, args ...any) verdict { return verdict{why: fmt.Sprintf(format, args...)} }

func (m *matcher) judge(at *around.Control, page *observe.Snapshot) verdict {
	tests := []func(*around.Control) verdict{m.judgeGivenName}
	for _, k := range m.keys {
		tests = append(tests, func(at *around.Control) verdict { return m.judgeKey(k, at) })
	}
	if m.Words != "" {
		tests = append(tests, m.judgeWords)
	}
	if m.recorded {
		tests = append(tests, m.judgeRegion, m.judgeColumnOfControl, m.judgeText, m.judgeQuestion, m.judgeTitle,
			func(at *around.Control) verdict { return m.judgeSection(at, page) },
			func(at *around.Control) verdict { return m.judgeDestination(at, page) })
	}
	var all verdict
	for _, test := range tests {
		one := test(at)
		if one.why != "" {
			return one
		}
		all.loose, all.inexact = all.loose || one.loose, all.inexact || one.inexact
	}
	return all
}

func (p *place) judgeRegion(at *around.Control) verdict {
	switch region := at.Region(); {
	case region == p.Region:
		return verdict{}
	case p.Region == "dialog" && (p.Twins || at.Element.Field == nil && !at.Element.Submits):
		return refuse("it is not in a dialog")
	case p.Twins && len(p.keys) == 0:
		return refuse("it is in another part of the page")
	case region == "dialog" && at.Element.Field == nil && len(p.keys) == 0 && p.cellsLeft(at) == 0:
		return refuse("it is in a dialog that was not there")
	}
	return verdict{loose: true}
}

func (p *place) judgeDestination(at *around.Control, page *observe.Snapshot) verdict {
	if p.OnSite && at.Element.Href != "" && !around.OnSite(at.Element.Href, page) {
		return refuse("it now leads to another site: %s", observe.Clip(at.Element.Href, 80))
	}
	return verdict{}
}

// cellsLeft counts the steady recorded cells that the control still has.
func (p *place) cellsLeft(at *around.Control) int {
	live, left := at.Cells(at.Whole(), around.IsAny), 0
	for _, cell := range p.steady {
		steady := english.Steady(cell)
		if slices.Contains(live, cell) || slices.ContainsFunc(live, func(now string) bool {
			return observe.ContainsWords(english.Steady(now), steady) || english.IsProse(cell) && english.Changed(cell, now) <= english.Extended
		}) {
			left++
		}
	}
	return left
}

// judgeText looks at what the keys leave open: whether the rest of the row or box is still about the same thing.
func (p *place) judgeText(at *around.Control) verdict {
	if p.givenKey || p.Varies && !p.Row || len(p.Text) == 0 {
		return verdict{}
	}
	span := at.Nearby()
	if at.InRow || p.Row && at.Twins > 0 || p.Region == "dialog" {
		span = at.Whole()
	} else if p.Row && len(p.keys) > 0 {
		_, index := p.inText(p.keys[0], at)
		span, _ = at.BoxOf(index)
	}
	live := at.Cells(span, around.IsText)
	if !p.Row && p.Region != "dialog" {
		live = aboutThePage(at, span)
	}
	hasKey := func(test func(string) bool) bool { return slices.ContainsFunc(mapKeys(p.keys), test) }
	if p.Row && hasKey(english.HasCode) || p.isIdentified(at) && !english.NowCosts(p.Text, live) {
		return verdict{}
	}
	identified := p.Row && (p.chosen || hasKey(english.IsName))
	if was, is := english.Replaced(p.Text, live, !identified); was != "" {
		return refuse("it stands by %q, where %q was", is, was)
	}
	if now := english.Turned(p.Text, live); now != "" && !identified {
		return refuse("the text around it now says %q", now)
	}
	if english.NowCosts(p.Text, live) {
		return refuse("what was free now has a price")
	}
	if left := 2 * p.cellsLeft(at); p.Row && !identified && (left < len(p.steady) || left == len(p.steady) && left > 0 && !p.Twins) {
		return refuse("its row no longer says %q", strings.Join(p.steady, " | "))
	}
	return verdict{}
}

// aboutThePage returns the text near a control that belongs to no record, without what comes and goes: counts, and the list below a field.
func aboutThePage(at *around.Control, span [2]int) []string {
	texts := at.Cells(span, func(piece observe.Piece) bool {
		return around.IsText(piece) && (at.Element.Field == nil || !piece.InRecord || at.InRow)
	})
	for i, text := range texts {
		if !amount.HasMoney(observe.Fold(text)) {
			texts[i] = english.WithoutCounts(text)
		}
	}
	return texts
}

// judgeQuestion refuses the answer to a dialog that now asks something else.
func (p *place) judgeQuestion(at *around.Control) verdict {
	if p.Region != "dialog" || p.Row || at.Element.Field != nil || len(p.Text) == 0 {
		return verdict{}
	}
	return p.sameQuestion(at.Cells(at.Whole(), around.IsMessage))
}

func (p *place) sameQuestion(live []string) verdict {
	varies := p.Varies || p.givenKey
	if raised := english.Raised(p.Text, live, !varies); raised != "" {
		return refuse("the dialog now says %q", raised)
	}
	for i, question := range p.Text {
		asks := strings.Contains(question, "?")
		if !asks && (i > 0 || slices.ContainsFunc(p.Text, func(text string) bool { return strings.Contains(text, "?") })) {
			continue
		}
		if !slices.ContainsFunc(live, func(now string) bool {
			return english.Changed(question, now) <= english.Extended || varies && (!asks || english.SameVerb(question, now))
		}) {
			return refuse("the dialog no longer says %q", question)
		}
	}
	return verdict{}
}

// CheckQuestion refuses to accept a native dialog that asks something other than the recorded one.
func CheckQuestion(s macros.Step, question string, params map[string]string) error {
	if s.Context == nil || len(s.Context.Text) == 0 {
		return nil
	}
	p := newPlace(s.Context, "", macros.Filler(params))
	live := []string{observe.Clip(question, around.MaxCellLength)}
	same := !slices.ContainsFunc(p.keys, func(k key) bool { return p.inCell(k, live[0]) == absent })
	if was, _ := english.Replaced(p.Text, live, true); same && (was == "" || p.Varies) && p.sameQuestion(live).why == "" {
		return nil
	}
	return fault.New(fault.NotFound, "the dialog asks %q, and the recorded one asked %q", live[0], p.Text[0]).
		WithHint("if the new question is right, record the macro again")
}

// judgeTitle refuses a page that is now about something else.
func (m *matcher) judgeTitle(at *around.Control) verdict {
	// A site's name may stand above the page's own heading, and be a heading or not.
	nameCameOrWent := slices.Contains(at.Labels, m.Title) || slices.Contains(m.Labels, at.Title)
	if m.Title == "" || at.Title == "" || m.Title == at.Title || nameCameOrWent {
		return verdict{}
	}
	other := refuse("the page is headed %q, where it was %q", at.Title, m.Title)
	if m.Varies {
		if english.Opposed(m.Title, at.Title) {
			return other
		}
		return verdict{}
	}
	was, _ := english.Replaced([]string{m.Title}, []string{at.Title}, true)
	switch change := english.Changed(m.Title, at.Title); {
	case change == english.Unchanged:
		return verdict{}
	case change == english.Contrary || was != "":
		return other
	case change == english.Rewritten && len(m.keys) == 0 && len(m.Labels) <= 1 && !slices.ContainsFunc(m.Labels, m.isSection) &&
		at.Element.Field == nil && !at.Element.Submits && english.IsBare(m.target.Name):
		return other
	}
	return verdict{loose: true}
}

func (p *place) isSection(label string) bool {
	return label != p.Title && (!p.Row || !slices.Contains(p.Text, label))
}

// judgeSection refuses a control under another heading or in another group.
func (p *place) judgeSection(at *around.Control, page *observe.Snapshot) verdict {
	i := slices.IndexFunc(p.Labels, p.isSection)
	if i < 0 || p.givenKey {
		return verdict{}
	}
	section, nearest := p.Labels[i], english.Contrary
	live := slices.DeleteFunc(slices.Clone(at.Labels), func(label string) bool { return label == at.Title })
	for _, label := range at.Labels {
		nearest = min(nearest, english.Changed(section, label))
	}
	stillThere := slices.ContainsFunc(page.Text, func(piece observe.Piece) bool { return piece.Heading && piece.Text == section })
	switch {
	case slices.Contains(at.Labels, section), !p.Row && len(at.Text) > 0 && at.InRow && at.Text[0].Text == section, nearest == english.Unchanged && !stillThere:
		return verdict{}
	case p.Varies && !stillThere && !slices.ContainsFunc(live, func(label string) bool { return english.Opposed(section, label) }):
		return verdict{}
	case stillThere || english.IsName(section):
	// A form's fields, or a row's keys, vouch for a control. A lone button has only its heading.
	case (at.Element.Field != nil || at.Element.Submits) && (len(live) == 0 || nearest == english.Extended),
		len(live) == 0 && (len(p.keys) > 0 || !at.InRow && !slices.Contains(p.Text, section)):
		return verdict{loose: true}
	case len(at.Labels) == 0:
		return refuse("it is not under %q", section)
	}
	return refuse("it is under %q, not %q", at.Labels[0], section)
}

// judgeWords needs each steady word of an imported context to be around the control.
func (p *place) judgeWords(at *around.Control) verdict {
	span := at.Whole()
	if at.Twins == 0 && !at.InRow {
		span = at.Nearby()
	}
	text := observe.Fold(strings.Join(slices.Concat(at.Cells(span, around.IsAny), at.Labels, []string{at.Element.Name}), " "))
	for word := range strings.FieldsSeq(english.Steady(p.Words)) {
		if word != "|" && !observe.ContainsWords(text, word) {
			return refuse("%q is not in its row or section", word)
		}
	}
	return verdict{}
}
