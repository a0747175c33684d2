// Package builtin is the decider that needs no model. It parses the goal (internal/parse), binds its
// clauses to the page's controls (internal/bind), and plans the next move (plan.go). It acts only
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
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/describe"
)

// Matching costs the square of a goal's length, and no goal this long is a plain one.
const maxGoalBytes = 2000

// New returns the built-in decider. It may serve several runs at once.
func New() providers.Decider { return decider{} }

type decider struct{}

// run is a goal and how far it has come. It is the memo of each decision.
type run struct {
	goal *parse.Goal
	page *bind.Page
	// before is the page on which the last op was chosen.
	before *observe.Snapshot
	// issued is the move of the last decision, and steps the length of the history at that time.
	issued *bind.Move
	steps  int
	// outcome is what became of the latest op.
	outcome providers.Step

	// passed are the clauses that ask for nothing.
	passed parse.Phrase
	// wished are the words of a gist that no step says again.
	wished parse.Phrase
	// described are the words of the values that were taken from a description, for the form that is yet to be sent.
	described parse.Phrase
	// looked and implied hold the controls that were used unasked, so that none is used twice.
	looked, implied []string
	password        string
	// paired is a list that was chosen from and has a second beside it, until something is pressed.
	paired    *bind.Control
	confirmed bool
	// holdBack is set by "don't send it" and the like. Then no button is pressed that the goal does not name.
	holdBack bool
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
		r = &run{goal: parse.New(request), page: &bind.Page{}, outcome: providers.Step{OK: true}}
	}
	r.review(request.History)
	if !r.outcome.OK {
		return providers.Decision{Ending: providers.GaveUp, Reason: r.outcome.Error, Memo: r}, nil
	}
	r.page = bind.Read(request.Page, r.before, r.goal, r.page.Memory)
	for {
		if answer := r.answer(); answer != nil {
			return providers.Decision{Ending: providers.Done, Answer: answer, Memo: r}, nil
		}
		next, doubt := r.plan()
		if doubt != nil {
			next = doubt.ask(ctx, request)
		}
		switch {
		case next == nil && doubt != nil:
			return r.giveUp(doubt), nil
		case next == nil:
			return providers.Decision{Ending: providers.Done, Memo: r}, nil
		case next.Op.Op != "":
			r.issued, r.steps = next, len(request.History)
			return providers.Decision{Ops: []act.Op{next.Op}, Memo: r}, nil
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
	r.before, r.outcome = r.page.Snapshot, history[len(history)-1]
	r.record(*issued)
}

func (r *run) record(m bind.Move) {
	r.goal.Finish(m.Words)
	// What was passed over on this page is not weighed again on the next.
	if m.Words != nil {
		r.goal.Finish(r.passed.Before(m.Words[0]))
	}
	page := r.page
	switch m.Purpose {
	case bind.Fills:
		r.recordFill(m)
	case bind.Looks:
		r.looked = append(r.looked, page.URL+describe.Label(m.On.Element))
	case bind.Presses:
		// Its place may stand in the next clause.
		r.goal.Finish(m.Rest)
		r.paired, r.looked = nil, nil
		if !m.On.Unfolds() && m.On.Kind == bind.Pressable || m.Op.Keys != nil {
			page.Draft = nil
		}
	case bind.Sends:
		page.Draft, r.described = nil, nil
		if m.On.Label.Starts("forward") {
			page.Draft = &m
		}
	}
	page.Remember(m)
	page.Last = m
}

func (r *run) recordFill(m bind.Move) {
	page := r.page
	if m.Part {
		r.described = append(r.described, m.Words...)
	}
	if m.On.Input.Type == "password" {
		r.password = m.Op.Text
	}
	if page.IsPaired(m.On) {
		r.paired = m.On
	}
	// What was searched for is what "it" means afterwards.
	if m.Does("search") {
		page.Places = append(slices.Clone(page.Places), m.Op.Text)
	}
	// An option belongs to the form of the control that listed it.
	if m.On.Kind == bind.Pressable && page.Last.On != nil {
		m.On = page.Last.On
	}
	page.Draft = &m
}
