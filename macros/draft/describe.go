package draft

import (
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/macros/match"
	"jev/observe"
)

const (
	maxCells  = 30
	maxOthers = 20
)

// describer writes down one target: its role, its name and its context.
type describer struct {
	*recorder
	index int
	page  *observe.Snapshot
	self  *around.Control
	// rivals are those of the twins that what is written so far would also find.
	twins, rivals []*around.Control
	// given is the target as the caller wrote it, and target as it is saved.
	given, target observe.Target
	context       *macros.Context
}

// describe returns how step index finds el again. given is the target as the caller wrote it.
func (r *recorder) describe(index int, el *observe.Element, given observe.Target) (observe.Target, *macros.Context) {
	if given.Ref == "" && r.usesKeptValue(given) {
		return given, r.describeUnplaced(r.Steps[index].Page, el, given)
	}
	step := r.Steps[index]
	// A container that was named by its role alone has no name but its contents, which change.
	if given.Ref == "" && given.Name == "" && given.Within == "" && el.NameGuessed {
		return given, r.describeUnplaced(step.Page, el, given)
	}
	d := &describer{recorder: r, index: index, page: step.Page, context: &macros.Context{}, given: given}
	d.self, d.twins = around.Of(d.page, el)
	d.rivals = d.twins
	d.target = observe.Target{Role: el.Role, Name: d.nameOf(el, given)}
	if around.SelectsRow(el) && (given.Name == "" || given.Ref != "") {
		d.target.Name = ""
	}
	if given.Ref == "" {
		d.target.Within = r.forStep(step).inPageText(given.Within)
	}
	d.noteChosen(d.target.Name, d.target.Within)
	d.notePlace()
	d.noteSubject()
	d.tellFromRivals()
	d.noteRecord()
	d.noteNames()
	d.context.OnSite = el.Href != "" && around.OnSite(el.Href, d.page)
	d.noteChosen(d.context.Keys...)
	d.warnUnlessFound()
	return d.target, d.context
}

// warnUnlessFound replays the step on the page that it was recorded on.
func (d *describer) warnUnlessFound() {
	found, err := match.Finder(d.step(), d.known.values, nil)(d.page)
	isTwin := func(at *around.Control) bool { return at.Element == found.Element }
	number := len(d.macro.Steps) + 1
	switch {
	case fault.Is(err, fault.NotFound):
		d.warn("step %d will not replay, even on this page: %s", number, strings.Join(strings.Fields(fault.From(err, "").Message), " "))
	case err != nil || slices.ContainsFunc(d.twins, isTwin):
		d.warn("step %d will not replay: nothing on the page tells %s from its twins", number, d.target.Describe())
	}
}

// noteRecord says in which cell of the control's record each key stands.
func (d *describer) noteRecord() {
	d.context.Record = nil
	if !d.context.Row {
		return
	}
	for _, record := range d.self.Records() {
		var cells []observe.Key
		for _, text := range append([]string{d.target.Within}, d.context.Keys...) {
			if cell, held := record.KeyOf(d.fill(text)); text != "" && held {
				cell.Value = text
				cells = append(cells, cell)
			}
		}
		if cells != nil {
			d.context.Record = &macros.Record{
				List: d.inContext(record.Collection.Name(), false, false), Keys: cells, Column: d.self.Element.Column(),
			}
			return
		}
	}
}

func (d *describer) noteNames() {
	el := d.self.Element
	d.context.Naming = observe.Naming
	if el.Alias != "" && el.Name == d.target.Name && (el.Field != nil || el.NameGuessed) {
		d.context.Names = []string{el.Name, el.Alias}
	}
	d.context.Others = lookalikes(d.step(), d.known.values, d.page, el)
}

// isFixed reports whether the caller wrote a text out, in the op or in the goal, so that no written param is in it.
func (d *describer) isFixed(text string) bool {
	if !d.Steps[d.index].Decided {
		return d.given.Ref == "" && (observe.Compare(d.given.Within, text) == observe.Same || d.given.Name == text)
	}
	written := d.sourcesInGoal(text)
	return len(written) == 1 && len(placeholder.Names(written[0])) == 0
}

// rowIsFixed reports whether the caller named the control's row by fixed text, whatever else stands in it.
func (d *describer) rowIsFixed() bool {
	records := d.self.Records()
	return len(records) > 0 && d.isFixed(records[0].Subject)
}

// nameOf leaves alone a name that holds a typed value by chance: the field
// that got it, or the button "Search" after the word "Search" was typed.
func (d *describer) nameOf(el *observe.Element, given observe.Target) string {
	if given.Ref == "" && observe.Normalize(d.fill(given.Name)) == observe.Normalize(el.Name) && d.fill(given.Name) != given.Name {
		return given.Name
	}
	return d.choosing().only(func(name string) bool {
		at, typed := d.typedAt[name]
		if d.written[name] && d.isFixed(el.Name) {
			return false
		}
		if !typed {
			return true
		}
		value := observe.Normalize(d.known.values[name])
		leads := observe.Normalize(el.Name) == value || observe.ContainsWords(firstWords(el.Name, value), value)
		wasThere := at >= d.index || slices.ContainsFunc(d.Steps[at].Page.Elements, func(then observe.Element) bool { return then.Name == el.Name })
		return at != d.index && (!wasThere || !leads || el.Role != "button" && !el.Editable)
	}).inPageText(el.Name)
}

// firstWords is as much of name, folded, as could be value and the letter after it.
func firstWords(name, value string) string {
	folded := observe.Fold(name)
	return folded[:min(len(folded), len(value)+1)]
}

// notePlace records the text around the control.
func (d *describer) notePlace() {
	at, c := d.self, d.context
	c.Region, c.Twins = at.Region(), len(d.rivals) > 0
	if c.Region == "chrome" && !c.Twins && d.target.Within == "" {
		return
	}
	span, keep := at.Nearby(), around.IsText
	within := d.withinIndex()
	switch {
	case c.Twins || at.InRow && (within >= 0 || !d.namesItself()):
		c.Row, span = true, at.Whole()
		if within >= 0 && !at.InRow {
			span, _ = at.BoxOf(within)
		}
	case at.InRow:
		span = [2]int{}
	case c.Region == "dialog" && at.Element.Field == nil:
		span, keep = at.Whole(), around.IsMessage
	case within >= 0:
		c.Row = true
		span, _ = at.BoxOf(within)
	case d.namesItself():
		span = [2]int{}
	default:
		c.Row = at.LooksLikeCard(span)
	}
	cells := at.Cells(span, keep)
	cells = cells[:min(len(cells), maxCells)]
	first := slices.IndexFunc(cells, func(cell string) bool { return english.Steady(cell) != "" })
	for i, cell := range cells {
		isSubject := i == first || slices.ContainsFunc(at.Records(), func(r *observe.Record) bool { return r.Subject == cell })
		c.Text = append(c.Text, d.inContext(cell, c.Row && (at.InRow || isSubject), isSubject))
	}
	c.Title = d.inContext(at.Title, false, false)
	for _, label := range at.Labels {
		if i := slices.Index(cells, label); i >= 0 {
			c.Labels = append(c.Labels, c.Text[i])
		} else if !at.InRow || span[1] > 0 || !slices.Contains(at.Cells(at.Whole(), around.IsText), label) {
			c.Labels = append(c.Labels, d.inContext(label, false, false))
		}
	}
	c.Varies = d.led && slices.ContainsFunc(slices.Concat(cells, at.Labels, []string{at.Title}), func(text string) bool {
		return text != "" && !d.before[text]
	})
}

// withinIndex is where in the control's Text the caller's within stands, or -1.
func (d *describer) withinIndex() int {
	cells := d.self.Cells(d.self.Whole(), around.IsAny)
	if d.target.Within == "" {
		return -1
	}
	return slices.Index(cells, around.FrameOf(cells, d.fill(d.target.Within)))
}

// namesItself reports whether the control's name already says which thing it is about.
func (d *describer) namesItself() bool {
	at, name := d.self, d.self.Element.Name
	if d.target.Name == "" && around.SelectsRow(at.Element) {
		return false
	}
	leadsRow := at.InRow && len(at.Cells([2]int{0, at.Before}, around.IsSteady)) == 0 && !english.IsAction(name)
	if role := at.Element.Role; observe.RoleIs(role, observe.NamesItself) || leadsRow && (role == "link" || role == "clickable") {
		return true
	}
	explained := at.Element.Field != nil && !slices.ContainsFunc(at.Cells(at.Whole(), around.IsSteady), func(cell string) bool { return !english.IsProse(cell) })
	return d.target.Name != name || english.HasCode(name) || at.InRow && explained && !at.Element.Checkable
}

// inContext puts placeholders for the params that explain why text is here. A value that was
// only typed explains what has appeared since, and a row, which it may have filtered.
func (d *describer) inContext(text string, inRow, subject bool) string {
	return d.choosing().only(func(name string) bool {
		at, typed := d.typedAt[name]
		switch {
		case d.written[name] && (d.isFixed(text) || inRow && d.rowIsFixed()):
			return false
		case slight(d.known.values[name]) && typed && !subject && !d.chosen[name]:
			return false
		case d.chosen[name]:
			return true
		case !typed:
			return inRow
		case at >= d.index:
			return inRow && subject
		}
		return inRow || !slices.ContainsFunc(d.Steps[at].Page.Text, func(p observe.Piece) bool { return p.Text == text })
	}).inPageText(text)
}

// noteSubject adds the keys that say what the place is about, whether or not it has rivals.
func (d *describer) noteSubject() {
	c := d.context
	if frame := around.FrameOf(c.Text, d.target.Within); frame != "" && c.Row {
		// "Lena" stands for the "Lena Fischer" that it found.
		if d.fill(frame) == frame && !english.IsProse(frame) && observe.Normalize(frame) != observe.Normalize(d.target.Within) {
			phrase := around.FrameOf(english.Phrases(frame), d.target.Within)
			if phrase != "" && phrase != observe.Normalize(d.target.Within) {
				c.Keys = append(c.Keys, phrase)
			}
		}
		return
	}
	texts := c.Text
	if !c.Row && c.Region != "dialog" {
		texts = nil
	}
	for _, name := range placeholder.Names(joinLines(slices.Concat(texts, c.Labels))) {
		if _, isParam := d.known.values[name]; isParam && placeholderOf(name) != d.target.Within && !slices.Contains(placeholder.Names(d.target.Name), name) {
			c.Keys = append(c.Keys, placeholderOf(name))
		}
	}
	if !c.Row || slices.ContainsFunc(c.Text, func(cell string) bool { return d.fill(cell) != cell }) || !d.self.InRow && d.target.Within != "" {
		return
	}
	subject := slices.IndexFunc(c.Text, func(cell string) bool { return slices.Contains(c.Labels, cell) })
	if records := d.self.Records(); len(records) > 0 {
		if cell, _ := records[0].KeyOf(records[0].Subject); english.NamesRows(cell.Column) && slices.Contains(c.Text, cell.Value) {
			subject = slices.Index(c.Text, cell.Value)
		}
	}
	if subject < 0 {
		subject = slices.IndexFunc(c.Text, func(cell string) bool {
			return english.Steady(cell) != "" && !english.IsProse(cell) || english.IsDate(cell) && cell == c.Text[0]
		})
	}
	if subject >= 0 && (d.self.InRow || !c.Twins || !d.regionTells()) {
		c.Keys = append(c.Keys, c.Text[subject])
	}
}

// regionTells reports whether every rival is in another region.
func (d *describer) regionTells() bool {
	return !slices.ContainsFunc(d.rivals, func(at *around.Control) bool { return at.Region() == d.context.Region })
}

// tellFromRivals adds keys, the steadiest first, until no twin would pass for the control.
func (d *describer) tellFromRivals() {
	c := d.context
	if c.Twins && !d.self.InRow && d.regionTells() && d.target.Within == "" {
		d.notePlaceWithoutRivals()
		return
	}
	d.rivals = d.passing()
	controls := d.self.Cells(d.self.Whole(), func(p observe.Piece) bool { return !around.IsText(p) })
	for _, verbatim := range []bool{false, true} {
		if len(d.rivals) == 0 {
			return
		}
		c.Verbatim = verbatim
		d.rivals = d.passing()
		for _, text := range slices.Concat(around.SteadyOf(c.Text), c.Labels, controls, c.Text) {
			if len(d.rivals) == 0 || slices.Contains(c.Keys, text) {
				continue
			}
			c.Keys = append(c.Keys, text)
			if left := d.passing(); len(left) < len(d.rivals) {
				d.rivals = left
			} else {
				c.Keys = c.Keys[:len(c.Keys)-1]
			}
		}
	}
}

// notePlaceWithoutRivals describes a control whose twins are all elsewhere, such as behind its dialog, as one of a kind.
func (d *describer) notePlaceWithoutRivals() {
	d.rivals, *d.context = nil, macros.Context{}
	d.notePlace()
	d.noteSubject()
	d.context.Twins = true
}

// passing returns the rivals in the control's region that have every key.
func (d *describer) passing() []*around.Control {
	d.noteRecord()
	return match.Passing(d.step(), d.known.values, d.rivals)
}

// step is what has been written so far.
func (d *describer) step() macros.Step {
	return macros.Step{Op: act.Op{Target: d.target}, Context: d.context}
}
