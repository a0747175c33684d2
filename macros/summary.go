package macros

import (
	"encoding/json"
	"fmt"
	"strings"

	"jev/act"
	"jev/observe"
)

// Describe words the macro for a person, a step to a line.
func (m Macro) Describe() string {
	var text strings.Builder
	for _, line := range [][2]string{
		{"goal", m.Goal}, {"start", m.URL}, {"sign in", m.SignIn},
		{"params", strings.Join(m.ParamNames(), ", ")}, {"secrets", strings.Join(m.Secrets, ", ")},
	} {
		if line[1] != "" {
			fmt.Fprintf(&text, "%s: %s\n", line[0], line[1])
		}
	}
	act.Walk(m.Ops(), func(path string, op *act.Op) {
		words := []string{op.Op, op.Describe()}
		if context := m.StepAt(path).Context; context != nil && len(context.Keys) > 0 {
			words = append(words, fmt.Sprintf("by %q", strings.Join(context.Keys, " | ")))
		}
		own := *op
		own.Target, own.Then, own.Else, own.Do = observe.Target{}, nil, nil, nil
		if rest := fieldsOf(own, "op"); rest != "{}" {
			words = append(words, rest)
		}
		fmt.Fprintf(&text, "  %s%s. %s\n", strings.Repeat(" ", strings.Count(path, ".")), path, strings.Join(words, " "))
	})
	for _, check := range m.Checks {
		fmt.Fprintf(&text, "  check %s %s\n", check.Type, fieldsOf(check, "type"))
	}
	return text.String()
}

// fieldsOf returns a value as a JSON object that lacks one key.
func fieldsOf(value any, without string) string {
	var fields map[string]json.RawMessage
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &fields)
	delete(fields, without)
	data, _ = json.Marshal(fields)
	return string(data)
}
