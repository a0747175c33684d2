package builtin

import (
	"cmp"
	"slices"
	"strings"

	"jev/act"
	"jev/providers/internal/values"
)

// Scores closer than this are a tie.
const margin = 0.04

// fills assigns the goal's values and choices to the controls of one form, best fit first.
func (t *turn) fills() []move {
	var offers []move
	horizon := t.horizon()
	for n, c := range t.clauses {
		if (n < horizon || t.tokens[c.from].end == 0) && !t.clauseWords(n).has("untouched") {
			offers = slices.Concat(offers, t.typings(n), t.choosings(n))
		}
	}
	slices.SortStableFunc(offers, func(a, b move) int { return cmp.Compare(b.score, a.score) })

	var best []move
	var bestScore float64
	var doubts []int
	for _, form := range t.forms(offers) {
		chosen, tied := t.assign(slices.DeleteFunc(slices.Clone(offers), func(m move) bool { return !sameForm(m.on, form) }))
		total := 0.0
		for _, m := range chosen {
			total += m.score
		}
		if len(chosen) > 0 {
			total += t.formFit(chosen)
		}
		doubts = append(doubts, tied...)
		switch {
		case total > bestScore+margin:
			best, bestScore = chosen, total
		case total > bestScore-margin && len(best) > 0 && len(chosen) > 0 && overlaps(best[0].spends, chosen[0].spends):
			doubts, best = append(doubts, best[0].spends...), nil
		}
	}
	if len(best) == 0 && len(doubts) == 0 {
		return t.byElimination()
	}
	for _, i := range doubts {
		t.doubts[i] = !slices.ContainsFunc(best, func(m move) bool { return slices.Contains(m.spends, i) })
	}
	slices.SortStableFunc(best, func(a, b move) int {
		return cmp.Or(t.clauses[a.clause].stage-t.clauses[b.clause].stage, a.on.index-b.on.index)
	})
	return t.gatherSelections(t.withoutRash(best))
}

// withoutRash drops a switch that may take effect at once, if words of its clause are left over.
func (t *turn) withoutRash(fills []move) []move {
	if len(fills) == 0 {
		return nil
	}
	after := t.supposing(fills...)
	if after.submitter(nil) != nil {
		return fills
	}
	left := after.supposing(after.submission(nil)).unplaced(len(t.clauses))
	return slices.DeleteFunc(fills, func(m move) bool {
		return m.on.isSwitch() && t.anyOf(left, func(tok token) bool { return tok.clause == m.clause })
	})
}

func sameForm(a, b *control) bool {
	return a.Form == b.Form && a.InDialog == b.InDialog && (a.Form != 0 || a.InChrome == b.InChrome || a.Checkable || b.Checkable)
}

// forms returns one control of each form on offer. A form that has been started is finished first.
func (t *turn) forms(offers []move) []*control {
	var forms []*control
	for _, m := range offers {
		elsewhere := t.draft != nil && len(t.draft.fills) > 0 && m.on.Form != 0 && t.draft.fills[0].on.Form != 0 && t.draft.fills[0].on.Form != m.on.Form
		if !elsewhere && !slices.ContainsFunc(forms, func(c *control) bool { return sameForm(c, m.on) }) {
			forms = append(forms, m.on)
		}
	}
	return forms
}

// formFit favours the form whose button the goal speaks of, and rules out a footer's that it does not.
func (t *turn) formFit(chosen []move) float64 {
	filled := t.supposing(chosen...)
	score := 0.0
	if button := filled.submitter(nil); button != nil {
		_, score = filled.buttonFit(button)
	}
	aside := slices.ContainsFunc(chosen, func(m move) bool { return m.on.InChrome && m.on.Editable && !m.on.isSearch() })
	if aside && score == 0 && len(filled.supposing(filled.submission(nil)).unplaced(len(t.clauses))) > 0 {
		return -1000
	}
	if aside && score == 0 && !slices.ContainsFunc(chosen, func(m move) bool { return len(m.names) > 1 }) {
		return -1000
	}
	return score
}

func overlaps(a, b []int) bool {
	return slices.ContainsFunc(a, func(i int) bool { return slices.Contains(b, i) })
}

// clash reports two moves that cannot both be made.
func clash(a, b move) bool {
	single := a.on.Ref == b.on.Ref && (a.on.Field == nil || !a.on.Field.Multiple) || a.on.isRadio() && b.on.isRadio() && sameGroup(a.on, b.on)
	return single || overlaps(a.spends, b.spends) || overlaps(a.spends, b.names) || overlaps(a.names, b.spends)
}

func sameGroup(a, b *control) bool {
	if a.Field == nil || b.Field == nil || a.Role != b.Role || a.Form != b.Form || a.Field.Group != b.Field.Group {
		return false
	}
	nameOf := func(c *control) string { return strings.Split(c.Field.Hints, " ")[0] }
	return a.Field.Group != "" && a.Context == b.Context || !a.isRadio() || nameOf(a) == nameOf(b)
}

func (t *turn) assign(offers []move) (chosen []move, tied []int) {
	free := func(m move) bool {
		return !overlaps(m.spends, tied) && !slices.ContainsFunc(chosen, func(taken move) bool { return clash(m, taken) })
	}
	for k, m := range offers {
		if !free(m) {
			continue
		}
		rivals := slices.DeleteFunc(slices.Clone(offers[k+1:]), func(r move) bool {
			same := r.on == m.on && (overlaps(r.spends, m.spends) && !m.on.isSelect() || sameOps(r, m))
			return r.score < m.score-margin || same || !free(r) || !overlaps(r.spends, m.spends) && (r.on != m.on || !clash(r, m))
		})
		switch {
		case len(rivals) == 0 || t.takesInOrder(m, rivals):
		case t.clauseWords(m.clause).has("both"):
			for _, r := range rivals {
				m.ops = slices.Concat(m.ops, r.ops)
			}
		default:
			tied = append(tied, m.spends...)
			continue
		}
		chosen = append(chosen, m)
	}
	return chosen, tied
}

func sameOps(a, b move) bool {
	return slices.Equal(a.ops[0].Values, b.ops[0].Values) && a.ops[0].Value == b.ops[0].Value && a.ops[0].Text == b.ops[0].Text
}

// takesInOrder lets the first of equals win for a pair of dates, and for numbered boxes such as "Line 1".
func (t *turn) takesInOrder(m move, rivals []move) bool {
	if first := t.tokens[m.spends[0]]; first.kind(values.Date, values.Time) {
		starts := m.on.name.has("for from") && len(rivals) == 1 && rivals[0].on.name.has("for to", "for until")
		return starts || slices.ContainsFunc(t.tokens, func(tok token) bool { return tok.kind(first.value.Kind) && tok.start != first.start })
	}
	unnumbered := func(c *control) string { return strings.Trim(c.Name, "0123456789") }
	return m.on.Editable && !t.clauseWords(m.clause).has("both") && !slices.ContainsFunc(rivals, func(r move) bool {
		return r.on.Name == m.on.Name || unnumbered(r.on) != unnumbered(m.on)
	})
}

// gatherSelections makes one op of all that is chosen in a multiple select.
func (t *turn) gatherSelections(fills []move) []move {
	var out []move
	for _, m := range fills {
		if n := len(out) - 1; n >= 0 && out[n].on == m.on && m.on.isSelect() {
			out[n].ops[0].Values = append(out[n].ops[0].Values, m.ops[0].Values...)
			out[n].spends, out[n].names = slices.Concat(out[n].spends, m.spends), slices.Concat(out[n].names, m.names)
			out[n].clause = max(out[n].clause, m.clause)
			continue
		}
		out = append(out, t.withOthersOff(m, fills))
	}
	return out
}

func (t *turn) filled(c *control) bool {
	return t.draft != nil && slices.ContainsFunc(t.draft.fills, func(m move) bool {
		return slices.ContainsFunc(m.ops, func(op act.Op) bool { return op.Ref == c.Ref }) && m.on.Name == c.Name || m.on.Ref == c.Ref
	})
}
