package systemone

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
)

// Some answers are too many to list: any number, or any set of options. They are put together from small questions.

// maxSetOptions is how many options of one list are asked about one by one.
const maxSetOptions = 60

// places are the digits of a number, from the highest down. The last two are decimals.
var places = []string{
	"millions", "hundred thousands", "ten thousands", "thousands", "hundreds", "tens", "units", "tenths", "hundredths",
}

func takesNumber(el *observe.Element) bool {
	return el.Role == "slider" || el.Role == "spinbutton" || typeOf(el) == "number"
}

// spellNumber asks for each digit of a number that is written nowhere, and makes it the field's answer if all are sure.
func (r *round) spellNumber(ctx context.Context, f field) error {
	number := "the number that `goal` needs in " + describe.Label(f.el)
	known := &question{id: "known_" + f.el.Ref, text: "Do `goal` and `page` determine " + number + "?"}
	negative := &question{id: "negative_" + f.el.Ref, text: "Is it below zero: " + number + "?"}
	digits := make([]*question, len(places))
	for i, place := range places {
		digits[i] = &question{id: fmt.Sprintf("digit_%s_%d", f.el.Ref, i), text: "What is the " + place + " digit of " + number + "?"}
		for digit := range 10 {
			digits[i].fixed = append(digits[i].fixed, option{name: strconv.Itoa(digit), text: strconv.Itoa(digit)})
		}
	}
	if err := r.ask(ctx, append(digits, known, negative)...); err != nil {
		return err
	}
	if known.yes < surelyYes || negative.inDoubt() || slices.ContainsFunc(digits, func(q *question) bool { return !q.sure() }) {
		return nil
	}
	var spelt strings.Builder
	if negative.yes >= surelyYes {
		spelt.WriteByte('-')
	}
	for _, digit := range digits {
		spelt.WriteString(digit.top().name)
	}
	hundredths, _ := strconv.Atoi(spelt.String()) // It is all digits.
	if op := entering(f.el, strconv.FormatFloat(float64(hundredths)/100, 'f', -1, 64)); !r.withdrawn(op) {
		f.picks = []pick{{option{name: "spelt", op: op}, 1}}
	}
	return nil
}

// pickSeveral asks about each option of the lists that need several, so that one op sets them all.
func (r *round) pickSeveral(ctx context.Context, fields []field) error {
	for _, f := range fields {
		if f.top().name != optionSeveral.name || !f.sure() {
			continue
		}
		options := f.el.Field.Options
		labels := make([]string, len(options))
		for i, option := range options {
			labels[i] = option.Label
		}
		asked := rank.Best(rank.Relevance(r.request.Goal, labels))[:min(len(labels), maxSetOptions)]
		questions := make([]*question, len(asked))
		for n, i := range asked {
			questions[n] = &question{
				id:   fmt.Sprintf("option_%s_%d", f.el.Ref, i),
				text: "For `goal`, should " + describe.Quote(labels[i]) + " end up selected in " + describe.Label(f.el) + "?",
			}
		}
		if err := r.ask(ctx, questions...); err != nil {
			return err
		}
		op := on(f.el, act.Op{Op: "select"})
		if f.list != nil {
			op.Target = f.list.Target
		}
		for i, option := range options {
			if n := slices.Index(asked, i); n < 0 && option.Selected || n >= 0 && questions[n].yes >= surelyYes {
				op.Values = append(op.Values, option.Label)
			}
		}
		changes := func(option observe.Option) bool { return option.Selected != slices.Contains(op.Values, option.Label) }
		switch {
		case slices.ContainsFunc(questions, (*question).inDoubt):
		case !slices.ContainsFunc(options, changes):
			f.picks = []pick{{optionLeave, 1}}
		case op.Values != nil && !r.withdrawn(op):
			f.picks = []pick{{option{name: optionSeveral.name, op: op}, 1}}
		}
	}
	return nil
}
