package systemone

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/text/stem"
	"jev/observe"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
	"jev/providers/internal/values"
)

// maxFields is how many fields of one page get a question.
const maxFields = 110

// maxGuessedFields is how many of the likeliest fields are offered runs of words that their label does not lead to.
const maxGuessedFields = 3

// maxFieldValues is how many other fields' values one field is offered.
const maxFieldValues = 20

var (
	optionLeave   = option{name: "leave", text: "Leave it"}
	optionOther   = option{name: "other", text: "Some other text"}
	optionSeveral = option{name: "several", text: "Several others"}
)

// field is a control that holds a value, or a group of radios, with its question.
type field struct {
	*question
	el    *observe.Element
	place int
	// list is set for the options of a drawn list; el then stands for them all, under the ref of the first.
	list *describe.DrawnList
}

func usable(el *observe.Element) bool { return !el.Disabled && !el.Covered && !el.Incidental }

func typeOf(el *observe.Element) string {
	if el.Field == nil {
		return ""
	}
	return el.Field.Type
}

func takesText(el *observe.Element) bool {
	return el.Editable || el.Role == "slider" || el.Role == "spinbutton" || typeOf(el) == "color"
}

func isRadio(el *observe.Element) bool { return observe.RoleIs(el.Role, observe.Excludes) }

// fields asks about the likeliest fields, and returns them in the page's order.
func (r *round) fields() []field {
	var fields []field
	r.textFields = 0
	groups := map[string]bool{}
	for _, i := range r.ranked {
		el := &r.page.Elements[i]
		// A file input is often hidden under the button that stands for it.
		if !usable(el) && (el.Role != "file" || el.Disabled) || isRadio(el) && groups[radioGroup(el)] {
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
	for _, list := range describe.DrawnLists(r.page) {
		if len(list.Options) > 1 {
			fields = append(fields, r.drawnListField(list))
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
	f := r.newField(el, "For `goal`, what should this hold: "+describe.Target(el), typings(el, r.likelyValues(el), "v"))
	if erase := on(el, act.Op{Op: "type"}); el.Value != "" && el.Editable && !r.withdrawn(erase) {
		f.fixed = append(f.fixed, option{name: "erase", text: "Erase it", op: erase})
	}
	f.fixed = append(f.fixed, optionOther)
	return f
}

// likelyValues are those of the goal that a field is offered at first, and what read-only fields show.
// Guessed runs of words would be repeated in every question, so most fields get only
// those that their label leads to; optionOther reaches the rest.
func (r *round) likelyValues(el *observe.Element) []values.Value {
	r.textFields++
	label := stem.All(observe.Fold(el.Name))
	likely := slices.DeleteFunc(slices.Clone(r.values), func(v values.Value) bool {
		led := slices.ContainsFunc(stem.All(observe.Fold(v.Lead)), func(word string) bool { return slices.Contains(label, word) })
		return v.Kind == values.Span && !led && (v.Loose && r.textFields > 1 || r.textFields > maxGuessedFields)
	})
	return append(likely, r.fieldValues(el, true)...)
}

// fieldValues lists what the other text fields hold.
func (r *round) fieldValues(el *observe.Element, readOnly bool) []values.Value {
	var found []values.Value
	for _, i := range r.ranked {
		other := &r.page.Elements[i]
		// Text of a page must never name a secret, which would be filled in when it is typed.
		plain := !isSecret(other) && !strings.Contains(other.Value, "{{") && !strings.Contains(other.Value, observe.Hidden)
		if other.Ref != el.Ref && other.Role == "textbox" && other.Value != "" && plain && (!readOnly || !other.Editable) {
			found = append(found, values.Value{Kind: values.Shown, Text: other.Value, Name: other.Name})
		}
	}
	return found[:min(len(found), maxFieldValues)]
}

// entering is the op that gives a field a text: a list that takes no typing has it chosen.
func entering(el *observe.Element, text string) act.Op {
	if el.Role == "combobox" && !el.Editable {
		return on(el, act.Op{Op: "select", Value: text})
	}
	return on(el, act.Op{Op: "type", Text: text})
}

// typings offers each value that the field can take, once, in the form that it takes.
func typings(el *observe.Element, found []values.Value, prefix string) []option {
	var options []option
	seen := map[string]bool{}
	for _, value := range found {
		text, ok := value.For(el)
		if !ok || seen[text] || value.Kind == values.Secret && !takesText(el) {
			continue
		}
		seen[text] = true
		label := describe.Quote(text)
		switch {
		case value.Kind == values.Secret:
			label += ", the user's secret " + value.Name
		case value.Kind == values.Shown:
			label += ", as in the field " + describe.Quote(value.Name)
		case value.Name != "":
			label += ", given as " + value.Name
		case text != value.Text:
			label += ", from " + describe.Quote(value.Text)
		}
		options = append(options, option{name: fmt.Sprint(prefix, len(options)+1), text: label, op: entering(el, text)})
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
	for _, i := range rank.Best(rank.Relevance(r.request.Goal+" "+strings.Join(meant, " "), labels)) {
		op := act.Op{Op: "select", Value: labels[i]}
		if el.Field.Multiple {
			op = act.Op{Op: "select", Values: append(slices.Clone(chosen), labels[i])}
		}
		options = append(options, option{name: fmt.Sprint("o", i+1), text: describe.Quote(labels[i]), op: on(el, op), place: i})
	}
	f := r.newField(el, "For `goal`, which option should this hold: "+describe.Target(el), options)
	if el.Field.Multiple {
		f.text = "For `goal`, which option should be selected that is not yet: " + describe.Target(el)
		f.fixed = append(f.fixed, optionSeveral)
	}
	return f
}

// closedListField is for a list that a script draws only once it is opened, so the goal must name the option.
func (r *round) closedListField(el *observe.Element) field {
	options := typings(el, r.likelyValues(el), "v")
	f := r.newField(el, "For `goal`, which option should this hold: "+describe.Target(el), options)
	f.fixed = append(f.fixed, optionOther)
	return f
}

// drawnListField asks only whether several options are needed, since one takes a click.
func (r *round) drawnListField(list describe.DrawnList) field {
	el := &observe.Element{Ref: list.Options[0].Ref, Role: "listbox", Name: list.Target.Name, Form: list.Options[0].Form, Field: &observe.Field{}}
	for _, option := range list.Options {
		el.Field.Options = append(el.Field.Options, observe.Option{Label: option.Name, Selected: option.Current || option.Checked})
	}
	text := "Does `goal` need several options selected together, other than now, in the list that starts with " + describe.Target(list.Options[0])
	f := r.newField(el, text, nil)
	f.fixed, f.list = append(f.fixed, optionSeveral), &list
	f.place = slices.IndexFunc(r.page.Elements, func(other observe.Element) bool { return other.Ref == el.Ref })
	return f
}

func (r *round) checkField(el *observe.Element) field {
	return r.newField(el, "For `goal`, how should this be: "+describe.Target(el), []option{
		{name: "on", text: "Checked", op: on(el, act.Op{Op: "toggle", State: new(true)})},
		{name: "off", text: "Not checked", op: on(el, act.Op{Op: "toggle", State: new(false)})},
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
			options = append(options, option{name: el.Ref, text: describe.Element(el), op: on(el, act.Op{Op: "toggle", State: new(true)}), place: i})
		}
	}
	return r.newField(first, "Which of these radio buttons does `goal` need?", options)
}

func (r *round) fileField(el *observe.Element) field {
	var options []option
	for i, path := range r.request.Files {
		options = append(options, option{
			name: fmt.Sprint("f", i+1), text: describe.Quote(filepath.Base(path)), op: on(el, act.Op{Op: "upload", Paths: []string{path}}),
		})
	}
	if len(options) > 1 && el.Field != nil && el.Field.Multiple {
		options = append(options, option{name: "all", text: "All of these files", op: on(el, act.Op{Op: "upload", Paths: r.request.Files})})
	}
	return r.newField(el, "Upload field: "+describe.Element(el)+". Which file does `goal` need there?", options)
}
