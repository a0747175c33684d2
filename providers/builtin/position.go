package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

// identify matches a control by its name, or by its kind and position.
func (t *turn) identify(c *control, among []int) fit {
	byName, byRole := t.bestFit(c, among), t.byRole(c, among)
	if byRole.score > byName.score {
		return byRole
	}
	return byName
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
		if t.peers[noun.folded] == nil {
			t.peers[noun.folded] = t.where(func(o *control) bool { return o.hasRole(noun) && !o.InChrome && (!noun.is("role result") || !pages(o)) })
		}
		peers := t.peers[noun.folded]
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

// ranking lists the words of m's clause that pick by position or price.
func (t *turn) ranking(m move) []int {
	return slices.DeleteFunc(t.available(m.clause, seen), func(i int) bool {
		tok := t.tokens[i]
		opens := i < t.clauses[m.clause].verb
		return opens || slices.Contains(m.spends, i) || slices.Contains(m.names, i) || !tok.ranks() || !t.around(m.on).listed
	})
}
