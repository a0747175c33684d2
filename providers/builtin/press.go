package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/providers/internal/values"
)

// nextPress returns the press that the goal calls for now or, failing that, the one that leads towards it.
func (t *turn) nextPress() *move {
	var offers []move
	for n, c := range t.clauses[:t.horizon()] {
		if c.aside || t.forbidden(n) || t.acted[n] && !slices.ContainsFunc(t.unplaced(n+1), func(i int) bool { return t.tokens[i].clause == n }) {
			continue
		}
		for _, c := range t.controls {
			if m, ok := t.pressing(c, n); ok {
				offers = append(offers, m)
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b move) int {
		if a.kind != look && b.kind != look && a.clause != b.clause {
			return a.clause - b.clause
		}
		return cmp.Or(cmp.Compare(btoi(a.kind == look), btoi(b.kind == look)), cmp.Compare(t.clauses[a.clause].stage, t.clauses[b.clause].stage), cmp.Compare(b.score, a.score))
	})
	if len(offers) == 0 {
		return nil
	}
	best := offers[0]
	equals := slices.DeleteFunc(offers, func(m move) bool {
		return (m.kind == look) != (best.kind == look) || m.clause != best.clause || m.score < best.score-margin
	})
	return t.breakTie(equals)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// breakTie picks among equal fits only where the goal says which, or where it cannot matter.
func (t *turn) breakTie(equals []move) *move {
	first := equals[0]
	slices.SortStableFunc(equals, func(a, b move) int { return a.on.index - b.on.index })
	if ranking := t.ranking(first); len(ranking) > 0 {
		tok := t.tokens[ranking[0]]
		at := tok.ordinal() - 1
		if tok.is("least", "most") {
			at = t.byPrice(equals, tok.is("most"))
		} else if tok.ordinal() < 0 {
			at = len(equals) - 1
		}
		if at < 0 || at >= len(equals) {
			return nil
		}
		equals[at].names = slices.Concat(equals[at].names, ranking)
		return &equals[at]
	}
	differs := func(m move) bool {
		if first.on.Href != "" && m.on.Href == first.on.Href || first.kind == look && m.on.Name != first.on.Name && !t.around(m.on).listed {
			return false
		}
		nested := m.on.Name == first.on.Name && m.on.At == first.on.At && m.on.Role != first.on.Role
		return m.on != first.on && !nested && (m.on.key() != first.on.key() || m.on.Form != first.on.Form || t.Surroundings(m.on.Element).InRow)
	}
	if slices.ContainsFunc(equals, differs) {
		for _, i := range first.spends {
			t.doubts[i] = true
		}
		return nil
	}
	return &first
}

var price = regexp.MustCompile(`[$€£]\s?(\d[\d,]*(?:\.\d+)?)`)

// byPrice returns the index of the cheapest or dearest, or -1 unless each shows one price.
func (t *turn) byPrice(equals []move, dearest bool) int {
	prices := make([]float64, len(equals))
	for k, m := range equals {
		shown := price.FindAllStringSubmatch(m.on.Name+" "+strings.Join(t.Surroundings(m.on.Element).Own, " "), -1)
		if len(shown) != 1 {
			return -1
		}
		prices[k], _ = strconv.ParseFloat(strings.ReplaceAll(shown[0][1], ",", ""), 64)
	}
	if dearest {
		return slices.Index(prices, slices.Max(prices))
	}
	return slices.Index(prices, slices.Min(prices))
}

// pressing reads clause n as being about c: as the thing to press, or as the way there.
func (t *turn) pressing(c *control, n int) (move, bool) {
	pointing := t.does(n, pointerVerbs...)
	if (!c.pressable() || c.Role == "textbox") && (!pointing || c.Checkable || c.Role == "pane") {
		return move{}, false
	}
	if t.does(n, "drag") && c.Role != "button" && c.Href == "" {
		return move{}, false
	}
	among := t.available(n, seen)
	if !pointing {
		among = slices.Compact(slices.Sorted(slices.Values(slices.Concat(among, t.shared(n)))))
	}
	f := t.identify(c, among)
	if f.byRole && slices.ContainsFunc(among, func(i int) bool {
		return t.content(i) && !slices.Contains(f.tokens, i) && t.state[i] == open && !t.isVerb(i)
	}) {
		f = t.bestFit(c, among)
	}
	if !f.found() && (!t.opens(c) || c.Context == "" && !c.name.opens("=edit", "=show")) {
		return move{}, false
	}
	context, contextScore := t.context(c, n, f.tokens)
	m := move{kind: press, on: c, ops: []act.Op{t.pressOp(c, n)}, spends: f.tokens, names: context, clause: n}
	m.score = f.score + contextScore + t.roleBonus(c, n) - 0.1*float64(btoi(c.InChrome)+btoi(c.Disabled)+btoi(c.Role == "clickable")+5*btoi(t.tried[c.key()]))
	own := slices.ContainsFunc(slices.Concat(f.tokens, context), func(i int) bool { return t.tokens[i].clause == n && t.state[i] <= seen })
	if !own {
		return move{}, false
	}
	if f.found() && t.fulfils(&m, f) {
		return m, true
	}
	m.kind, m.ops = look, []act.Op{c.op("click")}
	// A name says where to go more surely than a field's label does, and a new value not at all.
	if t.does(n, "set") && f.found() && !c.isDropdown() && !slices.ContainsFunc(f.tokens, func(i int) bool { return !t.assigned(i) }) {
		return move{}, false
	}
	m.score += 1.2 * float64(btoi(t.anyOf(f.tokens, token.hard)))
	if c.Hoverable && !c.Expanded {
		m.ops[0].Op = "hover"
	}
	return m, t.leads(m, f)
}

// shared lists the words that the items of a list have in common: "add" and "to the cart" in "add A and B to the cart".
func (t *turn) shared(n int) []int {
	head, last := t.clauses[n].head, n
	for last+1 < len(t.clauses) && t.clauses[last+1].head == head {
		last++
	}
	tail := t.tokens[t.clauses[last].to-1].chunk
	return slices.DeleteFunc(span(t.clauses[head].from, t.clauses[last].to), func(i int) bool {
		tok := t.tokens[i]
		said := head != n && t.state[i] == spent
		trailing := last > n && tok.chunk == tail && t.tokens[t.clauses[last].from].is("and") && t.tokens[t.clauses[last].from].chunk != tail
		return tok.hard() || !said && !trailing
	})
}

func (t *turn) pressOp(c *control, n int) act.Op {
	op := c.op("click")
	switch {
	case t.does(n, "dblclick"):
		op.Op = "dblclick"
	case t.does(n, "rightclick"):
		op.Button = "right"
	case t.does(n, "hover"), c.Hoverable && n+1 < len(t.clauses) && strings.ContainsAny(t.tokens[t.clauses[n+1].from].gap, ">→"):
		op.Op = "hover"
	}
	return op
}

// fulfils reports whether pressing is all that the clause asks, with nothing of it or before it left over.
func (t *turn) fulfils(m *move, f fit) bool {
	c, n := m.on, m.clause
	verb := t.clauses[t.clauses[n].head].verb
	hasVerb := slices.Contains(f.tokens, verb)
	// "Change my password" is not done by opening the page of that name.
	onlyOpens := t.does(n, "set") && !slices.ContainsFunc(f.tokens, t.assigned) && t.draft == nil || c.isDropdown() && !t.does(n, "click")
	if onlyOpens || t.does(n, "type") && verb == t.clauses[n].verb || t.doesMore(*m, f) || t.compares(*m) || !t.namesWell(*m, f, hasVerb) {
		return false
	}
	if t.picks(*m, hasVerb) {
		m.kind = fill
		wanted, _ := t.polarity(f)
		other := slices.ContainsFunc(t.strays(f), func(s token) bool { return s.proper || s.is("degree") || len(f.missed) > 0 })
		return wanted && f.cover >= 0.5 && !other
	}
	if last := t.lastRequest(); t.does(n, "search") && n < last {
		// "Find it and open it"
		if n+1 != last || !t.bare(last) || !t.does(last, "click", "open", "choose") {
			return false
		}
		m.names = append(m.names, t.clauses[last].verb)
	}
	// "Save it to my list" is done by "Add to list".
	if t.does(n, "act") && !hasVerb && c.name.opens("commit") && len(f.missed) == 1 && slices.ContainsFunc(f.tokens, t.content) {
		m.names = append(m.names, verb)
	}
	m.names = slices.Concat(m.names, t.scenery(*m, f))
	after := t.supposing(*m)
	after.mark(named, t.ranking(*m))
	return after.settled(t.pastConditions(n))
}

// doesMore reports a control whose name promises what the goal has not asked for: "Delete all", "Save and publish".
func (t *turn) doesMore(m move, f fit) bool {
	c := m.on
	unaskedVerb := c.name.opens("destroy", "distinct") && !t.anyOf(f.tokens, func(tok token) bool { return tok.likeness(c.name[0]) > 0 })
	unaskedRider := c.isButton() && f.cover < 0.9 && len(c.name) < 6 && !t.around(c).listed
	unaskedReach := c.name.has("every") && !t.anyOf(t.within(m.clause), func(tok token) bool { return tok.is("every") }) && !t.tokens[f.first()].hard()
	return unaskedReach || f.missed.has("destroy", "distinct", "retreat") && (unaskedVerb || unaskedRider)
}

// compares reports a row that is matched by a value which the goal gives only as a limit: "older than 2020".
func (t *turn) compares(m move) bool {
	return slices.ContainsFunc(m.names, func(i int) bool {
		return t.tokens[i].kind(values.Number, values.Date, values.Time) && t.at(i-1).says("bound") && !slices.Contains(m.spends, i-1)
	})
}

// picks reports a press that chooses a value, as on a time slot, and so leaves a form to submit.
func (t *turn) picks(m move, hasVerb bool) bool {
	c := m.on
	leaves := c.Href != "" || c.Role == "tab" || c.Role == "link" && !t.does(m.clause, "choose", "set")
	isValue := !hasVerb && !leaves && !c.name.opens("commit", "distinct")
	saysPress := t.does(m.clause, pointerVerbs...) || t.does(m.clause, "open", "search", "distinct")
	return !c.Submits && !t.opens(c) && (c.Role == "option" || isValue && !saysPress)
}

// pastConditions returns the first clause after n that is not a condition on it, as ", size large" is.
func (t *turn) pastConditions(n int) int {
	isCondition := func(i int) bool {
		return t.content(i) && !t.tokens[i].hard() || t.tokens[i].value != nil && !t.onPage(i)
	}
	k := n + 1
	for ; k < len(t.clauses); k++ {
		c := t.clauses[k]
		limits := slices.ContainsFunc(t.within(k), func(i int) bool { return t.tokens[i].says("condition") && t.content(i) || c.verb < 0 && t.reverses(i) })
		apart := c.verb >= 0 || t.tokens[c.from].is("and") || !slices.ContainsFunc(t.within(k), isCondition)
		if c.stage > t.clauses[n].stage || apart && !limits {
			break
		}
	}
	return k
}

// namesWell reports whether enough of the control's name has been said to press it.
func (t *turn) namesWell(m move, f fit, hasVerb bool) bool {
	said := slices.ContainsFunc(f.tokens, t.content)
	switch {
	case !said && !f.byRole:
		return f.cover > 0.85 && (len(m.names) > 0 || t.bare(m.clause) && (!hasVerb || len(t.clauseWords(m.clause)) == 1))
	case f.cover >= 0.45, hasVerb && len(t.strays(f)) == 0:
		return true
	}
	// A card or a result is known by a part of its text.
	return slices.ContainsFunc(f.tokens, func(i int) bool { return t.tokens[i].hard() }) && m.on.Role != "button" && len(m.on.name) > 3
}

// scenery lists the words of m's clause that the page around a lone control explains.
func (t *turn) scenery(m move, f fit) []int {
	around := t.around(m.on)
	among := t.available(m.clause, open)
	if m.clause > 0 && (t.does(m.clause-1, "search") || t.clauses[m.clause-1].verb < 0) {
		among = append(among, t.available(m.clause-1, open)...)
	}
	return slices.DeleteFunc(among, func(i int) bool {
		tok := t.tokens[i]
		switch {
		case !t.content(i) || t.isVerb(i) || t.assigned(i) || slices.Contains(f.tokens, i) || tok.ranks():
			return true
		case tok.hard():
			return around.listed || t.appearsInAny(i, around.own) == 0
		case around.listed:
			// The noun beside a name: "invoice 12", "the Bob account", "the email from Bob".
			return tok.is("degree") || t.tellsRowsApart(i) || t.modifies(i) && !t.onPage(i) || !slices.ContainsFunc(slices.Concat(m.names, m.spends, t.ranking(m)), func(k int) bool {
				return (t.tokens[k].hard() || t.tokens[k].ranks()) && (k == i+1 || k == i-1 || k == i+2 && t.tokens[i+1].glue())
			})
		}
		return !t.onPage(i) || t.namesControl(i, m.on)
	})
}

// modifies reports a word that narrows the next one, as in "the red Fiat", and so is not the noun for a row.
func (t *turn) modifies(i int) bool {
	next := t.at(i + 1)
	return next.chunk == t.tokens[i].chunk && next.clause >= 0 && t.content(i+1) && next.value == nil && (!next.proper || t.at(i-1).is("article"))
}

// tellsRowsApart reports a word that stands in some row, and so is no mere noun for all of them.
func (t *turn) tellsRowsApart(i int) bool {
	return t.once(question{"rows", i}, func() bool {
		return t.has(func(c *control) bool { return c.Context != "" && t.appearsInAny(i, t.around(c).own) > 0 })
	})
}
