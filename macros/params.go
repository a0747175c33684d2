package macros

import (
	"maps"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/placeholder"
)

// ParamNames lists the params in the order of their first use.
func (m Macro) ParamNames() []string {
	var names []string
	for _, param := range m.Params {
		names = append(names, param.Name)
	}
	return names
}

// CheckValues refuses values that lack a param or a secret of the macro, or
// that hold a param it does not have. Either may be given as the other.
func (m Macro) CheckValues(params map[string]string, secrets []string) error {
	lacks := func(name string) bool {
		_, given := params[name]
		return !given && !slices.Contains(secrets, name)
	}
	takes := "it takes no params"
	if len(m.Params) > 0 {
		takes = "it takes " + strings.Join(m.ParamNames(), ", ")
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(m.ParamNames(), name) && !slices.Contains(m.Secrets, name) {
			return fault.New(fault.BadInput, "macro %s has no param %q", m.Name, name).WithHint("%s", takes)
		}
	}
	if i := slices.IndexFunc(m.ParamNames(), lacks); i >= 0 {
		return fault.New(fault.BadInput, "macro %s needs the param %q", m.Name, m.Params[i].Name).
			WithHint("add --param %s=VALUE; %s", m.Params[i].Name, takes)
	}
	if i := slices.IndexFunc(m.Secrets, lacks); i >= 0 {
		return fault.New(fault.BadInput, "macro %s needs the secret %q", m.Name, m.Secrets[i]).
			WithHint("put it in an environment variable and add --secret %s=VARIABLE", m.Secrets[i])
	}
	for _, step := range m.Steps {
		for _, name := range step.choosers() {
			if value, given := params[name]; given && strings.TrimSpace(value) == "" {
				return fault.New(fault.BadInput, "the param %q is empty, and it says which control to use", name).WithHint("give it a value")
			}
		}
	}
	return nil
}

// choosers lists the placeholders that decide which control a step finds.
func (s Step) choosers() []string {
	texts := []string{s.Op.Name, s.Op.Within}
	if s.Op.To != nil {
		texts = append(texts, s.Op.To.Name, s.Op.To.Within)
	}
	return placeholder.Names(strings.Join(texts, "\n"))
}

// MapText returns a copy with change applied to each text that may hold a placeholder.
func (m Macro) MapText(change func(string) string) Macro {
	keyed := func(_, text string) string { return change(text) }
	m.Goal, m.URL = change(m.Goal), change(m.URL)
	m.Steps, m.Checks = slices.Clone(m.Steps), slices.Clone(m.Checks)
	for i, step := range m.Steps {
		m.Steps[i] = Step{step.Op.MapText(keyed), step.Context.MapText(change), step.ToContext.MapText(change)}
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
