package modelserver

import (
	"encoding/json"
	"slices"
	"strings"
)

// Rule answers the questions of the kind Question, or about the field of that name, while the state holds State.
type Rule struct {
	State, Question string
	// Pick is the name of an option, or a part of its text. A noul has none.
	Pick, RunnerUp string
	// P defaults to 0.96.
	P float64
}

// Script answers by the first rule that applies and whose pick is on offer.
// Where none does, it answers no, or with the option that does least.
func Script(rules ...Rule) func(json.RawMessage, Question) Answer {
	return func(state json.RawMessage, question Question) Answer {
		for _, rule := range rules {
			asked := question.Kind() == rule.Question || strings.Contains(question.Instructions, `"`+rule.Question+`"`)
			answer := Answer{Choice: question.find(rule.Pick), RunnerUp: question.find(rule.RunnerUp), P: rule.P}
			if answer.P == 0 {
				answer.P = 0.96
			}
			if asked && strings.Contains(string(state), rule.State) && (question.Options == nil || answer.Choice != "") {
				return answer
			}
		}
		return question.Idle()
	}
}

// Kind is the ID without the suffix of a later stage.
func (q Question) Kind() string {
	kind, _, _ := strings.Cut(q.ID, ".")
	return kind
}

// Offers reports whether an option has this name.
func (q Question) Offers(name string) bool {
	return slices.ContainsFunc(q.Options, func(o Option) bool { return o.Name == name })
}

// Idle is the answer of one who wants nothing that is on offer.
func (q Question) Idle() Answer {
	if q.Options == nil {
		return Answer{P: 0.02}
	}
	for _, name := range []string{"leave", "nothing", "stuck", "unlisted", "none"} {
		if q.Offers(name) {
			return Answer{Choice: name, P: 0.96}
		}
	}
	return Answer{Choice: q.Options[0].Name, P: 1 / float64(len(q.Options))}
}

func (q Question) find(pick string) string {
	if q.Offers(pick) {
		return pick
	}
	if i := slices.IndexFunc(q.Options, func(o Option) bool { return strings.Contains(o.Text, pick) }); i >= 0 && pick != "" {
		return q.Options[i].Name
	}
	return ""
}
