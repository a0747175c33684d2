package systemone

import (
	"context"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
	"jev/providers/internal/values"
)

const (
	maxRunWords  = 12
	maxGoalWords = 80
	maxPageLines = 400
)

// filling is what became of a page's field questions.
type filling struct {
	ops    []act.Op
	doubts []doubt
	// incomplete is set when a list that takes several options got one, and may need more.
	// So it is when a drawn list was set, since the move may be a click on one of its options.
	incomplete  bool
	lacksSecret bool
}

// doubt is a field that may need a value and got none.
type doubt struct {
	el     *observe.Element
	reason string
}

// obstructs says why the move must wait: it may send a form with a field in doubt.
func (f filling) obstructs(move act.Op, page *observe.Snapshot) string {
	if !move.Commits() {
		return ""
	}
	target := page.ByRef(move.Ref)
	for _, doubt := range f.doubts {
		if target == nil || target.Form == doubt.el.Form && target.Href == "" {
			return doubt.reason
		}
	}
	return ""
}

func (r *round) fill(ctx context.Context, fields []field) (filling, error) {
	var filled filling
	var questions []*question
	for _, f := range fields {
		if !r.changesNothing(f) {
			questions = append(questions, f.question)
		}
	}
	if err := r.settle(ctx, questions...); err != nil {
		return filled, err
	}
	if err := r.findTexts(ctx, fields); err != nil {
		return filled, err
	}
	if err := r.pickSeveral(ctx, fields); err != nil {
		return filled, err
	}
	for _, f := range fields {
		top := f.top()
		switch {
		case r.changesNothing(f):
		case !f.sure():
			filled.doubts = append(filled.doubts, doubt{f.el, "the decision model is unsure what " + describe.Label(f.el) + " should hold"})
		case top.op.Op == "":
			filled.lacksSecret = filled.lacksSecret || isSecret(f.el)
			filled.doubts = append(filled.doubts, doubt{f.el, describe.Label(f.el) + " needs a value that is in neither the goal nor the page"})
		default:
			filled.ops = append(filled.ops, top.op)
			filled.incomplete = filled.incomplete || top.op.Values != nil && top.name != optionSeveral.name || f.list != nil
		}
	}
	return filled, nil
}

// changesNothing counts "leave it" together with the value that the field already holds, which splits that vote.
func (r *round) changesNothing(f field) bool {
	idle := func(p pick) bool { return p.name == optionLeave.name || p.op.Op != "" && r.holds(p.op) }
	sum := 0.0
	for _, p := range f.picks {
		if p.p > 0 && idle(p) {
			sum += p.p
		}
	}
	return sum >= surelyYes || idle(f.top()) && (f.sure() || sum >= 0.6)
}

func isSecret(el *observe.Element) bool { return el.Field != nil && el.Field.Secret }

// holds reports whether the op would leave its field as it is.
func (r *round) holds(op act.Op) bool {
	el := r.byRef[op.Ref]
	switch {
	case el == nil:
		return false
	case op.State != nil:
		return el.Checked == *op.State
	case op.Values != nil:
		return r.justDid(op)
	case op.Op == "upload":
		return r.justDid(op)
	}
	// A field may show what was typed in another form, or hide it. A list may show it beside itself.
	showsSomething := el.Value != "" || el.Role == "combobox"
	return el.Value == op.Text+op.Value || op.Text != "" && showsSomething && r.justDid(op)
}

// justDid reports whether the last step on the op's target was this op, and worked.
func (r *round) justDid(op act.Op) bool {
	for i, step := range slices.Backward(r.request.History) {
		if step.Op.Ref == op.Ref && step.Op.Op == op.Op {
			op.Submit = step.Op.Submit
			return step.OK && describe.Among(r.request.History[i:i+1], r.page.URL, op, r.byRef[op.Ref])
		}
	}
	return false
}

// wantsNewValue is false for a value that was typed before: a form that clears itself invites it again.
func (r *round) wantsNewValue(f field) bool {
	op := f.top().op
	if op.Op == "" || !f.sure() || r.holds(op) {
		return false
	}
	return !slices.ContainsFunc(r.request.History, func(step providers.Step) bool {
		return step.OK && step.Op.Op == op.Op && step.Op.Name == r.byRef[op.Ref].Name && step.Op.Text == op.Text && step.Op.Value == op.Value
	})
}

// findTexts serves the fields that need none of the goal's likely values, by
// replacing their answers. No secret is ever composed or copied from a page.
func (r *round) findTexts(ctx context.Context, fields []field) error {
	var open []field
	for _, f := range fields {
		if f.top().name == optionOther.name && f.sure() && !isSecret(f.el) {
			open = append(open, f)
		}
	}
	switch {
	case len(open) == 0:
		return nil
	case r.assistant != nil:
		return r.writeTexts(ctx, open)
	}
	found := r.furtherValues()
	questions := make([]*question, len(open))
	for i, f := range open {
		options := r.offer(typings(f.el, slices.Concat(r.fieldValues(f.el, false), r.values, found), "t"))
		*f.question = question{id: f.id + ".text", text: f.text, fixed: []option{optionNone}, ranked: options}
		questions[i] = f.question
	}
	if err := r.settle(ctx, questions...); err != nil {
		return err
	}
	for _, f := range open {
		if f.top().name == optionNone.name && takesNumber(f.el) {
			if err := r.spellNumber(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *round) writeTexts(ctx context.Context, open []field) error {
	elements := make([]*observe.Element, len(open))
	for i, f := range open {
		elements[i] = f.el
	}
	texts, usage, err := r.assistant.Write(ctx, r.request, elements, r.memo.earlier)
	r.usage.Add(usage)
	for i, text := range texts {
		if op := entering(open[i].el, text); text != "" && !r.withdrawn(op) {
			open[i].picks = []pick{{option{name: "written", op: op}, 1}}
		}
	}
	return err
}

// furtherValues lists what this page and earlier ones show, then every run of the goal's words.
func (r *round) furtherValues() []values.Value {
	lines := slices.Concat(describe.Passages(r.request.Goal, r.page, stateSize), r.memo.earlier)
	var found []values.Value
	for _, i := range rank.Best(rank.Nearby(rank.Relevance(r.request.Goal, lines)))[:min(len(lines), maxPageLines)] {
		for _, value := range values.Find(lines[i], nil, nil) {
			if value.Kind != values.Span {
				found = append(found, value)
			}
		}
		for part := range strings.SplitSeq(lines[i], " | ") {
			_, cell, _ := strings.Cut(part, ": ")
			if len(strings.Fields(part)) <= maxRunWords {
				found = append(found, values.Value{Kind: values.Span, Text: part}, values.Value{Kind: values.Span, Text: cell})
			}
		}
	}
	words := strings.Fields(r.request.Goal)
	words = words[:min(len(words), maxGoalWords)]
	for from := range words {
		for to := from + 1; to <= min(len(words), from+maxRunWords); to++ {
			found = append(found, values.Value{Kind: values.Span, Text: strings.TrimRight(strings.Join(words[from:to], " "), ",;.")})
		}
	}
	// Text of a page must never name a secret, which would be filled in when it is typed.
	return slices.DeleteFunc(found, func(v values.Value) bool { return v.Text == "" || strings.Contains(v.Text, "{{") })
}
