package macros

import (
	"encoding/json"
	"strconv"
	"strings"

	"jev/act"
)

// Step is an op, which names its target by role and name, and what was recorded with it.
type Step struct {
	Op      act.Op
	Context *Context
	// ToContext is that of the place where a drag ends.
	ToContext *Context
	// Accepted is how the site took the op. A replay is held to it.
	Accepted *act.Acceptance
	// Inner holds what was recorded with the ops nested in Op, by paths such as "do.1". They have no Op; see StepAt.
	Inner map[string]Step
}

// bodyKeys are those under which an op holds others.
var bodyKeys = []string{"then", "else", "do"}

// Ops returns the op of each step.
func (m Macro) Ops() []act.Op {
	ops := make([]act.Op, len(m.Steps))
	for i, step := range m.Steps {
		ops[i] = step.Op
	}
	return ops
}

// StepAt returns the step at a path of act.Walk, such as "2.do.1", or a zero Step.
func (m Macro) StepAt(path string) Step {
	top, inner, nested := strings.Cut(path, ".")
	n, _ := strconv.Atoi(top)
	if n < 1 || n > len(m.Steps) {
		return Step{}
	}
	outer := m.Steps[n-1]
	if !nested {
		return outer
	}
	step := outer.Inner[inner]
	act.Walk([]act.Op{outer.Op}, func(at string, op *act.Op) {
		if at == "1."+inner {
			step.Op = *op
		}
	})
	return step
}

// stepFields are the keys that a step has beside those of its op.
type stepFields struct {
	Accepted  *act.Acceptance `json:"accepted,omitempty"`
	Context   *Context        `json:"context,omitempty"`
	ToContext *Context        `json:"to_context,omitempty"`
	Then      []Step          `json:"then,omitempty"`
	Else      []Step          `json:"else,omitempty"`
	Do        []Step          `json:"do,omitempty"`
}

// MarshalJSON writes the op's fields and what was recorded as one object, and nested ops as steps.
func (s Step) MarshalJSON() ([]byte, error) {
	bare := s.Op
	bare.Then, bare.Else, bare.Do = nil, nil, nil
	op, err := json.Marshal(bare)
	if err != nil {
		return nil, err
	}
	rest, err := json.Marshal(stepFields{
		Accepted: s.Accepted, Context: s.Context, ToContext: s.ToContext,
		Then: s.body("then", s.Op.Then), Else: s.body("else", s.Op.Else), Do: s.body("do", s.Op.Do),
	})
	if err != nil || string(rest) == "{}" {
		return op, err
	}
	op[len(op)-1] = ','
	return append(op, rest[1:]...), nil
}

// body returns the ops under a key as steps.
func (s Step) body(key string, ops []act.Op) []Step {
	var steps []Step
	for i, op := range ops {
		path := key + "." + strconv.Itoa(i+1)
		step := s.Inner[path]
		step.Op, step.Inner = op, map[string]Step{}
		for deeper, recorded := range s.Inner {
			if rest, inside := strings.CutPrefix(deeper, path+"."); inside {
				step.Inner[rest] = recorded
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// UnmarshalJSON reads what MarshalJSON wrote. It does not validate; Import does.
func (s *Step) UnmarshalJSON(data []byte) error {
	var fields stepFields
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	*s = Step{Context: fields.Context, ToContext: fields.ToContext, Accepted: fields.Accepted}
	for key, body := range map[string][]Step{"then": fields.Then, "else": fields.Else, "do": fields.Do} {
		for i, step := range body {
			s.SetInner(key+"."+strconv.Itoa(i+1), step)
		}
	}
	return json.Unmarshal(data, &s.Op)
}

// SetInner keeps what was recorded with the nested step at a path such as "do.1".
func (s *Step) SetInner(path string, inner Step) {
	for deeper, step := range inner.Inner {
		s.SetInner(path+"."+deeper, step)
	}
	if inner.Context == nil && inner.ToContext == nil && inner.Accepted == nil {
		return
	}
	if s.Inner == nil {
		s.Inner = map[string]Step{}
	}
	s.Inner[path] = Step{Context: inner.Context, ToContext: inner.ToContext, Accepted: inner.Accepted}
}

func (s Step) mapText(change func(string) string) Step {
	mapped := Step{
		Op:      s.Op.MapText(func(_, text string) string { return change(text) }),
		Context: s.Context.MapText(change), ToContext: s.ToContext.MapText(change), Accepted: s.Accepted,
	}
	for path, inner := range s.Inner {
		mapped.SetInner(path, inner.mapText(change))
	}
	return mapped
}
