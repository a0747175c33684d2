package evals

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/modelserver"
	"jev/internal/placeholder"
	"jev/observe"
	"jev/providers"
)

// wish is what the reference ops want on one page.
type wish struct {
	// fields maps a ref to the op that sets it.
	fields map[string]act.Op
	// move is an option of the question "next", and op its op, with refs.
	move string
	op   act.Op
	page *observe.Snapshot
}

// referencePath is the task's ops with their params filled in, one input to an op.
func referencePath(task Task) []act.Op {
	var path []act.Op
	for _, op := range task.Ops {
		op = op.MapText(func(_, text string) string {
			return placeholder.Expand(text, func(name string) (string, bool) { value, ok := task.Params[name]; return value, ok })
		})
		switch {
		case op.Op == "fill_form":
			path = append(path, op.Fields...)
		case !slices.Contains([]string{"wait", "wait_for_load", "wait_for_ref", "screenshot"}, op.Op):
			path = append(path, op)
		}
	}
	return path
}

// remaining drops the ops that the run has done. The fields of a page may have been set in any order.
func remaining(path []act.Op, history []providers.Step) []act.Op {
	left := slices.Clone(path)
	for _, step := range history {
		same := func(op act.Op) bool {
			return op.Op == step.Op.Op && (op.Name == "" || observe.ContainsWords(observe.Fold(step.Op.Name), observe.Normalize(op.Name)))
		}
		i := slices.IndexFunc(left, same)
		if !step.OK || i < 0 {
			continue
		}
		if op := left[i]; op.Op == "scroll" && cmp.Or(op.Amount, 600) > step.Op.Amount && step.Changed {
			left[i].Amount = cmp.Or(op.Amount, 600) - step.Op.Amount
		} else if setsField(op) {
			left = slices.Delete(left, i, i+1)
		} else {
			left = left[i+1:]
		}
	}
	return left
}

func setsField(op act.Op) bool {
	return slices.Contains([]string{"type", "select", "toggle", "upload"}, op.Op)
}

func wishFor(path []act.Op, request providers.Request) wish {
	w := wish{fields: map[string]act.Op{}, page: request.Page, move: "finished"}
	for _, op := range remaining(path, request.History) {
		if w.add(op) {
			break
		}
	}
	if len(path) == 0 {
		w.move = "stuck"
	} else if len(w.fields) > 0 && slices.Contains([]string{"finished", "wait", "stuck"}, w.move) {
		w.move = "look"
	}
	return w
}

// add takes one op into the wish, and reports whether the page's batch ends with it.
func (w *wish) add(op act.Op) (last bool) {
	if op.Op == "wait_for_text" {
		if last = !strings.Contains(observe.Fold(w.page.PageText()), observe.Fold(op.Text)); last {
			w.move = "wait"
		}
		return last
	}
	el, wait := w.resolve(&op)
	if wait != "" {
		w.move = wait
		return true
	}
	if el != nil && el.Checkable && (op.Op == "click" || op.Op == "toggle" && op.State == nil) {
		op.Op, op.State = "toggle", new(!el.Checked)
	}
	switch {
	case op.Op == "toggle" && el.Checked == *op.State:
		return false
	case op.Op == "select" && el.Value == op.Value, op.Op == "type" && el.Value == op.Text && !op.Submit:
		return false
	case setsField(op) && (op.Op != "upload" || el.Role == "file"):
		w.fields[el.Ref] = op
		if op.Submit {
			w.move, w.op = "enter", op
		}
		return op.Submit
	}
	w.op, w.move = op, cmp.Or(map[string]string{"keys": "key", "nav": "navigate", "back": "navigate", "reload": "navigate", "tab": "navigate"}[op.Op], op.Op)
	if op.Button == "right" {
		w.move = "right_click"
	} else if el != nil && el.Editable && slices.Equal(op.Keys, []string{"Enter"}) {
		w.move = "enter"
	} else if el != nil && el.Editable && op.Op == "click" {
		w.move = "focus"
	}
	return true
}

// resolve gives the op's targets their refs, or returns the move of one who cannot reach them.
func (w *wish) resolve(op *act.Op) (el *observe.Element, move string) {
	if op.To != nil {
		to, err := op.To.Find(w.page)
		if err != nil {
			return nil, "wait"
		}
		op.To = &observe.Target{Ref: to.Element.Ref}
	}
	if op.Target == (observe.Target{}) {
		return nil, ""
	}
	match, err := op.Find(w.page)
	switch {
	case fault.Is(err, fault.Ambiguous):
		return nil, "stuck"
	case err != nil || match.Element.Disabled || match.Element.Covered:
		return nil, "wait"
	}
	op.Ref = match.Element.Ref
	return match.Element, ""
}

// answer picks what the wish names if it is on offer, and otherwise does least.
func (w wish) answer(question modelserver.Question, passage string) modelserver.Answer {
	const sure = 0.96
	kind := question.Kind()
	if question.Options == nil {
		if kind == "done" && w.move == "finished" || kind == "asks" && passage != "" || kind == "helps_"+w.op.Ref && w.move == "click" {
			return modelserver.Answer{P: sure}
		}
		return question.Idle()
	}
	wanted, hasWish := w.matcher(question, passage)
	if i := slices.IndexFunc(question.Options, wanted); i >= 0 {
		return modelserver.Answer{Choice: question.Options[i].Name, P: sure}
	}
	for _, further := range []string{"unlisted", "other"} {
		if hasWish && question.Offers(further) {
			return modelserver.Answer{Choice: further, P: sure}
		}
	}
	if !hasWish && question.Offers("unlisted") && !question.Offers("leave") {
		// The target of a move that it will not make.
		return modelserver.Answer{Choice: question.Options[0].Name, P: 1 / float64(len(question.Options))}
	}
	return question.Idle()
}

type optionTest func(modelserver.Option) bool

func named(name string) optionTest { return func(o modelserver.Option) bool { return o.Name == name } }

// quoting matches an option that starts with the text in quotes.
func quoting(text string) optionTest {
	return func(o modelserver.Option) bool {
		return o.Text == `"`+observe.Clip(text, 160)+`"` || strings.HasPrefix(o.Text, `"`+text+`", `)
	}
}

// showing matches the option of an element only if its text says which that is.
func showing(op act.Op, name string) optionTest {
	return func(o modelserver.Option) bool {
		return o.Name == name && strings.Contains(observe.Fold(o.Text), normalizedStart(op.Name))
	}
}

func normalizedStart(name string) string {
	return strings.TrimSuffix(observe.Clip(observe.Normalize(name), 40), "…")
}

func (w wish) matcher(question modelserver.Question, passage string) (wanted optionTest, hasWish bool) {
	kind := question.Kind()
	if ref, isField := strings.CutPrefix(kind, "field_"); isField {
		return w.fieldMatcher(ref, question)
	}
	switch {
	case kind == "next":
		return named(w.move), true
	case kind == "answer":
		return func(o modelserver.Option) bool {
			text, _, _ := strings.Cut(o.Text, `", after "`)
			return strings.Contains(observe.Fold(text), observe.Fold(passage))
		}, true
	case kind == "drop" && w.op.To != nil:
		return named(w.op.To.Ref), true
	case kind != w.move:
		return named(""), false
	}
	switch kind {
	case "dialog":
		return named(map[bool]string{true: "accept", false: "dismiss"}[w.op.Accept == nil || *w.op.Accept]), true
	case "key":
		return func(o modelserver.Option) bool { return strings.EqualFold(o.Text, strings.Join(w.op.Keys, " ")) }, true
	case "navigate":
		return func(o modelserver.Option) bool {
			return o.Name == w.op.Op || o.Name == w.op.Action+"_tab" || quoting(w.op.URL)(o)
		}, true
	case "upload":
		return func(o modelserver.Option) bool {
			return strings.HasPrefix(o.Name, w.op.Ref+"_") && strings.HasPrefix(o.Text, `"`+filepath.Base(w.op.Paths[0])+`"`)
		}, true
	case "scroll":
		far := "a little"
		if w.op.Amount >= 1500 {
			far = "a long way"
		}
		return func(o modelserver.Option) bool {
			return strings.HasSuffix(o.Text, cmp.Or(w.op.Dir, "down")+" "+far) && strings.Contains(o.Text, w.op.Name)
		}, true
	}
	return showing(w.op, w.op.Ref), true
}

func (w wish) fieldMatcher(ref string, question modelserver.Question) (wanted optionTest, hasWish bool) {
	if ref == "prompt" {
		return quoting(w.op.Text), w.op.Text != ""
	}
	// A group of radios is one question, under the ref of any of them.
	for radio, op := range w.fields {
		if op.Op == "toggle" && question.Offers(radio) {
			return showing(op, radio), true
		}
	}
	op, hasWish := w.fields[ref]
	el := w.page.ByRef(ref)
	switch {
	case !hasWish:
		return named(""), false
	case op.Op == "toggle":
		return named(map[bool]string{true: "on", false: "off"}[*op.State]), true
	case op.Op == "upload" && len(op.Paths) > 1:
		return named("all"), true
	case op.Op == "upload":
		return quoting(filepath.Base(op.Paths[0])), true
	case op.Op == "select":
		return quoting(optionLabel(el, op)), true
	case op.Text == "":
		return named("erase"), true
	case el.Role == "combobox" && !slices.ContainsFunc(question.Options, quoting(op.Text)):
		// A person types the first letters of a suggestion; the whole of it does as well.
		return func(o modelserver.Option) bool { return strings.HasPrefix(o.Text, `"`+op.Text) }, true
	}
	return quoting(op.Text), true
}

// optionLabel is the label of the option that an op names by its label or its value.
func optionLabel(el *observe.Element, op act.Op) string {
	wanted := cmp.Or(op.Value, strings.Join(op.Values, ", "))
	if el.Field != nil {
		for _, option := range el.Field.Options {
			if observe.Normalize(option.Label) == observe.Normalize(wanted) || option.Value == wanted {
				return option.Label
			}
		}
	}
	return wanted
}
