package builtin

import "slices"

// opens reports a control that shows something and changes nothing.
func (t *turn) opens(c *control) bool {
	if c.name.has("destroy") || c.Submits && t.hasFields(c.Form) {
		return false
	}
	adds := c.name.opens("=add", "=book", "=request", "choose") && (c.name.has("preposition") || t.around(c).listed)
	return c.HasPopup || c.Expandable || c.isDropdown() || c.Role == "tab" || c.Role == "treeitem" || c.name.opens("opener") && !adds
}

// leads reports whether m is a harmless step towards what is still unplaced.
func (t *turn) leads(m move, f fit) bool {
	c := m.on
	there := t.tried[c.key()] || c.Expanded || c.Current && c.Role != "option"
	risky := c.name.has("destroy") && !c.isDropdown() && c.Href == "" || c.name.has("login") && !t.clauseWords(m.clause).has("login")
	if there || risky || c.Disabled || !c.pressable() {
		return false
	}
	if !f.found() {
		// "Edit" in the right row.
		return t.opens(c) && slices.ContainsFunc(m.names, t.wanting) && c.name.opens("=edit", "=show", "unfold", "hub", "=details")
	}
	if t.around(c).listed && c.Href == "" && !t.inRightRow(m) {
		return false
	}
	said := slices.Concat(m.spends, m.names)
	if slices.ContainsFunc(said, t.wanting) || t.owed(m.clause) && f.cover > 0.7 && slices.ContainsFunc(said, t.content) {
		return (t.goes(c, f) || t.opens(c)) && (f.cover >= 0.3 || t.tokens[f.first()].hard())
	}
	return t.opens(c) && f.cover > 0.7 || t.goes(c, f) && f.cover > 0.85 && !t.isVerb(f.first())
}

// goes reports a link, a menu, or a card that bears a name from the goal.
func (t *turn) goes(c *control, f fit) bool {
	isCard := c.Role == "clickable" && !c.name.opens("commit") && slices.ContainsFunc(f.tokens, func(i int) bool { return t.tokens[i].hard() && !t.assigned(i) })
	return c.Hoverable || (c.Href != "" || isCard) && !c.name.opens("distinct", "destroy")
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
