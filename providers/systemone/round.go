package systemone

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
	"jev/providers/internal/values"
)

// The thresholds are those that others found with Jev 1.13; docs/models.md lists them.
const (
	surelyDone   = 0.85
	surelyYes    = 0.7
	irreversible = 0.6
)

const (
	// stateSize is the characters of page text, and as many of controls, in the state.
	stateSize    = 6000
	setChatModel = "set TEXT_MODEL to let a chat model take over"
)

// round is one call of Decide.
type round struct {
	*decider
	request providers.Request
	page    *observe.Snapshot
	memo    memo
	// ranked holds the indexes of the page's elements, the likeliest first.
	ranked   []int
	byRef    map[string]*observe.Element
	values   []values.Value
	drawings []providers.Drawing
	// textFields counts the text fields that have a question so far.
	textFields int
	state      json.RawMessage

	usage providers.Usage
	asked []providers.Question
}

// survey is the questions of a page's first request.
type survey struct {
	fields []field
	moves  moves
	// met asks about each sub-goal that is still open.
	met                                []*question
	done, asks, obstacle, irreversible *question
}

func newRound(d *decider, request providers.Request) *round {
	past, _ := request.Memo.(memo)
	byRef := make(map[string]*observe.Element, len(request.Page.Elements))
	for i := range request.Page.Elements {
		byRef[request.Page.Elements[i].Ref] = &request.Page.Elements[i]
	}
	return &round{
		byRef: byRef, decider: d, request: request, page: request.Page, memo: past,
		ranked: rank.Elements(request.Goal, request.Previous, request.Page),
		values: values.Find(request.Goal, request.Params, request.Secrets),
	}
}

func (r *round) decide(ctx context.Context) (providers.Decision, error) {
	if r.assistant != nil && r.memo.begun && len(r.request.Withdrawn) > r.memo.withdrawn {
		return r.handOver(ctx, "its steps had no effect")
	}
	state := describe.Request(r.request, r.ranked, stateSize>>r.memo.shrinks, describe.IfStateful)
	r.drawings = describe.Drawings(ctx, r.request)
	state.Page.AddDrawings(r.drawings)
	state.Plan = r.memo.progress()
	r.state = marshal(state)
	if r.page.Prompt != nil {
		return r.answerPrompt(ctx)
	}
	s := r.survey()
	if err := r.ask(ctx, s.questions()...); err != nil {
		return providers.Decision{}, err
	}
	r.memo.advance(s.met)
	if s.asks != nil {
		r.memo.surveyed, r.memo.wantsAnswer = true, s.asks.yes >= surelyYes
	}
	if r.finished(s) {
		return r.finish(ctx)
	}
	return r.batch(ctx, s)
}

func (r *round) survey() *survey {
	s := &survey{
		done:         &question{id: "done", text: "Do `page` and `steps_taken` show that all of `goal` is achieved, or what it asks?"},
		obstacle:     &question{id: "blocked", text: "Does `page` demand one of these?", fixed: obstacles()},
		irreversible: irreversibleQuestion(),
		fields:       r.fields(),
	}
	s.moves = r.moves(s.fields)
	if !r.memo.surveyed {
		s.asks = &question{id: "asks", text: "Does `goal` ask for information to be reported back?"}
	}
	for i := r.memo.met; i < len(r.memo.plan); i++ {
		s.met = append(s.met, &question{
			id: fmt.Sprintf("met_%d", i+1), text: "Do `page` and `steps_taken` show that this is achieved: " + r.memo.plan[i],
		})
	}
	return s
}

func irreversibleQuestion() *question {
	return &question{id: "irreversible", text: "Would the next click for `goal` spend money or destroy data for good?"}
}

func (s *survey) questions() []*question {
	questions := slices.Concat([]*question{s.done, s.obstacle, s.irreversible}, s.met, s.moves.eager())
	if s.asks != nil {
		questions = append(questions, s.asks)
	}
	for _, field := range s.fields {
		questions = append(questions, field.question)
	}
	return questions
}

func obstacles() []option {
	return []option{
		{name: "nothing", text: "No"},
		{name: "captcha", text: "a CAPTCHA"},
		{name: "second_factor", text: "a one-time code or approval on another device"},
		{name: "credentials", text: "a sign-in that was not given"},
	}
}

// finished wants two answers to agree, or one to be beyond doubt with nothing left to fill in.
func (r *round) finished(s *survey) bool {
	next := s.moves.next
	planMet := len(r.memo.plan) > 0 && r.memo.met == len(r.memo.plan)
	switch {
	case slices.ContainsFunc(s.fields, r.wantsNewValue):
		return false
	case next.top().name == moveFinished:
		return s.done.yes >= 0.5 || planMet
	}
	return s.done.yes >= surelyDone && (r.request.Objection == "" || !next.sure())
}

// batch turns the sure answers into ops: the fields, then the move if nothing that it sends is in doubt.
func (r *round) batch(ctx context.Context, s *survey) (providers.Decision, error) {
	filled, err := r.fill(ctx, s.fields)
	if err != nil {
		return providers.Decision{}, err
	}
	if blocked, ok := r.blocked(s, filled); ok {
		return blocked, nil
	}
	if pick, ok := r.suggestion(s); ok {
		// Suggestions close when another field takes the focus, so the pick goes first, and what follows needs a new look.
		others := slices.DeleteFunc(filled.ops, func(op act.Op) bool { return op.Ref != "" && r.byRef[op.Ref].Focused })
		return providers.Decision{Ops: append([]act.Op{pick}, others...)}, nil
	}
	if len(filled.ops) > 0 && (filled.incomplete || !s.moves.sure()) {
		return providers.Decision{Ops: filled.ops}, nil
	}
	move, err := r.move(ctx, s.moves, len(filled.ops) == 0)
	if err != nil {
		return providers.Decision{}, err
	}
	if doubt := filled.obstructs(move.op, r.page); doubt != "" {
		move = outcome{doubt: doubt}
	}
	switch {
	case move.op.Op != "":
		ops := join(filled.ops, move.op)
		return providers.Decision{Ops: ops, Irreversible: s.irreversible.yes >= irreversible && ops[len(ops)-1].Commits()}, nil
	case len(filled.ops) > 0:
		return providers.Decision{Ops: filled.ops}, nil
	case move.finished && s.done.yes >= 0.5:
		return r.finish(ctx)
	case len(filled.doubts) > 0 && move.stuck:
		return r.handOver(ctx, filled.doubts[0].reason)
	case len(filled.doubts) == 0 && (move.stuck || move.finished):
		op, err := r.lastResort(ctx, s.moves)
		if err == nil && op.Op == "" && move.stuck {
			op, err = r.lookAtScreen(ctx)
		}
		if err != nil || op.Op != "" {
			return providers.Decision{Ops: []act.Op{op}, Irreversible: s.irreversible.yes >= irreversible}, err
		}
	}
	return r.handOver(ctx, cmp.Or(move.doubt, "the decision model found nothing on this page that advances the goal"))
}

// suggestion returns the sure click on something that typing has just brought up.
func (r *round) suggestion(s *survey) (act.Op, bool) {
	history, clicks := r.request.History, s.moves.targets[moveClick]
	if len(history) == 0 || history[len(history)-1].Op.Text == "" || clicks == nil || s.irreversible.yes >= irreversible {
		return act.Op{}, false
	}
	op := clicks.top().op
	chosen := s.moves.sure() && s.moves.next.top().name == moveClick && clicks.sure()
	return op, chosen && rank.Appeared(r.request.Previous, r.page)[op.Ref] && r.byRef[op.Ref].Role != "button"
}

func (r *round) blocked(s *survey, filled filling) (providers.Decision, bool) {
	obstacle := s.obstacle.top()
	// A page may offer a way round, such as going on as a guest.
	wayRound := s.moves.sure() && s.moves.next.top().name == moveClick && obstacle.name != "captcha" && !filled.lacksSecret
	if obstacle.name == "nothing" || obstacle.p < surelyYes || len(filled.ops) > 0 || wayRound {
		return providers.Decision{}, false
	}
	return providers.Decision{Ending: providers.Blocked, Reason: "the page asks for " + obstacle.text}, true
}

// join adds the move to the fields' ops.
func join(fills []act.Op, move act.Op) []act.Op {
	same := slices.IndexFunc(fills, func(op act.Op) bool { return op.Ref == move.Ref })
	switch {
	case same < 0:
		return append(fills, move)
	case fills[same].Op == "type" && move.Op == "keys":
		last := fills[same]
		last.Submit = true
		return append(slices.Delete(fills, same, same+1), last)
	}
	// The questions cannot see each other's answers, and two of them chose to set one control.
	return fills
}

// handOver lets the assistant take this step, or ends the run saying that one was needed.
func (r *round) handOver(ctx context.Context, reason string) (providers.Decision, error) {
	if r.assistant == nil {
		return providers.Decision{Ending: providers.GaveUp, Reason: reason + "; " + setChatModel}, nil
	}
	request := r.request
	request.Memo = r.memo.assistants
	decision, err := r.assistant.Decide(ctx, request)
	r.usage.Add(decision.Usage)
	r.asked, r.memo.assistants = append(r.asked, decision.Questions...), decision.Memo
	return decision, err
}

func (r *round) withdrawn(op act.Op) bool {
	return describe.Among(r.request.Withdrawn, r.page.URL, op, r.byRef[op.Ref])
}

// offer drops the options that the loop has withdrawn.
func (r *round) offer(options []option) []option {
	return slices.DeleteFunc(options, func(o option) bool { return r.withdrawn(o.op) })
}

func (r *round) answerPrompt(ctx context.Context) (providers.Decision, error) {
	prompt := r.page.Prompt
	asking := "The page asks " + describe.Quote(prompt.Message) + ". "
	reply := &question{id: "dialog", text: asking + "Which reply does `goal` need?", fixed: []option{
		{name: "accept", text: "OK", op: act.Op{Op: "dialog", Accept: new(true)}},
		{name: "dismiss", text: "Cancel", op: act.Op{Op: "dialog", Accept: new(false)}},
	}}
	risk, choices := irreversibleQuestion(), []*question{reply}
	var text field
	if prompt.Kind == "prompt" {
		text = r.textField(&observe.Element{Ref: "prompt", Role: "textbox", Name: prompt.Message, Value: prompt.Default})
		choices = append(choices, text.question)
	}
	if err := r.ask(ctx, append(choices, risk)...); err != nil {
		return providers.Decision{}, err
	}
	if err := r.settle(ctx, reply); err != nil {
		return providers.Decision{}, err
	}
	if !reply.sure() {
		return r.handOver(ctx, "the decision model is unsure how to answer "+describe.Quote(prompt.Message))
	}
	op := reply.top().op
	if *op.Accept && text.question != nil {
		filled, err := r.fill(ctx, []field{text})
		switch {
		case err != nil:
			return providers.Decision{}, err
		case len(filled.doubts) > 0:
			return r.handOver(ctx, filled.doubts[0].reason)
		case len(filled.ops) > 0:
			op.Text = filled.ops[0].Text
		default:
			op.Text = prompt.Default
		}
	}
	return providers.Decision{Ops: []act.Op{op}, Irreversible: *op.Accept && risk.yes >= irreversible}, nil
}
