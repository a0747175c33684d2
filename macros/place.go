package macros

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/macros/internal/wording"
	"jev/observe"
)

// place is a recorded Context with the params filled in. It judges whether a control stands where the target did.
type place struct {
	Context
	// recorded is false for a step that was written by hand, with no context.
	recorded bool
	keys     []key
	// steady is Text without the cells that change by themselves.
	steady []string
	// chosen is set when the caller named the row, and givenKey when a param does.
	chosen, givenKey bool
}

func newPlace(context *Context, within string, fill func(string) string) place {
	p := place{recorded: context != nil && context.Words == ""}
	if context == nil {
		context = &Context{}
	}
	p.Context = *context.mapText(fill)
	p.steady = steadyOf(p.Text)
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
}

func refuse(format string, args ...any) verdict { return verdict{why: fmt.Sprintf(format, args...)} }

func (m *matcher) judge(at *spot, page *observe.Snapshot) verdict {
	var tests []func(*spot) verdict
	for _, k := range m.keys {
		tests = append(tests, func(at *spot) verdict { return m.judgeKey(k, at) })
	}
	if m.Words != "" {
		tests = append(tests, m.judgeWords)
	}
	if m.recorded {
		tests = append(tests, m.judgeRegion, m.judgeText, m.judgeQuestion, m.judgeTitle,
			func(at *spot) verdict { return m.judgeSection(at, page) },
			func(at *spot) verdict { return m.judgeDestination(at, page) })
	}
	var all verdict
	for _, test := range tests {
		one := test(at)
		if one.why != "" {
			return one
		}
		all.loose = all.loose || one.loose
	}
	return all
}

func (p *place) judgeRegion(at *spot) verdict {
	switch region := at.region(); {
	case region == p.Region:
		return verdict{}
	case p.Region == "dialog" && (p.Twins || at.el.Field == nil && !at.el.Submits):
		return refuse("it is not in a dialog")
	case p.Twins && len(p.keys) == 0:
		return refuse("it is in another part of the page")
	case region == "dialog" && at.el.Field == nil && len(p.keys) == 0 && p.cellsLeft(at) == 0:
		return refuse("it is in a dialog that was not there")
	}
	return verdict{loose: true}
}

func (p *place) judgeDestination(at *spot, page *observe.Snapshot) verdict {
	if p.OnSite && at.el.Href != "" && !onSite(at.el.Href, page) {
		return refuse("it now leads to another site: %s", observe.Clip(at.el.Href, 80))
	}
	return verdict{}
}

// onSite reports whether a link stays on the host of the page or of one of its frames, give or take a subdomain.
func onSite(href string, page *observe.Snapshot) bool {
	host := func(address string) string {
		parsed, _ := url.Parse(address)
		return "." + cmp.Or(parsed, &url.URL{}).Hostname()
	}
	return slices.ContainsFunc(append([]string{page.URL}, page.Frames...), func(address string) bool {
		to, from := host(href), strings.TrimPrefix(host(address), ".www")
		return to != "." && (strings.HasSuffix(to, from) || strings.HasSuffix(from, to))
	})
}

// cellsLeft counts the steady recorded cells that the spot still has.
func (p *place) cellsLeft(at *spot) int {
	live, left := at.cells(at.whole(), isAny), 0
	for _, cell := range p.steady {
		steady := wording.Steady(cell)
		if slices.Contains(live, cell) || slices.ContainsFunc(live, func(now string) bool {
			return observe.ContainsWords(wording.Steady(now), steady) || wording.IsProse(cell) && wording.Changed(cell, now) <= wording.Extended
		}) {
			left++
		}
	}
	return left
}

// judgeText looks at what the keys leave open: whether the rest of the row or box is still about the same thing.
func (p *place) judgeText(at *spot) verdict {
	if p.givenKey || p.Varies && !p.Row || len(p.Text) == 0 {
		return verdict{}
	}
	span := at.nearby()
	if at.InRow || p.Row && at.twins > 0 || p.Region == "dialog" {
		span = at.whole()
	} else if p.Row && len(p.keys) > 0 {
		_, index := p.inText(p.keys[0], at)
		span, _ = at.around(index)
	}
	live := at.cells(span, isText)
	hasKey := func(test func(string) bool) bool { return slices.ContainsFunc(mapKeys(p.keys), test) }
	if p.Row && hasKey(wording.HasCode) {
		return verdict{}
	}
	identified := p.Row && (p.chosen || hasKey(wording.IsName))
	if was, is := wording.Replaced(p.Text, live, !identified); was != "" {
		return refuse("it stands by %q, where %q was", is, was)
	}
	if now := wording.Turned(p.Text, live); now != "" && !identified {
		return refuse("the text around it now says %q", now)
	}
	if wording.NowCosts(p.Text, live) {
		return refuse("what was free now has a price")
	}
	if left := 2 * p.cellsLeft(at); p.Row && !identified && (left < len(p.steady) || left == len(p.steady) && left > 0 && !p.Twins) {
		return refuse("its row no longer says %q", strings.Join(p.steady, " | "))
	}
	return verdict{}
}

// judgeQuestion refuses the answer to a dialog that now asks something else.
func (p *place) judgeQuestion(at *spot) verdict {
	if p.Region != "dialog" || p.Row || at.el.Field != nil || len(p.Text) == 0 {
		return verdict{}
	}
	return p.sameQuestion(at.cells(at.whole(), isMessage))
}

func (p *place) sameQuestion(live []string) verdict {
	varies := p.Varies || p.givenKey
	if raised := wording.Raised(p.Text, live, !varies); raised != "" {
		return refuse("the dialog now says %q", raised)
	}
	for i, question := range p.Text {
		asks := strings.Contains(question, "?")
		if !asks && (i > 0 || slices.ContainsFunc(p.Text, func(text string) bool { return strings.Contains(text, "?") })) {
			continue
		}
		if !slices.ContainsFunc(live, func(now string) bool {
			return wording.Changed(question, now) <= wording.Extended || varies && (!asks || wording.SameVerb(question, now))
		}) {
			return refuse("the dialog no longer says %q", question)
		}
	}
	return verdict{}
}

// CheckQuestion refuses to accept a native dialog that asks something other than the recorded one.
func (s Step) CheckQuestion(question string, params map[string]string) error {
	if s.Context == nil || len(s.Context.Text) == 0 {
		return nil
	}
	p := newPlace(s.Context, "", filler(params))
	live := []string{observe.Clip(question, maxCellLength)}
	same := !slices.ContainsFunc(p.keys, func(k key) bool { return p.inCell(k, live[0]) == absent })
	if was, _ := wording.Replaced(p.Text, live, true); same && (was == "" || p.Varies) && p.sameQuestion(live).why == "" {
		return nil
	}
	return fault.New(fault.NotFound, "the dialog asks %q, and the recorded one asked %q", live[0], p.Text[0]).
		WithHint("if the new question is right, record the macro again")
}

// judgeTitle refuses a page that is now about something else.
func (m *matcher) judgeTitle(at *spot) verdict {
	if m.Title == "" || at.title == "" || m.Title == at.title || slices.Contains(at.Labels, m.Title) {
		return verdict{}
	}
	other := refuse("the page is headed %q, where it was %q", at.title, m.Title)
	if m.Varies {
		if wording.Opposed(m.Title, at.title) {
			return other
		}
		return verdict{}
	}
	was, _ := wording.Replaced([]string{m.Title}, []string{at.title}, true)
	switch change := wording.Changed(m.Title, at.title); {
	case change == wording.Unchanged:
		return verdict{}
	case change == wording.Contrary || was != "":
		return other
	case change == wording.Rewritten && len(m.keys) == 0 && len(m.Labels) <= 1 && !slices.ContainsFunc(m.Labels, m.isSection) &&
		at.el.Field == nil && !at.el.Submits && wording.IsBare(m.target.Name):
		return other
	}
	return verdict{loose: true}
}

func (p *place) isSection(label string) bool {
	return label != p.Title && (!p.Row || !slices.Contains(p.Text, label))
}

// judgeSection refuses a control under another heading or in another group.
func (p *place) judgeSection(at *spot, page *observe.Snapshot) verdict {
	i := slices.IndexFunc(p.Labels, p.isSection)
	if i < 0 || p.givenKey {
		return verdict{}
	}
	section, nearest := p.Labels[i], wording.Contrary
	live := slices.DeleteFunc(slices.Clone(at.Labels), func(label string) bool { return label == at.title })
	for _, label := range at.Labels {
		nearest = min(nearest, wording.Changed(section, label))
	}
	stillThere := slices.ContainsFunc(page.Text, func(piece observe.Piece) bool { return piece.Heading && piece.Text == section })
	switch {
	case slices.Contains(at.Labels, section), !p.Row && len(at.Text) > 0 && at.InRow && at.Text[0].Text == section, nearest == wording.Unchanged && !stillThere:
		return verdict{}
	case p.Varies && !stillThere && !slices.ContainsFunc(live, func(label string) bool { return wording.Opposed(section, label) }):
		return verdict{}
	case stillThere || wording.IsName(section):
	// A form's fields, or a row's keys, vouch for a control. A lone button has only its heading.
	case (at.el.Field != nil || at.el.Submits) && (len(live) == 0 || nearest == wording.Extended),
		len(live) == 0 && (len(p.keys) > 0 || !at.InRow && !slices.Contains(p.Text, section)):
		return verdict{loose: true}
	case len(at.Labels) == 0:
		return refuse("it is not under %q", section)
	}
	return refuse("it is under %q, not %q", at.Labels[0], section)
}

// judgeWords needs each steady word of an imported context to be around the control.
func (p *place) judgeWords(at *spot) verdict {
	span := at.whole()
	if at.twins == 0 && !at.InRow {
		span = at.nearby()
	}
	around := observe.Fold(strings.Join(slices.Concat(at.cells(span, isAny), at.Labels, []string{at.el.Name}), " "))
	for word := range strings.FieldsSeq(wording.Steady(p.Words)) {
		if word != "|" && !observe.ContainsWords(around, word) {
			return refuse("%q is not in its row or section", word)
		}
	}
	return verdict{}
}
