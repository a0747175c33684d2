package systemone

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/scene"
	"jev/providers/internal/values"
)

// maxFields is how many fields of one page get a question.
const maxFields = 110

var (
	optionLeave = option{name: "leave", text: "Leave it as it is"}
	optionOther = option{name: "other", text: "Some other text: one shown on a page, or one that has to be composed"}
)

// field is a control that holds a value, or a group of radios, with its question.
type field struct {
	*question
	el    *observe.Element
	place int
}

func usable(el *observe.Element) bool { return !el.Disabled && !el.Covered && !el.Incidental }

func typeOf(el *observe.Element) string {
	if el.Field == nil {
		return ""
	}
	return el.Field.Type
}

func takesText(el *observe.Element) bool {
	return el.Editable || el.Role == "slider" || typeOf(el) == "color"
}

func isRadio(el *observe.Element) bool { return el.Role == "radio" || el.Role == "menuitemradio" }

// fields asks about the likeliest fields, and returns them in the page's order.
func (r *round) fields() []field {
	var fields []field
	groups := map[string]bool{}
	for _, i := range r.ranked {
		el := &r.page.Elements[i]
		if !usable(el) || isRadio(el) && groups[radioGroup(el)] {
			continue
		}
		if isRadio(el) {
			groups[radioGroup(el)] = true
		}
		if f := r.fieldOf(el); f.question != nil && len(f.fixed)+len(f.ranked) > 1 {
			f.place = i
			fields = append(fields, f)
		}
		if len(fields) == maxFields>>r.memo.shrinks {
			break
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.place, b.place) })
	return fields
}

func (r *round) fieldOf(el *observe.Element) field {
	switch {
	case isRadio(el):
		return r.radioField(el)
	case el.Checkable:
		return r.checkField(el)
	case el.Role == "file":
		return r.fileField(el)
	case typeOf(el) == "select":
		return r.selectField(el)
	case takesText(el):
		return r.textField(el)
	case el.Role == "combobox" && !el.Expanded:
		return r.closedListField(el)
	}
	return field{}
}

func (r *round) newField(el *observe.Element, text string, options []option) field {
	return field{el: el, question: &question{id: "field_" + el.Ref, text: text, fixed: []option{optionLeave}, ranked: r.offer(options)}}
}

func on(el *observe.Element, op act.Op) act.Op {
	op.Ref = el.Ref
	return op
}

func (r *round) textField(el *observe.Element) field {
	f := r.newField(el, "Field: "+scene.Describe(el)+". What should it hold for `goal`?", typings(el, r.values, "v"))
	if erase := on(el, act.Op{Op: "type"}); el.Value != "" && el.Editable && !r.withdrawn(erase) {
		f.fixed = append(f.fixed, option{name: "erase", text: "Nothing: erase what it holds", op: erase})
	}
	f.fixed = append(f.fixed, optionOther)
	return f
}

// typings offers each value that the field can take, once, in the form that it takes.
func typings(el *observe.Element, found []values.Value, prefix string) []option {
	var options []option
	seen := map[string]bool{}
	for _, value := range found {
		text, ok := value.For(el)
		if !ok || seen[text] {
			continue
		}
		seen[text] = true
		label := scene.Quote(text)
		switch {
		case value.Kind == values.Secret:
			label += ", the user's secret " + value.Name
		case value.Name != "":
			label += ", given as " + value.Name
		case text != value.Text:
			label += ", from " + scene.Quote(value.Text)
		}
		options = append(options, option{name: fmt.Sprint(prefix, len(options)+1), text: label, op: on(el, act.Op{Op: "type", Text: text})})
	}
	return options
}

func (r *round) selectField(el *observe.Element) field {
	var labels, chosen, meant []string
	for _, choice := range el.Field.Options {
		if choice.Selected {
			chosen = append(chosen, choice.Label)
		}
		if !choice.Disabled && choice.Label != "" && (!choice.Selected || !el.Field.Multiple) {
			labels = append(labels, choice.Label)
		}
	}
	if len(labels) > leastOptions {
		for _, value := range r.values {
			if label, ok := value.For(el); ok {
				meant = append(meant, label)
			}
		}
	}
	var options []option
	for _, i := range scene.Best(scene.Relevance(r.request.Goal+" "+strings.Join(meant, " "), labels)) {
		op := act.Op{Op: "select", Value: labels[i]}
		if el.Field.Multiple {
			op = act.Op{Op: "select", Values: append(slices.Clone(chosen), labels[i])}
		}
		options = append(options, option{name: fmt.Sprint("o", i+1), text: scene.Quote(labels[i]), op: on(el, op), place: i})
	}
	text := "List: " + scene.Describe(el) + ". Which option does `goal` need?"
	if el.Field.Multiple {
		text = "List: " + scene.Describe(el) + ". Which option does `goal` need selected that is not yet?"
	}
	return r.newField(el, text, options)
}

// closedListField is for a list that a script draws only once it is opened, so the goal must name the option.
func (r *round) closedListField(el *observe.Element) field {
	options := typings(el, slices.DeleteFunc(slices.Clone(r.values), func(v values.Value) bool { return v.Kind == values.Secret }), "v")
	for i := range options {
		options[i].op = on(el, act.Op{Op: "select", Value: options[i].op.Text})
	}
	return r.newField(el, "List: "+scene.Describe(el)+". Which option does `goal` need?", options)
}

func (r *round) checkField(el *observe.Element) field {
	return r.newField(el, "Control: "+scene.Describe(el)+". How does `goal` need it?", []option{
		{name: "on", text: "Checked, on", op: on(el, act.Op{Op: "toggle", State: new(true)})},
		{name: "off", text: "Not checked, off", op: on(el, act.Op{Op: "toggle", State: new(false)})},
	})
}

// radioGroup is equal for radios that exclude one another. Hints begins with the name attribute.
func radioGroup(el *observe.Element) string {
	if el.Field == nil {
		return fmt.Sprint(el.Form, el.Context)
	}
	name, _, _ := strings.Cut(el.Field.Hints, " ")
	return fmt.Sprint(el.Form, el.Field.Group, "\x00", cmp.Or(name, el.Context))
}

func (r *round) radioField(first *observe.Element) field {
	var options []option
	group := radioGroup(first)
	for _, i := range r.ranked {
		if el := &r.page.Elements[i]; isRadio(el) && usable(el) && radioGroup(el) == group {
			options = append(options, option{name: el.Ref, text: scene.Describe(el), op: on(el, act.Op{Op: "toggle", State: new(true)}), place: i})
		}
	}
	return r.newField(first, "Which of these radio buttons does `goal` need?", options)
}

func (r *round) fileField(el *observe.Element) field {
	var options []option
	for i, path := range r.request.Files {
		options = append(options, option{
			name: fmt.Sprint("f", i+1), text: scene.Quote(filepath.Base(path)), op: on(el, act.Op{Op: "upload", Paths: []string{path}}),
		})
	}
	if len(options) > 1 && el.Field != nil && el.Field.Multiple {
		options = append(options, option{name: "all", text: "All of these files", op: on(el, act.Op{Op: "upload", Paths: r.request.Files})})
	}
	return r.newField(el, "Upload field: "+scene.Describe(el)+". Which file does `goal` need there?", options)
}
