package builtin

import (
	"maps"
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/values"
)

const (
	maxLooks = 24
	// rowHeight is a low guess, in pixels, so that scrolling a list skips no row.
	rowHeight = 24
)

// explore looks where a page hides things. It presses nothing that could have an effect.
func (t *turn) explore() []move {
	if t.looks >= maxLooks || slices.Contains(slices.Collect(maps.Values(t.doubts)), true) {
		return nil
	}
	for _, way := range []func() *move{t.dismissCover, t.hubInMenu, t.unfold, t.searchFor, t.scrollable, t.turnPage, t.visitHub} {
		if m := way(); m != nil {
			return []move{*m}
		}
	}
	return nil
}

// peek clicks the first control that passes the test and has not been tried.
func (t *turn) peek(test func(*control) bool) *move {
	for _, c := range t.controls {
		if c.pressable() && !c.Disabled && !t.tried[c.key()] && !c.name.has("destroy") && test(c) {
			return &move{kind: look, on: c, ops: []act.Op{c.op("click")}}
		}
	}
	return nil
}

// dismissCover declines a banner that hides the page, but never a dialog that we opened.
func (t *turn) dismissCover() *move {
	if t.draft != nil || t.last != nil && t.before.Document == t.Document || !slices.ContainsFunc(t.Elements, func(el observe.Element) bool { return el.Covered }) {
		return nil
	}
	return t.peek(func(c *control) bool { return c.isButton() && c.name.has("dismiss") })
}

func (t *turn) unfold() *move {
	for _, kind := range []func(*control) bool{
		func(c *control) bool { return c.Expandable && t.fresh(c) },
		func(c *control) bool { return c.Expandable || c.Role == "tab" || c.isDropdown() },
		func(c *control) bool { return c.HasPopup || c.Hoverable || c.Href == "" && c.name.opens("unfold") },
	} {
		m := t.peek(func(c *control) bool {
			// Leaving a tab may lose what was typed, and a row's menu is for that row alone.
			return kind(c) && !c.Expanded && !c.Current && !t.visited[c.key()] && !t.filled(c) && (c.Context == "" || len(c.name) == 0) && (t.draft == nil || !c.InChrome)
		})
		if m != nil {
			if m.on.Hoverable {
				m.ops[0].Op = "hover"
			}
			return m
		}
	}
	return nil
}

// searchFor tries the site's search on a name that is nowhere on the page.
func (t *turn) searchFor() *move {
	boxes := t.where(func(c *control) bool { return c.isSearch() && !t.tried[c.key()] })
	if t.draft != nil || len(boxes) == 0 {
		return nil
	}
	for _, i := range t.unplaced(len(t.clauses)) {
		tok := t.tokens[i]
		if (tok.proper || tok.kind(values.Quoted, values.Code, values.Param, values.Email)) && !t.assigned(i) && !t.sought[i] && !t.onPage(i) {
			op := boxes[0].typeOp(t.quote(t.properRun(i)))
			op.Submit = true
			return &move{kind: look, on: boxes[0], ops: []act.Op{op}}
		}
	}
	return nil
}

func (t *turn) scrollable() *move {
	for _, c := range t.controls {
		if !c.ScrollsDown || t.last != nil && t.last.ops[0].Op == "scroll" && !t.changed {
			continue
		}
		op := c.op("scroll")
		op.Dir, op.Amount = "down", farScroll
		if rows := t.where(func(o *control) bool { return o.Role == "option" }); len(rows) > 0 {
			op.Amount = len(rows) * rowHeight
		}
		return &move{kind: look, ops: []act.Op{op}}
	}
	return nil
}

func (t *turn) turnPage() *move {
	if t.draft != nil || t.last != nil && t.last.on != nil && t.last.on.name.opens("pager") && !t.turned() {
		return nil
	}
	names := slices.DeleteFunc(span(0, len(t.tokens)), func(i int) bool { return !t.tokens[i].hard() || t.state[i] > seen || t.assigned(i) })
	allHere := len(names) > 0 && !slices.ContainsFunc(names, func(i int) bool { return !t.onPage(i) })
	if allHere && !slices.ContainsFunc(t.tokens, token.ranks) {
		return nil
	}
	isList := t.has(func(c *control) bool { return c.Context != "" && c.pressable() && len(c.name) > 0 })
	for _, c := range t.controls {
		inForm := c.Form != 0 && c.Submits || c.name.opens("forward") && c.Role != "link" && !isList
		if c.pressable() && c.name.opens("pager") && len(c.name) <= 3 && !c.Disabled && !inForm {
			t.skipped += len(t.where(func(o *control) bool { return o.Role == "link" && !o.InChrome && !pages(o) }))
			return &move{kind: look, on: c, ops: []act.Op{c.op("click")}}
		}
	}
	return nil
}

// turned reports whether the last move took text away, as a new page of a list does.
func (t *turn) turned() bool {
	return t.changed && (t.last.on.name.has("unfold") || slices.ContainsFunc(t.before.lines, func(line string) bool { return !slices.Contains(t.lines, line) }))
}

// visitHub goes to where sites keep what can be changed or begun.
func (t *turn) visitHub() *move {
	if t.draft != nil || t.does(t.lastRequest(), "click") {
		return nil
	}
	return t.peek(t.isHub)
}

// hubInMenu takes the settings entry of a menu that has just opened, before it closes again.
func (t *turn) hubInMenu() *move {
	if t.draft != nil || t.last == nil || t.before.Document != t.Document || !t.does(t.lastRequest(), "set", "choose") {
		return nil
	}
	return t.peek(func(c *control) bool { return t.isHub(c) && c.name.has("=settings") && t.fresh(c) })
}

func (t *turn) isHub(c *control) bool {
	return c.name.has("hub") && len(c.name) <= 3 && c.Context == "" && !c.Current && (c.Href != "" || t.opens(c)) && !c.name.opens("distinct", "=create")
}
