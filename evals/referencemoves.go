package evals

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/modelserver"
	"jev/internal/placeholder"
	"jev/observe"
	"jev/providers"
)

// sure is the probability of the chooser's answers.
const sure = 0.96

// wantedMoves are what the reference ops want on one page.
type wantedMoves struct {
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
			if op.Op == "select" && step.Op.Role == "option" {
				return step.Op.Name == op.Value
			}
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

func wantedOn(path []act.Op, request providers.Request) wantedMoves {
	w := wantedMoves{fields: map[string]act.Op{}, page: request.Page, move: "finished"}
	for _, op := range remaining(path, request.History) {
		if w.move == "click" && !setsField(op) || w.add(op) {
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

// add takes one op in, and reports whether the page's batch ends with it.
func (w *wantedMoves) add(op act.Op) (last bool) {
	if op.Op == "wait_for_text" {
		if last = !strings.Contains(observe.Fold(w.page.PageText()), observe.Fold(op.Text)); last {
			w.move = "wait"
		}
		return last
	}
	if op.Values != nil && w.addSeveral(op) {
		return true
	}
	el, wait := w.resolve(&op)
	if wait != "" {
		w.move = wait
		return true
	}
	if el != nil && el.Checkable && (op.Op == "click" || op.Op == "toggle" && op.State == nil) {
		op.Op, op.State = "toggle", new(!el.Checked)
	}
	if op.Op == "select" && el.Editable {
		return w.addSuggestion(op, el)
	}
	switch {
	case op.Op == "toggle" && el.Checked == *op.State, op.Op == "scroll" && op.Dir == "down" && el != nil && el.ScrollsUp && !el.ScrollsDown:
		return false
	case op.Op == "select" && op.Values == nil && el.Value == op.Value, op.Op == "type" && el.Value == op.Text && !op.Submit:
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
	} else if op.By != nil && op.To == nil {
		w.move = "shift"
	} else if el != nil && el.Editable && slices.Equal(op.Keys, []string{"Enter"}) {
		w.move = "enter"
	} else if el != nil && el.Editable && op.Op == "click" {
		w.move = "focus"
	}
	return true
}

// addSeveral takes a select op on a drawn list as a model must: it opens the list, and then answers for each option.
func (w *wantedMoves) addSeveral(op act.Op) bool {
	options := w.page.Within("", func(el *observe.Element) bool { return el.Role == "option" })
	if slices.ContainsFunc(options, func(option *observe.Element) bool { return option.Name == op.Values[0] }) {
		w.fields[options[0].Ref] = op
		return true
	}
	match, err := op.Find(w.page)
	if err != nil || match.Element.Role != "combobox" || match.Element.Editable || match.Element.Field != nil && match.Element.Field.Options != nil {
		return false
	}
	w.move, w.op = "click", act.Op{Op: "click", Target: observe.Target{Ref: match.Element.Ref, Name: op.Name}}
	return true
}

// addSuggestion takes a select op on a field with suggestions as a model must: it types, and then clicks.
func (w *wantedMoves) addSuggestion(op act.Op, el *observe.Element) (last bool) {
	if w.move == "click" || el.Value != op.Value {
		w.fields[el.Ref] = act.Op{Op: "type", Text: op.Value}
		return true
	}
	if option, err := (observe.Target{Role: "option", Name: op.Value}).Find(w.page); err == nil {
		w.move, w.op = "click", act.Op{Op: "click", Target: observe.Target{Ref: option.Element.Ref, Name: op.Value}}
	}
	return false
}

// resolve gives the op's targets their refs, or returns the move of one who cannot reach them.
func (w *wantedMoves) resolve(op *act.Op) (el *observe.Element, move string) {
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

// answer picks what is wanted if it is on offer, and otherwise does least.
func (w wantedMoves) answer(question modelserver.Question, passage string) modelserver.Answer {
	kind := question.Kind()
	if question.Options == nil {
		if kind == "done" && w.move == "finished" || kind == "asks" && passage != "" || kind == "helps_"+w.op.Ref && w.move == "click" {
			return modelserver.Answer{P: sure}
		}
		return w.partAnswer(question)
	}
	if strings.HasPrefix(kind, "digit_") {
		return w.partAnswer(question)
	}
	wanted, wants := w.matcher(question, passage)
	if i := slices.IndexFunc(question.Options, wanted); i >= 0 {
		return modelserver.Answer{Choice: question.Options[i].Name, P: sure}
	}
	for _, further := range []string{"unlisted", "other"} {
		if wants && question.Offers(further) {
			return modelserver.Answer{Choice: further, P: sure}
		}
	}
	if !wants && question.Offers("none") {
		return modelserver.Answer{Choice: "none", P: sure}
	}
	return question.Idle()
}

// partAnswer answers a question about one option of a list or one digit of a number, whose ID is KIND_REF_INDEX.
func (w wantedMoves) partAnswer(question modelserver.Question) modelserver.Answer {
	id := append(strings.Split(question.Kind(), "_"), "", "")
	op, wants := w.fields[id[1]]
	index, _ := strconv.Atoi(id[2])
	number, err := strconv.ParseFloat(op.Text, 64)
	switch kind := id[0]; {
	case !wants:
	case kind == "digit":
		return modelserver.Answer{Choice: fmt.Sprintf("%09.0f", 100*math.Abs(number))[index : index+1], P: sure}
	case kind == "known" && err == nil, kind == "negative" && number < 0,
		kind == "option" && slices.ContainsFunc(op.Values, func(label string) bool { return strings.Contains(question.Instructions, `"`+label+`" end up`) }):
		return modelserver.Answer{P: sure}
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

func (w wantedMoves) matcher(question modelserver.Question, passage string) (wanted optionTest, wants bool) {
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
			text, _, _ = strings.Cut(text, `", the "`)
			return strings.Contains(observe.Fold(text), observe.Fold(passage))
		}, true
	case kind == "drop" && w.op.To != nil:
		return named(w.op.To.Ref), true
	case kind == "distance" && w.move == "shift":
		return func(o modelserver.Option) bool {
			across, down := w.op.By[0], w.op.By[1]
			ways := map[string]float64{"right": across, "left": -across, "down": down, "up": -down}
			length, way, _ := strings.Cut(o.Text, " pixels ")
			return across*down == 0 && length == fmt.Sprint(ways[way])
		}, true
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

func (w wantedMoves) fieldMatcher(ref string, question modelserver.Question) (wanted optionTest, wants bool) {
	if ref == "prompt" {
		return quoting(w.op.Text), w.op.Text != ""
	}
	// A group of radios is one question, under the ref of any of them.
	for radio, op := range w.fields {
		if op.Op == "toggle" && question.Offers(radio) {
			return showing(op, radio), true
		}
	}
	op, wants := w.fields[ref]
	el := w.page.ByRef(ref)
	switch {
	case !wants:
		return named(""), false
	case op.Op == "toggle":
		return named(map[bool]string{true: "on", false: "off"}[*op.State]), true
	case op.Op == "upload" && len(op.Paths) > 1:
		return named("all"), true
	case op.Op == "upload":
		return quoting(filepath.Base(op.Paths[0])), true
	case len(op.Values) > 1:
		return named("several"), true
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
