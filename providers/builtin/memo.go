package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/internal/fault"
)

// usage is how far a token has been accounted for.
type usage int

const (
	open usage = iota
	// seen tokens describe the page or the way to it, and may still be used.
	seen
	named
	spent
)

// memo is what one run has done so far.
type memo struct {
	*goal
	state []usage
	// acted is set for each clause that has had an effect.
	acted []bool
	// sought tokens were searched for, and now have to pick the result.
	sought []bool
	// tried holds the keys of the controls looked behind, and visited those of the tabs seen open.
	tried, visited map[string]bool
	// closed is the draft that was last submitted.
	draft, closed *draft

	issued []move
	// last is the latest move that ran, changed whether the page answered it, and before the page it ran on.
	last    *move
	changed bool
	before  *page

	failure string

	steps, retries, looks int
	// skipped counts the results on the pages left behind.
	skipped int
}

// draft is a form that has been filled in and not yet submitted.
type draft struct {
	fills []move
	// clause is the last that went into it.
	clause int
	// carried is set once an earlier page of it has been passed.
	carried bool
}

const maxRetries = 2

func newMemo(g *goal, steps int) *memo {
	return &memo{
		goal: g, steps: steps, tried: map[string]bool{}, visited: map[string]bool{},
		state: make([]usage, len(g.tokens)), sought: make([]bool, len(g.tokens)), acted: make([]bool, len(g.clauses)),
	}
}

func (m *memo) clone() *memo {
	c := *m
	c.state, c.acted, c.sought, c.tried = slices.Clone(m.state), slices.Clone(m.acted), slices.Clone(m.sought), maps.Clone(m.tried)
	c.visited = maps.Clone(m.visited)
	if m.draft != nil {
		c.draft = &draft{slices.Clone(m.draft.fills), m.draft.clause, m.draft.carried}
	}
	return &c
}

// supposing returns the turn as it would be after the moves.
func (t *turn) supposing(moves ...move) *turn {
	later := *t
	later.memo = t.clone()
	for _, m := range moves {
		later.record(m)
	}
	return &later
}

// catchUp records the moves that really ran, since a batch can stop part-way.
func (t *turn) catchUp() []move {
	ran := t.request.History[min(t.steps, len(t.request.History)):]
	t.steps = len(t.request.History)
	for _, m := range t.issued {
		if len(ran) == 0 {
			break
		}
		steps := ran[:min(len(ran), len(m.ops))]
		ran = ran[len(steps):]
		step := steps[len(steps)-1]
		switch {
		case step.OK && len(steps) == len(m.ops):
			t.record(m)
			t.last = &m
		case step.OK:
		case m.kind == look:
			t.record(move{kind: look, on: m.on})
		case strings.HasPrefix(step.Error, fault.StaleRef) && t.retries < maxRetries:
			t.retries++
		default:
			t.failure = fmt.Sprintf("%s %q failed: %s", step.Op.Op, step.Op.Name, step.Error)
		}
	}
	if t.request.Objection != "" {
		t.failure = "every part of the goal was placed, but " + t.request.Objection
	}
	if t.failure != "" {
		return giveUp("%s", t.failure)
	}
	t.changed = t.before != nil && (t.ChangedFrom(t.before.Snapshot) || len(t.Notes) > 0)
	t.noteTopic()
	for _, c := range t.controls {
		if c.Role == "tab" && c.Current {
			t.visited[c.key()] = true
		}
	}
	return nil
}

func (t *turn) record(m move) {
	if m.kind == look {
		t.mark(seen, m.spends, m.names)
		t.looks++
		if m.on != nil {
			t.tried[m.on.key()] = true
		}
		return
	}
	t.mark(spent, m.spends)
	t.mark(named, m.names)
	t.acted[m.clause] = true
	for _, i := range slices.Concat(m.spends, m.names) {
		t.acted[t.tokens[i].clause] = true
	}
	switch m.kind {
	case fill:
		if t.draft == nil {
			t.draft = &draft{}
		}
		t.draft.fills = append(t.draft.fills, m)
		t.draft.clause = max(t.draft.clause, m.clause)
		for _, i := range m.spends {
			if t.tokens[i].end > 0 {
				t.draft.clause = max(t.draft.clause, t.tokens[i].clause)
			}
		}
	case submit:
		t.closeDraft(m)
	}
}

func (t *turn) mark(as usage, lists ...[]int) {
	for _, i := range slices.Concat(lists...) {
		t.state[i] = max(t.state[i], as)
	}
}

func (t *turn) closeDraft(m move) {
	done := t.draft
	t.draft, t.closed = nil, done
	switch {
	case done == nil:
	case m.on != nil && leadsOn(m.on) && !t.endsWithClick(m):
		t.draft = &draft{clause: done.clause, carried: true}
	case searches(m.on, done) && t.refersToResult(done.clause):
		for _, f := range done.fills {
			for _, i := range f.spends {
				if f.on.Editable && (f.on.isSearch() || len(done.fills) == 1 || f.on.name.has("prose")) {
					t.state[i], t.sought[i] = open, true
				}
			}
		}
	}
}

// endsWithClick reports a goal that names this very press as its last step.
func (t *turn) endsWithClick(m move) bool {
	last := t.lastRequest()
	return t.does(last, "click") && slices.ContainsFunc(slices.Concat(m.spends, m.names), func(i int) bool { return t.tokens[i].clause == last })
}

// refersToResult reports whether what is left of the goal is about the thing searched for in clause n.
func (t *turn) refersToResult(n int) bool {
	for k := n; k < len(t.clauses); k++ {
		c := t.clauses[k]
		if slices.ContainsFunc(t.tokens[c.from:c.to], func(tok token) bool { return tok.ordinal() != 0 || tok.is("least", "most") }) {
			return false
		}
		if k > n && t.clauseWords(k).has("pronoun") && !t.acted[k] || c.verb >= 0 && t.state[c.verb] == open && t.content(c.verb) && t.tokens[c.verb].folded != "sort" {
			return true
		}
	}
	return false
}

// available lists the tokens of clause n that are used no further than limit.
func (t *turn) available(n int, limit usage) []int {
	return slices.DeleteFunc(span(t.clauses[n].from, t.clauses[n].to), func(i int) bool { return t.state[i] > limit })
}

// fresh reports a control that the last move brought into view.
func (t *turn) fresh(c *control) bool {
	return t.before != nil && (t.before.Document != t.Document ||
		!slices.ContainsFunc(t.before.controls, func(old *control) bool { return old.Ref == c.Ref || old.key() == c.key() }))
}

// news is the text that the last move brought.
func (t *turn) news() []string {
	old := map[string]bool{}
	for _, line := range t.before.lines {
		old[line] = true
	}
	for _, c := range t.controls {
		old[c.Name] = true
	}
	return slices.Concat(t.Notes, slices.DeleteFunc(slices.Clone(t.lines), func(line string) bool { return old[line] }))
}

func (t *turn) newsHas(class string) bool {
	return slices.ContainsFunc(t.news(), func(line string) bool { return t.lex.read(line).has(class) })
}
