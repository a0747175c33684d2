// Package builtin is the decider that needs no model. It ties the words of a
// goal to the controls of a page, keeps account of which words are used up,
// and stops when any are left that it cannot place. docs/builtin.md has the method.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package builtin

import (
	"context"
	"fmt"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/providers"
)

// New returns the built-in decider. It may serve several runs at once.
func New() providers.Decider { return decider{newLexicon()} }

type decider struct{ lex *lexicon }

// Matching costs the square of a goal's length, and no goal this long is a plain one.
const maxGoalBytes = 2000

// turn is one decision: the page as it is now, and a copy of the memo to write on.
type turn struct {
	*memo
	*page
	request providers.Request
	// doubts holds the tokens that fit several controls equally well.
	doubts map[int]bool
	// obstacle is why the form could not be submitted.
	obstacle string
}

type moveKind int

const (
	// fill changes a form that has yet to be submitted.
	fill moveKind = iota
	// press does what a clause asks.
	press
	submit
	// look only brings other controls into view.
	look
	end
)

// move is some ops and the part of the goal that they account for.
type move struct {
	kind moveKind
	on   *control
	ops  []act.Op
	// spends are the tokens used up; names are those that pointed at the control.
	spends, names []int
	clause        int
	score         float64

	ending providers.Ending
	reason string
	answer *providers.Answer
}

func giveUp(format string, args ...any) []move {
	return []move{{kind: end, ending: providers.GaveUp, reason: fmt.Sprintf(format, args...)}}
}

func (d decider) Decide(_ context.Context, request providers.Request) (providers.Decision, error) {
	if request.Page == nil {
		return providers.Decision{}, fault.New(fault.BadInput, "the built-in decider was given no page")
	}
	if len(request.Goal) > maxGoalBytes {
		return providers.Decision{Ending: providers.GaveUp, Reason: "the goal is too long to follow without a model"}, nil
	}
	last, ok := request.Memo.(*memo)
	if !ok {
		last = newMemo(parseGoal(d.lex, request), len(request.History))
	}
	t := &turn{memo: last.clone(), page: readPage(d.lex, request.Page, request.Goal), request: request, doubts: map[int]bool{}}
	moves := t.decide()
	decision := providers.Decision{Ending: moves[0].ending, Reason: moves[0].reason, Answer: moves[0].answer, Memo: t.memo}
	for _, m := range moves {
		decision.Ops = append(decision.Ops, m.ops...)
	}
	// The loop may ask again after an ending, and the last move has to be judged again then.
	if t.issued = nil; moves[0].kind != end {
		t.issued, t.before, t.last = moves, t.page, nil
	}
	return decision, nil
}

// decide takes the moves of the first rule that has any.
func (t *turn) decide() []move {
	for _, rule := range []func() []move{
		t.catchUp, t.answerPrompt, t.noticeFailure, t.answerQuestion, t.takeSuggestion, t.followUp,
		t.conclude, t.gesture, t.advance, t.pickDate, t.conclude, t.explore,
	} {
		if moves := rule(); len(moves) > 0 {
			return moves
		}
	}
	return t.explain()
}

// advance fills what it can, submits what it has filled, or presses what the goal names.
func (t *turn) advance() []move {
	fills := t.fills()
	next := t.supposing(fills...).nextPress()
	switch {
	case len(fills) > 0 && next != nil && t.comesFirst(*next, fills):
		return []move{*next}
	case len(fills) > 0:
		if next != nil && next.kind == press {
			fills = slices.DeleteFunc(fills, func(m move) bool { return t.clauses[m.clause].stage > t.clauses[next.clause].stage })
		}
		return untilSuggestions(fills)
	case t.draft != nil:
		return t.finishDraft(next)
	case next != nil:
		return []move{*next}
	}
	return nil
}

// comesFirst reports whether the fields in view are to wait for a press, or are not the ones meant.
func (t *turn) comesFirst(next move, fills []move) bool {
	first := slices.MinFunc(fills, func(a, b move) int { return a.clause - b.clause }).clause
	if next.kind == press && t.clauses[next.clause].stage < t.clauses[first].stage {
		return t.draft == nil
	}
	if t.draft != nil || next.clause > first {
		return false
	}
	filled := t.supposing(fills...)
	if button := filled.submitter(nil); button != nil {
		if button == next.on {
			return false
		}
		filled = filled.supposing(filled.submission(button))
	}
	if next.kind == press && next.clause < first && t.does(next.clause, mannerVerbs...) {
		return true
	}
	return slices.ContainsFunc(filled.unplaced(len(t.clauses)), func(i int) bool {
		return slices.Contains(next.spends, i) || slices.Contains(next.names, i)
	})
}

// untilSuggestions ends a batch at a field that may answer typing with a list.
func untilSuggestions(fills []move) []move {
	i := slices.IndexFunc(fills, func(m move) bool {
		return m.on.Editable && (m.on.Role == "combobox" || m.on.HasPopup || m.on.Field != nil && m.on.Field.Autocomplete == "off")
	})
	if i < 0 {
		return fills
	}
	return fills[:i+1]
}
