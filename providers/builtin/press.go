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

// identify matches a control by its name, or by its kind and position.
func (t *turn) identify(c *control, among []int) fit {
	if byName, byRole := t.bestFit(c, among), t.byRole(c, among); byName.score >= byRole.score {
		return byName
	} else {
		return byRole
	}
}

// byRole reads "the 2nd checkbox", and "the button" where there is but one.
func (t *turn) byRole(c *control, among []int) fit {
	for k, i := range among {
		noun := t.tokens[i].word
		if t.tokens[i].kind(values.Quoted) && len(t.tokens[i].parts) > 0 {
			noun = t.tokens[i].parts[0]
		}
		partOfLonger := k > 0 && isRoleNoun(t.tokens[among[k-1]].word) && among[k-1] == i-1
		if !isRoleNoun(noun) || partOfLonger || !c.hasRole(noun) || c.InChrome {
			continue
		}
		peers := t.where(func(o *control) bool { return o.hasRole(noun) && !o.InChrome && !(noun.is("role result") && pages(o)) })
		at := slices.Index(peers, c)
		f := fit{tokens: []int{i}, score: 0.95, cover: 1, byRole: true}
		if k > 0 && t.tokens[among[k-1]].ordinal() != 0 {
			f.tokens, f.score = []int{among[k-1], i}, 2.5
			if want := t.tokens[among[k-1]].ordinal(); at >= 0 && (at+t.skipped == want-1 || want < 0 && at == len(peers)-1) {
				return f
			}
		} else if at == 0 && (len(peers) == 1 || i > 0 && (t.tokens[i-1].folded == "a" || t.tokens[i-1].folded == "any")) {
			return f
		}
	}
	return fit{}
}

// pages reports a control that turns the pages of a list.
func pages(c *control) bool {
	return len(c.name) > 0 && len(c.name) <= 2 && (c.name.opens("pager", "retreat") || len(c.name) == 1 && (c.name[0].numeric() || strings.ContainsAny(c.Name, "<‹«←")))
}

// nextPress returns the press that the goal calls for now or, failing that, the one that leads towards it.
func (t *turn) nextPress() *move {
	var offers []move
	for n, c := range t.clauses {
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

// ranking lists the words of m's clause that pick by position or price.
func (t *turn) ranking(m move) []int {
	return slices.DeleteFunc(t.available(m.clause, seen), func(i int) bool {
		tok := t.tokens[i]
		opens := i < t.clauses[m.clause].verb
		return opens || slices.Contains(m.spends, i) || slices.Contains(m.names, i) || tok.ordinal() == 0 && !tok.is("least", "most") || !t.around(m.on).listed
	})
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
	pointing := t.does(n, "click", "focus", "dblclick", "rightclick", "hover")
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
	saysMore := f.missed.has("destroy", "distinct", "retreat") && (c.isButton() && f.cover < 0.9 && len(c.name) < 6 && !t.around(c).listed || c.name.opens("destroy", "distinct") && !slices.ContainsFunc(f.tokens, func(i int) bool { return t.tokens[i].likeness(c.name[0]) > 0 }))
	if saysMore || c.name.has("every") && !t.clauseWords(n).has("every") && !t.tokens[f.first()].hard() && !slices.ContainsFunc(f.tokens, func(i int) bool { return t.tokens[i].is("every") }) {
		return false
	}
	if !t.namesWell(*m, f, hasVerb) || c.isDropdown() && !t.does(n, "click") {
		return false
	}
	if t.does(n, "set") && !slices.ContainsFunc(f.tokens, t.assigned) && t.draft == nil || t.does(n, "type") && t.clauses[n].verb >= 0 {
		return false
	}
	picks := c.Role == "option" || !hasVerb && c.Href == "" && c.Role != "tab" && !c.name.opens("commit", "distinct") && !t.does(n, "click", "focus", "open", "dblclick", "rightclick", "hover", "search", "distinct")
	if picks && !c.Submits && !t.opens(c) {
		m.kind = fill
		state, _ := t.polarity(f)
		return state && f.cover >= 0.5 && !slices.ContainsFunc(t.strays(f), func(s token) bool { return s.proper || s.is("degree") || len(f.missed) > 0 })
	}
	if t.does(n, "search") && n < t.lastRequest() {
		// "Find it and open it"
		if last := t.lastRequest(); n+1 != last || !t.bare(last) || !t.does(last, "click", "open", "choose") {
			return false
		}
		m.names = append(m.names, t.clauses[n+1].verb)
	}
	// "Save it to my list" is done by "Add to list".
	if verb >= 0 && !hasVerb && t.tokens[verb].is("act") && c.name.opens("commit") && len(f.missed) == 1 && slices.ContainsFunc(f.tokens, t.content) {
		m.names = append(m.names, verb)
	}
	m.names = slices.Concat(m.names, t.scenery(*m, f))
	after := t.supposing(*m)
	after.mark(named, t.ranking(*m))
	through := n + 1
	for ; through < len(t.clauses) && t.clauses[through].verb < 0 && t.clauses[through].stage == t.clauses[n].stage; through++ {
		// What follows is either more of a list, or a condition on this press.
		if !slices.ContainsFunc(span(t.clauses[through].from, t.clauses[through].to), func(i int) bool {
			return t.content(i) && !t.tokens[i].hard() || t.tokens[i].value != nil && !t.onPage(i)
		}) {
			break
		}
		if t.tokens[t.clauses[through].from].is("and") {
			break
		}
	}
	return after.settled(max(n+1, through))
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
		case !t.content(i) || t.isVerb(i) || t.assigned(i) || slices.Contains(f.tokens, i) || tok.ordinal() != 0 || tok.is("least", "most"):
			return true
		case tok.hard():
			return around.listed || t.appearsInAny(i, around.own) == 0
		case around.listed:
			// The noun beside a name: "invoice 12", "the Bob account", "the email from Bob".
			return tok.is("degree") || t.onPage(i) && !t.inHeader(i) || !slices.ContainsFunc(slices.Concat(m.names, m.spends, t.ranking(m)), func(k int) bool {
				return (t.tokens[k].hard() || t.tokens[k].ordinal() != 0 || t.tokens[k].is("least", "most")) && (k == i+1 || k == i-1 || k == i+2 && t.tokens[i+1].glue())
			})
		}
		return !t.onPage(i) || t.namesControl(i, m.on)
	})
}

func (t *turn) onPage(i int) bool {
	return slices.ContainsFunc(t.lines, func(line string) bool { return t.appearsIn(i, t.lex.read(line)) > 0 })
}

// inHeader reports a word that stands on the page only once, as a column's title does.
func (t *turn) inHeader(i int) bool {
	at := slices.IndexFunc(t.lines, func(line string) bool { return t.appearsIn(i, t.lex.read(line)) > 0 })
	listed := slices.IndexFunc(t.controls, func(c *control) bool { return c.Context != "" && t.appearsIn(i, t.lex.read(c.Context)) > 0 })
	return at >= 0 && listed < 0
}

// namesControl reports a word that is on some other control, and so may be asking for that one.
func (t *turn) namesControl(i int, but *control) bool {
	return slices.ContainsFunc(t.controls, func(c *control) bool {
		return c != but && !c.InChrome && c.Role != "region" && c.name.mentions(t.tokens[i].word)
	})
}

// opens reports a control that shows something and changes nothing.
func (t *turn) opens(c *control) bool {
	if c.name.has("destroy") || c.Submits && c.Form != 0 && slices.ContainsFunc(t.controls, func(o *control) bool { return o.Form == c.Form && o.Field != nil }) {
		return false
	}
	adds := c.name.opens("=add", "=book", "=request", "choose") && (c.name.has("preposition") || t.around(c).listed)
	return c.HasPopup || c.Expandable || c.isDropdown() || c.Role == "tab" || c.Role == "treeitem" || c.name.opens("opener") && !adds
}

// leads reports whether m is a harmless step towards what is still unplaced.
func (t *turn) leads(m move, f fit) bool {
	c := m.on
	if t.tried[c.key()] || c.Disabled || c.Current && c.Role != "option" || c.Expanded || !c.pressable() || c.name.has("destroy") && !c.isDropdown() && c.Href == "" || c.name.has("login") && !t.clauseWords(m.clause).has("login") {
		return false
	}
	news := slices.ContainsFunc(slices.Concat(m.spends, m.names), func(i int) bool { return t.content(i) && (t.state[i] == open || t.owed(m.clause) && f.cover > 0.7) })
	goes := c.Href != "" && !c.name.opens("distinct", "destroy") || c.Hoverable || c.Role == "clickable" && !c.name.opens("distinct", "commit") && slices.ContainsFunc(f.tokens, func(i int) bool { return t.tokens[i].hard() && !t.assigned(i) })
	switch {
	case !f.found():
		// "Edit" in the right row, or alone on the page.
		return t.opens(c) && (news && slices.ContainsFunc(m.names, func(i int) bool { return t.state[i] == open }) && c.name.opens("=edit", "=show", "unfold", "hub", "=details"))
	case t.around(c).listed && c.Href == "" && !t.inRightRow(m):
		return false
	case !news:
		return t.opens(c) && f.cover > 0.7 || goes && f.cover > 0.85 && !t.isVerb(f.first())
	}
	return (goes || t.opens(c)) && (f.cover >= 0.3 || t.tokens[f.first()].hard())
}

// inRightRow reports whether the goal picks m's row: every name in the clause that some row has is in this one.
func (t *turn) inRightRow(m move) bool {
	if m.on.Context == "" && !slices.ContainsFunc(t.available(m.clause, open), func(i int) bool { return t.tokens[i].proper && !t.assigned(i) }) {
		return true
	}
	return len(t.ranking(m)) > 0 || slices.ContainsFunc(slices.Concat(m.names, m.spends), func(i int) bool {
		return t.content(i) && !t.isVerb(i) && (t.appearsInAny(i, t.around(m.on).own) > 0 || t.tokens[i].hard() || !t.Surroundings(m.on.Element).InRow)
	})
}
