// Package builtin is the decider that needs no model. It parses the goal (parse.go), binds its
// clauses to the page's controls (bind.go), and plans the next move (plan.go). It acts only
// where a binding is certain, and otherwise asks or stops. docs/builtin.md says what it understands.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package builtin

import (
	"context"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
)

// Matching costs the square of a goal's length, and no goal this long is a plain one.
const maxGoalBytes = 2000

// New returns the built-in decider. It may serve several runs at once.
func New() providers.Decider { return decider{} }

type decider struct{}

// run is a goal and how far it has come. It is the memo of each decision.
type run struct {
	*goal
	// issued is the move of the last decision, and steps the length of the history at that time.
	issued *move
	steps  int
	// last is the latest move that was made, on the page at lastURL.
	last    move
	lastURL string
	// prior is the latest move, made or planned, that the goal asked for.
	prior move
	// answered is set when the page reacted to it, and accepted when the site took a write.
	answered, accepted bool
	// draft is the latest move on a form that has yet to be sent.
	draft *move
	// places name the row or section that the goal spoke of last.
	places []string
	// looked and implied hold the controls that were used unasked, so that none is used twice.
	looked, implied []string
	password        string
	// paired is a list that was chosen from and has a second beside it, until something is pressed.
	paired    *control
	confirmed bool
	// failure is the error of a move that failed. Nothing is tried after one.
	failure string

	// before is the page on which the last op was chosen.
	before, page *observe.Snapshot
	controls     []*control
	surroundings map[*control]observe.Surroundings
}

// Decide makes one move at a time, since any may change what the page offers.
func (decider) Decide(ctx context.Context, request providers.Request) (providers.Decision, error) {
	if request.Page == nil {
		return providers.Decision{}, fault.New(fault.BadInput, "the built-in decider was given no page")
	}
	if len(request.Goal) > maxGoalBytes {
		return providers.Decision{Ending: providers.GaveUp, Reason: "the goal is too long to follow without a model", Hint: setKey}, nil
	}
	r, begun := request.Memo.(*run)
	if !begun {
		r = &run{goal: newGoal(request)}
	}
	r.review(request.History)
	r.page, r.controls = request.Page, readControls(request.Page, r.before)
	r.surroundings = map[*control]observe.Surroundings{}
	r.parse(r.labels())
	if r.failure != "" {
		return providers.Decision{Ending: providers.GaveUp, Reason: r.failure, Memo: r}, nil
	}
	for {
		if answer := r.answer(); answer != nil {
			return providers.Decision{Ending: providers.Done, Answer: answer, Memo: r}, nil
		}
		next, doubt := r.plan()
		if doubt != nil {
			next = r.ask(ctx, request, doubt)
		}
		switch {
		case next == nil && doubt != nil:
			return r.giveUp(doubt), nil
		case next == nil:
			return providers.Decision{Ending: providers.Done, Memo: r}, nil
		case next.op.Op != "":
			r.issued, r.steps = next, len(request.History)
			return providers.Decision{Ops: []act.Op{next.op}, Memo: r}, nil
		}
		r.record(*next)
	}
}

// review learns from the history what became of the last move. One that did not run is planned again.
func (r *run) review(history []providers.Step) {
	issued := r.issued
	r.issued = nil
	if issued == nil || len(history) <= r.steps {
		return
	}
	step := history[len(history)-1]
	if !step.OK {
		r.failure = step.Error
		return
	}
	r.before, r.lastURL = r.page, step.URL
	r.accepted = step.Receipt != nil && step.Receipt.Accepted
	r.answered = step.Changed || step.Receipt != nil
	r.record(*issued)
}

func (r *run) use(words []int) {
	for _, i := range words {
		r.used[i] = true
	}
}

func (r *run) record(m move) {
	r.use(m.words)
	// What was passed over on this page is not weighed again on the next.
	r.use(where(span{0, m.clause.from}.indexes(), func(i int) bool {
		return !slices.ContainsFunc(r.clauses, func(c clause) bool { return c.holds(i) })
	}))
	if m.places != nil {
		r.places = m.places
	}
	switch m.purpose {
	case fills:
		r.recordFill(m)
	case looks:
		r.looked = append(r.looked, r.page.URL+describe.Label(m.on.Element))
	case presses:
		r.paired = nil
		if !m.on.unfolds() && m.on.kind == pressable || m.op.Keys != nil {
			r.draft = nil
		}
	case sends:
		if r.draft = nil; m.on.name().opens("forward") {
			r.draft = &m
		}
	}
	if m.purpose == fills || m.purpose == presses {
		r.prior = m
	}
	r.last = m
}

func (r *run) recordFill(m move) {
	if m.on.field().Type == "password" {
		r.password = m.op.Text
	}
	several := func(c *control) bool { return c.kind == list && c.Field.Multiple && c.Form == m.on.Form }
	if several(m.on) && len(where(r.controls, several)) > 1 {
		r.paired = m.on
	}
	// What was searched for is what "it" means afterwards.
	if text := m.op.Text + m.op.Value; m.clause.does("search") && !slices.Contains(r.places, text) {
		r.places = append(slices.Clone(r.places), text)
	}
	// An option belongs to the form of the control that listed it.
	if m.on.kind == pressable && r.last.on != nil {
		m.on = r.last.on
	}
	r.draft = &m
}
