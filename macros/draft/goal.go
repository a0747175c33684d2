package draft

import (
	"regexp"
	"slices"
	"strings"

	"jev/internal/placeholder"
	"jev/internal/text/lazy"
	"jev/macros/internal/english"
	"jev/observe"
)

// source is a place in the goal that a text may have been taken from.
type source struct {
	// written is the text as the goal has it, with its placeholders.
	written string
	// clause is the part of the goal around it.
	clause string
}

// filledGoal is the goal as a decider reads it.
type filledGoal struct {
	text   string
	values []filledValue
}

type filledValue struct {
	name     string
	from, to int
}

func (r *recorder) filledGoal() filledGoal {
	var goal filledGoal
	done := 0
	for _, at := range anyPlaceholder.FindAllStringIndex(r.Goal, -1) {
		names := placeholder.Names(r.Goal[at[0]:at[1]])
		if len(names) == 0 || r.Params[names[0]] == "" {
			continue
		}
		goal.text += r.Goal[done:at[0]]
		from := len(goal.text)
		goal.text += r.Params[names[0]]
		goal.values, done = append(goal.values, filledValue{names[0], from, len(goal.text)}), at[1]
	}
	goal.text += r.Goal[done:]
	return goal
}

// asWritten returns a part of the goal with its placeholders. It reports false for one that cuts a value in two.
func (g filledGoal) asWritten(from, to int) (string, bool) {
	var written strings.Builder
	for _, value := range g.values {
		if value.to <= from || value.from >= to {
			continue
		}
		if value.from < from || value.to > to {
			return "", false
		}
		written.WriteString(g.text[from:value.from] + placeholderOf(value.name))
		from = value.to
	}
	return written.String() + g.text[from:to], true
}

var clauseEnd = lazy.Compile(`(?i)[,;.]\s|\s(?:and|then)\s`)

func (g filledGoal) clauseAround(from, to int) string {
	start, end := 0, len(g.text)
	for _, at := range clauseEnd.FindAllStringIndex(g.text, -1) {
		if at[1] <= from {
			start = at[1]
		} else if at[0] >= to {
			end = min(end, at[0])
		}
	}
	return g.text[start:end]
}

// sourcesAt lists each place where a text stands in the goal, in any letter case.
func (r *recorder) sourcesAt(text string) []source {
	occurs, err := regexp.Compile("(?i)" + regexp.QuoteMeta(text))
	if err != nil || strings.TrimSpace(text) == "" {
		return nil
	}
	goal := r.filledGoal()
	var sources []source
	for _, at := range occurs.FindAllStringIndex(goal.text, -1) {
		if written, whole := goal.asWritten(at[0], at[1]); whole && standsAlone(goal.text, at[0], at[1]) {
			sources = append(sources, source{written, goal.clauseAround(at[0], at[1])})
		}
	}
	return sources
}

// sourcesInGoal lists the different ways in which the goal writes a text.
func (r *recorder) sourcesInGoal(text string) []string { return readings(r.sourcesAt(text)) }

func readings(sources []source) []string {
	var written []string
	for _, s := range sources {
		if !slices.ContainsFunc(written, func(other string) bool { return strings.EqualFold(other, s.written) }) {
			written = append(written, s.written)
		}
	}
	return written
}

// timesInGoal counts the places where the goal has a param.
func (r *recorder) timesInGoal(name string) int {
	others := func(s source) bool { return r.written[name] && s.written != placeholderOf(name) }
	return len(slices.DeleteFunc(r.sourcesAt(r.Params[name]), others))
}

// traceToGoal gives what a decider entered the placeholders that it has in the goal.
func (r *recorder) traceToGoal() {
	for i := range r.Steps {
		step := &r.Steps[i]
		field := entry(&step.Op)
		if field == nil || !step.Decided || step.Element == nil {
			continue
		}
		sources := r.sourcesAt(entered(*step))
		if len(readings(sources)) > 1 {
			sources = nearestTo(step.Element, sources)
		}
		switch written := readings(sources); {
		case len(written) > 1:
			r.doubt(placeholder.Names(joinLines(written)), "%s could be the goal's %s", r.placeOf(i), strings.Join(written, " or its "))
		case len(written) == 1 && len(placeholder.Names(written[0])) > 0:
			*field = written[0]
		}
	}
}

// nearestTo keeps the sources whose clause speaks most of the field.
func nearestTo(field *observe.Element, sources []source) []source {
	fit := func(s source) int { return english.SharedLetters(field.Name+" "+field.Context, s.clause) }
	best := fit(slices.MaxFunc(sources, func(a, b source) int { return fit(a) - fit(b) }))
	return slices.DeleteFunc(sources, func(s source) bool { return fit(s) < best })
}

// takeParamsFromGoal makes a param of each other entered value that the goal holds, if that has one reading.
func (r *recorder) takeParamsFromGoal() {
	goal := observe.Fold(r.Goal)
	for _, step := range r.Steps {
		value := entered(step)
		given := newKnownValues(r.Params).only(func(name string) bool { return !slight(r.Params[name]) || r.Params[name] == value })
		isPlain := given.in(value) == value && len(placeholder.Names(value)) == 0 && len(newKnownValues(r.hidden).whole(value)) == 0
		if step.Element == nil || !isPlain || !observe.ContainsWords(goal, observe.Fold(value)) {
			continue
		}
		if places := r.doubtfulPlaces(value); places != nil {
			r.warn("%q stands in %s, so it is saved as fixed text; write {{NAME}} in the goal to vary it", value, strings.Join(places, " and in "))
			continue
		}
		r.Params[nameAfter(step.Element.Name, "value", r.taken)] = value
	}
}
