package macros

import (
	"slices"

	"jev/internal/placeholder"
	"jev/macros/internal/wording"
	"jev/observe"
)

// describer writes down one target: its role, its name and its context.
type describer struct {
	*recorder
	index int
	page  *observe.Snapshot
	self  *spot
	// rivals are those of the twins that what is written so far would also find.
	twins, rivals []*spot
	target        observe.Target
	context       *Context
}

// describe returns how step index finds el again. given is the target as the caller wrote it.
func (r *recorder) describe(index int, el *observe.Element, given observe.Target) (observe.Target, *Context) {
	d := &describer{recorder: r, index: index, page: r.Steps[index].Page, context: &Context{}}
	d.locate(el)
	d.target = observe.Target{Role: el.Role, Name: d.nameOf(el, given)}
	if given.Ref == "" {
		d.target.Within = r.choosing().inPageText(given.Within)
	}
	d.noteChosen(d.target.Name, d.target.Within)
	d.notePlace()
	d.noteSubject()
	d.tellFromRivals()
	d.noteOthers()
	d.context.OnSite = el.Href != "" && onSite(el.Href, d.page)
	d.noteChosen(d.context.Keys...)
	if match, err := newMatcher(d.target, d.context, r.blanks.values).find(d.page); err != nil ||
		slices.ContainsFunc(d.twins, func(at *spot) bool { return at.el == match.Element }) {
		r.warn("step %d will not replay: nothing on the page tells %s from its twins", len(r.macro.Steps)+1, d.target.Describe())
	}
	return d.target, d.context
}

func (d *describer) locate(el *observe.Element) {
	var twins []int
	for i := range d.page.Elements {
		if other := &d.page.Elements[i]; other.Role == el.Role && (other.Name == el.Name || identity(other) == identity(el)) {
			twins = append(twins, i)
		}
	}
	all := spots(d.page, twins)
	d.self = &spot{el: el}
	if i := slices.IndexFunc(all, func(at *spot) bool { return at.el.Ref == el.Ref }); i >= 0 {
		d.self = all[i]
	}
	d.twins = slices.DeleteFunc(all, d.self.doesTheSame)
	d.rivals = d.twins
}

// nameOf leaves alone a name that holds a typed value by chance: the field
// that got it, or the button "Search" after the word "Search" was typed.
func (d *describer) nameOf(el *observe.Element, given observe.Target) string {
	if given.Ref == "" && observe.Normalize(d.fill(given.Name)) == observe.Normalize(el.Name) && d.fill(given.Name) != given.Name {
		return given.Name
	}
	return d.choosing().only(func(name string) bool {
		at, typed := d.typedAt[name]
		if !typed {
			return true
		}
		value := observe.Normalize(d.blanks.values[name])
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
	c.Region, c.Twins = at.region(), len(d.rivals) > 0
	if c.Region == "chrome" && !c.Twins && d.target.Within == "" {
		return
	}
	span, keep := at.nearby(), isText
	within := d.withinIndex()
	switch {
	case c.Twins || at.InRow && (within >= 0 || !d.namesItself()):
		c.Row, span = true, at.whole()
		if within >= 0 && !at.InRow {
			span, _ = at.around(within)
		}
	case at.InRow:
		span = [2]int{}
	case c.Region == "dialog" && at.el.Field == nil:
		span, keep = at.whole(), isMessage
	case within >= 0:
		c.Row = true
		span, _ = at.around(within)
	case d.namesItself():
		span = [2]int{}
	default:
		c.Row = at.looksLikeCard(span)
	}
	cells := at.cells(span, keep)
	cells = cells[:min(len(cells), maxCells)]
	first := slices.IndexFunc(cells, func(cell string) bool { return wording.Steady(cell) != "" })
	for i, cell := range cells {
		c.Text = append(c.Text, d.inContext(cell, c.Row && (at.InRow || i == first), i == first))
	}
	c.Title = d.inContext(at.title, false, false)
	for _, label := range at.Labels {
		if i := slices.Index(cells, label); i >= 0 {
			c.Labels = append(c.Labels, c.Text[i])
		} else if !at.InRow || span[1] > 0 || !slices.Contains(at.cells(at.whole(), isText), label) {
			c.Labels = append(c.Labels, d.inContext(label, false, false))
		}
	}
	c.Varies = d.led && slices.ContainsFunc(slices.Concat(cells, at.Labels, []string{at.title}), func(text string) bool {
		return text != "" && !d.before[text]
	})
}

// withinIndex is where in the control's Text the caller's within stands, or -1.
func (d *describer) withinIndex() int {
	cells := d.self.cells(d.self.whole(), isAny)
	if d.target.Within == "" {
		return -1
	}
	return slices.Index(cells, frameOf(cells, d.fill(d.target.Within)))
}

// namesItself reports whether the control's name already says which thing it is about.
func (d *describer) namesItself() bool {
	at, name := d.self, d.self.el.Name
	switch at.el.Role {
	case "option", "menuitem", "tab", "treeitem":
		return true
	case "link", "clickable":
		if len(at.cells([2]int{0, at.Before}, isSteady)) == 0 && at.InRow && !wording.IsAction(name) {
			return true
		}
	}
	explained := at.el.Field != nil && !slices.ContainsFunc(at.cells(at.whole(), isSteady), func(cell string) bool { return !wording.IsProse(cell) })
	return d.target.Name != name || wording.HasCode(name) || at.InRow && explained && !at.el.Checkable
}

// inContext blanks the params that explain why text is here. A value that was
// only typed explains what has appeared since, and a row, which it may have filtered.
func (d *describer) inContext(text string, inRow, subject bool) string {
	return d.choosing().only(func(name string) bool {
		at, typed := d.typedAt[name]
		switch {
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
	if frame := frameOf(c.Text, d.target.Within); frame != "" && c.Row {
		// "Lena" stands for the "Lena Fischer" that it found.
		if d.fill(frame) == frame && !wording.IsProse(frame) && observe.Normalize(frame) != observe.Normalize(d.target.Within) {
			phrase := frameOf(wording.Phrases(frame), d.target.Within)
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
		if _, isParam := d.blanks.values[name]; isParam && blank(name) != d.target.Within && !slices.Contains(placeholder.Names(d.target.Name), name) {
			c.Keys = append(c.Keys, blank(name))
		}
	}
	if !c.Row || slices.ContainsFunc(c.Text, func(cell string) bool { return d.fill(cell) != cell }) || !d.self.InRow && d.target.Within != "" {
		return
	}
	subject := slices.IndexFunc(c.Text, func(cell string) bool { return slices.Contains(c.Labels, cell) })
	if subject < 0 {
		subject = slices.IndexFunc(c.Text, func(cell string) bool {
			return wording.Steady(cell) != "" && !wording.IsProse(cell) || wording.IsDate(cell) && cell == c.Text[0]
		})
	}
	if subject >= 0 && (d.self.InRow || !c.Twins || !d.regionTells()) {
		c.Keys = append(c.Keys, c.Text[subject])
	}
}

// regionTells reports whether every rival is in another region.
func (d *describer) regionTells() bool {
	return !slices.ContainsFunc(d.rivals, func(at *spot) bool { return at.region() == d.context.Region })
}

// tellFromRivals adds keys, the steadiest first, until no twin would pass for the control.
func (d *describer) tellFromRivals() {
	c := d.context
	if c.Twins && !d.self.InRow && d.regionTells() && d.target.Within == "" {
		d.notePlaceWithoutRivals()
		return
	}
	d.rivals = d.passing()
	controls := d.self.cells(d.self.whole(), func(p observe.Piece) bool { return !isText(p) })
	for _, verbatim := range []bool{false, true} {
		if len(d.rivals) == 0 {
			return
		}
		c.Verbatim = verbatim
		d.rivals = d.passing()
		for _, text := range slices.Concat(steadyOf(c.Text), c.Labels, controls, c.Text) {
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
	d.rivals, *d.context = nil, Context{}
	d.notePlace()
	d.noteSubject()
	d.context.Twins = true
}

// passing returns the rivals in the control's region that have every key.
func (d *describer) passing() []*spot {
	p := newPlace(d.context, d.target.Within, d.fill)
	return slices.DeleteFunc(slices.Clone(d.rivals), func(at *spot) bool {
		return len(p.keys) == 0 && at.region() != p.Region || slices.ContainsFunc(p.keys, func(k key) bool { return p.judgeKey(k, at).why != "" })
	})
}

const maxOthers = 20

// noteOthers lists the look-alikes. Those in other rows are left out, since the keys exclude them.
func (d *describer) noteOthers() {
	m := newMatcher(d.target, d.context, d.blanks.values)
	for _, c := range m.candidates(d.page) {
		other := c.el.Role + " " + c.el.Name
		if c.grade != exact && (c.why == "" || len(m.keys) == 0) && !slices.Contains(d.context.Others, other) && len(d.context.Others) < maxOthers {
			d.context.Others = append(d.context.Others, other)
		}
	}
}
