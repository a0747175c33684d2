package draft

import (
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/macros/internal/english"
	"jev/observe"
)

// entered returns what a step typed or chose, as a person reads it.
func entered(step Performed) string {
	switch step.Op.Op {
	case "type":
		return step.Op.Text
	case "select":
		return optionLabel(step.Element, step.Op.Value)
	}
	return ""
}

// optionLabel names an option by its label, which outlives its value.
func optionLabel(el *observe.Element, value string) string {
	if el == nil || el.Field == nil || slices.ContainsFunc(el.Field.Options, func(o observe.Option) bool { return o.Label == value }) {
		return value
	}
	if i := slices.IndexFunc(el.Field.Options, func(o observe.Option) bool { return o.Value == value && o.Label != "" }); i >= 0 {
		return el.Field.Options[i].Label
	}
	return value
}

// entry is the field of a step's op that holds what it entered, or nil.
func entry(op *act.Op) *string {
	switch op.Op {
	case "type":
		return &op.Text
	case "select":
		return &op.Value
	}
	return nil
}

func (r *recorder) noteWritten() {
	r.written = map[string]bool{}
	note := func(_, text string) string {
		for _, name := range placeholder.Names(text) {
			r.written[name] = true
		}
		return text
	}
	note("", r.Goal+r.URL)
	for _, step := range r.Steps {
		step.Op.MapText(note)
	}
}

// byValue is the params that were never written, and so are found by their values.
func (r *recorder) byValue() knownValues {
	return r.known.only(func(name string) bool { return !r.written[name] })
}

// choosing is the params that may stand in the page's text. A slight value that was typed
// is there by chance, unless the caller has said elsewhere that it picks something too.
func (r *recorder) choosing() knownValues {
	return r.known.only(func(name string) bool {
		_, typed := r.typedAt[name]
		return !typed || !slight(r.known.values[name]) || r.chosen[name] || r.searched == name || r.timesInGoal(name) > 1
	})
}

// forStep is the params that may be found in a step's target or address. A caller has written those that belong there.
func (r *recorder) forStep(step Performed) knownValues {
	if step.Decided {
		return r.choosing()
	}
	return r.choosing().only(func(name string) bool { return !r.written[name] })
}

// inEntries is the params that may be found inside what a step entered.
func (r *recorder) inEntries(step Performed) knownValues {
	return r.forStep(step).only(func(name string) bool {
		_, typed := r.typedAt[name]
		isComposed := step.Decided && len(r.sourcesInGoal(r.fill(step.Op.Text+step.Op.Value))) == 0
		return (!typed || !slight(r.known.values[name])) && (!r.written[name] || isComposed || step.Op.Values != nil || step.Op.Paths != nil)
	})
}

// replaceEntries replaces the values that were entered whole, and notes where each param first was.
func (r *recorder) replaceEntries() {
	for i := range r.Steps {
		step := &r.Steps[i]
		field := entry(&step.Op)
		if field == nil {
			continue
		}
		names := slices.Concat(r.byValue().whole(*field), r.byValue().whole(entered(*step)))
		*field = entered(*step)
		if len(names) > 0 {
			*field = placeholderOf(r.pick(slices.Compact(slices.Sorted(slices.Values(names))), i))
		}
		for _, name := range r.known.whole(*field) {
			if _, typed := r.typedAt[name]; !typed && step.Page != nil && *field == placeholderOf(name) {
				r.typedAt[name] = i
			}
		}
	}
}

// pick chooses among params of equal value the one that is named like the field.
func (r *recorder) pick(names []string, index int) string {
	field := r.Steps[index].Element
	if len(names) == 1 || field == nil {
		return names[0]
	}
	label := field.Name + " " + field.Context
	if field.Field != nil {
		label += " " + field.Field.Group
	}
	fit := func(name string) int {
		return english.SharedLetters(strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(name), label)
	}
	slices.SortStableFunc(names, func(a, b string) int { return fit(b) - fit(a) })
	if fit(names[0]) == fit(names[1]) {
		r.doubt(names, "%s have the same value, and either could belong in %s", strings.Join(names, " and "), r.placeOf(index))
	}
	return names[0]
}

func (r *recorder) doubt(params []string, format string, args ...any) {
	r.doubted = append(r.doubted, params...)
	r.doubts = append(r.doubts, fmt.Sprintf(format, args...))
}

// placeOf words a step for a message.
func (r *recorder) placeOf(index int) string {
	step := r.Steps[index]
	if step.Element == nil {
		return fmt.Sprintf("step %d (%s)", index+1, step.Op.Op)
	}
	return fmt.Sprintf("step %d (%s %q)", index+1, step.Op.Op, step.Element.Name)
}

// doubtReadings refuses a param that is found by its value where chance could have put it.
func (r *recorder) doubtReadings() {
	for _, name := range r.byValue().names {
		value := r.known.values[name]
		if places := r.doubtfulPlaces(value); places != nil && len(r.byValue().whole(value)) == 1 {
			r.doubt([]string{name}, "the value of %s stands in %s, and need not belong in each", name, strings.Join(places, " and in "))
		}
	}
}

// doubtfulPlaces lists where a value stands, if that has two readings: a slight
// value in more than one place, or any value both alone and inside a longer name.
func (r *recorder) doubtfulPlaces(value string) []string {
	only := newKnownValues(map[string]string{"value": value})
	var alone, inName, entries []string
	if only.inURL(r.URL) != r.URL {
		alone = append(alone, "the start URL")
	}
	for i, step := range r.Steps {
		text, op := entered(step), step.Op
		switch {
		case text == value && step.Element != nil && slices.Contains(entries, step.Element.Describe()):
		case text == value:
			alone = append(alone, r.placeOf(i))
			if step.Element != nil {
				entries = append(entries, step.Element.Describe())
			}
		case op.Name == value || op.Within == value || only.inURL(op.URL) != op.URL || op.Within == "" && picksSubject(step, value):
			alone = append(alone, r.placeOf(i))
		case !slight(value) && only.in(text) != text && english.RunsOn(text, value):
			inName = append(inName, r.placeOf(i))
		}
	}
	// Steps that only pick, such as two in one row, agree with each other, and so do those that a goal names twice.
	agree := entries == nil || len(entries) == 1 && len(r.sourcesAt(value)) > 1
	if slight(value) && len(alone) > 1 && !agree || len(entries) > 0 && len(inName) > 0 {
		return append(alone, inName...)
	}
	return nil
}

func picksSubject(step Performed, value string) bool {
	return step.Element != nil && step.Element.Record() != nil && step.Element.Record().Subject == value
}

// warnOfLiterals points out a text that will not vary although it holds the value of a written param.
func (r *recorder) warnOfLiterals(where string, texts ...string) {
	for _, name := range r.known.names {
		value := r.known.values[name]
		holdsValue := func(text string) bool {
			return text == value || !slight(value) && observe.ContainsWords(text, value) && !english.RunsOn(text, value)
		}
		if r.written[name] && slices.ContainsFunc(texts, holdsValue) {
			r.warn("%s holds %q as fixed text; write {{%s}} there if it should vary", where, value, name)
		}
	}
}

// followSearch refuses a macro that searches for a param and then picks a row by a constant.
func (r *recorder) followSearch(done Performed, step macros.Step) {
	el := done.Element
	if el == nil {
		return
	}
	if names := placeholder.Names(step.Op.Text); len(names) == 1 && r.known.values[names[0]] != "" && searches(el) {
		r.searched = names[0]
		return
	}
	records := (&around.Control{Element: el}).Records()
	if r.searched == "" || len(records) == 0 || step.Context == nil {
		return
	}
	value := observe.Fold(r.known.values[r.searched])
	wasFound := strings.Contains(observe.Fold(records[0].Subject+" "+strings.Join(records[0].Cells, " ")), value)
	if !wasFound && records[0].Collection.Kind != observe.Table {
		return
	}
	picks := joinLines(append([]string{step.Op.Name, step.Op.Within}, step.Context.Keys...))
	if len(placeholder.Names(picks)) == 0 {
		r.doubt([]string{r.searched}, "step %d picks the row %q by fixed text, after a search for {{%s}}",
			len(r.macro.Steps)+1, records[0].Subject, r.searched)
	}
	r.searched = ""
}

func searches(el *observe.Element) bool {
	if el.Field == nil || el.Record() != nil && el.Record().Collection.Kind == observe.Table {
		return false
	}
	return el.Role == "searchbox" || english.IsAboutSearch(el.Name+" "+el.Field.Hints+" "+el.Field.Placeholder)
}
