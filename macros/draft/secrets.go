package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/placeholder"
	"jev/observe"
)

// hideSecrets makes a secret of whatever was typed into a secret field, even if it came as a param.
func (r *recorder) hideSecrets() {
	for i := range r.Steps {
		if r.Steps[i].IntoSecret {
			r.hideTyped(&r.Steps[i])
		}
	}
}

func (r *recorder) hideTyped(step *Performed) {
	if step.Op.Text == "" {
		return
	}
	used := placeholder.Names(step.Op.Text)
	if anyPlaceholder.ReplaceAllString(step.Op.Text, "") == "" && len(used) > 0 && !slices.ContainsFunc(used, func(name string) bool { return !r.taken(name) }) {
		for _, name := range used {
			r.hide(name)
		}
		return
	}
	if step.Op.Op == "header" && slices.ContainsFunc(used, func(name string) bool { return slices.Contains(r.Secrets, name) }) {
		return
	}
	names := slices.Concat(newKnownValues(r.hidden).whole(step.Op.Text), newKnownValues(r.Params).whole(step.Op.Text))
	if len(names) == 0 {
		names = []string{nameAfter(cmp.Or(step.Element, &observe.Element{Name: step.Op.Header}).Name, "secret", r.taken)}
		r.hidden[names[0]] = step.Op.Text
	}
	r.hide(names[0])
	step.Op.Text = placeholderOf(names[0])
}

// hide turns a param into a secret.
func (r *recorder) hide(name string) {
	if value, isParam := r.Params[name]; isParam {
		r.hidden[name] = value
		delete(r.Params, name)
	}
}

// scrub removes secrets from any text. One that was typed out goes by its
// name, even inside a word, unless it is short enough to be there by chance.
func (r *recorder) scrub(text string) string {
	secrets := newKnownValues(r.hidden)
	if names := secrets.whole(text); len(names) > 0 {
		return placeholderOf(names[0])
	}
	secrets = secrets.only(func(name string) bool { return len(r.hidden[name]) > 5 })
	text = secrets.inURL(secrets.in(text))
	for _, name := range secrets.names {
		text = outsidePlaceholders(text, func(part string) string { return strings.ReplaceAll(part, r.hidden[name], placeholderOf(name)) })
	}
	if r.Scrub == nil {
		return text
	}
	return outsidePlaceholders(text, r.Scrub)
}

// warnOfHidden points out what needs a secret where a replay cannot put one.
func (r *recorder) warnOfHidden() {
	warn := func(where string, op act.Op) {
		isHidden := func(name string) bool { return r.hidden[name] != "" }
		if strings.Contains(op.Text+op.Value+op.URL, observe.Hidden) || slices.ContainsFunc(placeholder.Names(origin.FindString(op.URL)+op.Value), isHidden) {
			r.warn("%s held a secret's value, which is not saved; mend it by export and import", where)
		}
	}
	warn("the start URL", act.Op{URL: r.macro.URL})
	for i, step := range r.macro.Steps {
		warn(fmt.Sprint("step ", i+1), step.Op)
	}
}
