package macros

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/secret"
)

// UnmarshalJSON also takes a bare name.
func (p *Param) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Name)
	}
	type fields Param
	return json.Unmarshal(data, (*fields)(p))
}

func (m Macro) declaredParams() []string {
	var names []string
	for _, param := range m.Params {
		names = append(names, param.Name)
	}
	return names
}

// ParamNames lists the params that a replay must give: those of Params, and any other
// placeholder that is no secret and that no earlier step can have given a value.
func (m Macro) ParamNames() []string {
	needed, _ := m.inputs()
	return needed
}

// Takes reports whether the macro has a use for a param or a secret of this name.
func (m Macro) Takes(name string) bool {
	needed, possible := m.inputs()
	return slices.Contains(slices.Concat(needed, possible, m.Secrets), name)
}

// inputs returns the params, and the placeholders after a call, which may give them.
func (m Macro) inputs() (needed, possible []string) {
	needed = m.declaredParams()
	var kept []string
	list := &needed
	note := func(_, text string) string {
		for _, name := range placeholder.Names(text) {
			record, _, _ := strings.Cut(name, ".")
			if !slices.Contains(slices.Concat(needed, possible, kept, m.Secrets), name) && !slices.Contains(kept, record) {
				*list = append(*list, name)
			}
		}
		return text
	}
	note("", m.URL)
	act.Walk(m.Ops(), func(_ string, op *act.Op) {
		own, before := *op, len(*list)
		own.Then, own.Else, own.Do = nil, nil, nil
		own.MapText(note)
		slices.Sort((*list)[before:])
		if op.As != "" {
			kept = append(kept, op.As)
		}
		if op.Macro != "" {
			list = &possible
		}
	})
	for _, check := range m.Checks {
		check.MapText(note)
	}
	return needed, possible
}

// CheckValues refuses values that lack a param or a secret of the macro, or
// that hold a param it does not have. Either may be given as the other.
func (m Macro) CheckValues(params map[string]string, secrets []string) error {
	lacks := func(name string) bool {
		_, given := params[name]
		return !given && !slices.Contains(secrets, name)
	}
	needed, takes := m.ParamNames(), "it takes no params"
	if len(needed) > 0 {
		takes = "it takes " + strings.Join(needed, ", ")
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !m.Takes(name) {
			return fault.New(fault.BadInput, "%s has no param %q", m.title(), name).WithHint("%s", takes)
		}
	}
	typed := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { return !m.typesAsSecret(name) })
	needed = slices.DeleteFunc(needed, func(name string) bool { return slices.Contains(typed, name) })
	if i := slices.IndexFunc(needed, lacks); i >= 0 {
		return fault.New(fault.BadInput, "%s needs the param %q", m.title(), needed[i]).
			WithHint("add --param %s=VALUE; %s", needed[i], takes)
	}
	hidden := slices.Concat(m.Secrets, typed)
	if i := slices.IndexFunc(hidden, lacks); i >= 0 {
		return fault.New(fault.BadInput, "%s needs the secret %q", m.title(), hidden[i]).
			WithHint("put it in an environment variable and add --secret %s=VARIABLE", hidden[i])
	}
	for _, name := range m.choosers() {
		if value, given := params[name]; given && strings.TrimSpace(value) == "" {
			return fault.New(fault.BadInput, "the param %q is empty, and it says which control to use", name).
				WithHint("give it a value")
		}
	}
	return nil
}

// typesAsSecret reports whether a step types the param, under a name or into a field that suggests a secret.
func (m Macro) typesAsSecret(name string) (found bool) {
	act.Walk(m.Ops(), func(_ string, step *act.Op) {
		for _, op := range append([]act.Op{*step}, step.Fields...) {
			types := slices.Contains(placeholder.Names(op.Text), name)
			found = found || types && (secret.IsCredentialName(name) || secret.IsCredentialName(op.Name))
		}
	})
	return found
}

// choosers lists the placeholders that decide which control a step finds.
func (m Macro) choosers() []string {
	var texts []string
	act.Walk(m.Ops(), func(_ string, op *act.Op) {
		texts = append(texts, op.Name, op.Within)
		if op.To != nil {
			texts = append(texts, op.To.Name, op.To.Within)
		}
	})
	return placeholder.Names(strings.Join(texts, "\n"))
}

// MapText returns a copy with change applied to each text that may hold a placeholder.
func (m Macro) MapText(change func(string) string) Macro {
	keyed := func(_, text string) string { return change(text) }
	m.Goal, m.URL = change(m.Goal), change(m.URL)
	m.Steps, m.Checks = slices.Clone(m.Steps), slices.Clone(m.Checks)
	for i, step := range m.Steps {
		m.Steps[i] = step.mapText(change)
	}
	for i, check := range m.Checks {
		m.Checks[i] = check.MapText(keyed)
	}
	return m
}

// Placeholders lists the names that the macro uses, in the order of first use.
func (m Macro) Placeholders() []string {
	var texts []string
	m.MapText(func(text string) string {
		texts = append(texts, text)
		return text
	})
	return placeholder.Names(strings.Join(texts, "\n"))
}

// Filler returns a function that puts the values into a text.
func Filler(values map[string]string) func(string) string {
	return func(text string) string {
		return placeholder.Expand(text, func(name string) (string, bool) {
			value, ok := values[name]
			return value, ok
		})
	}
}
