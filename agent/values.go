package agent

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/placeholder"
	"jev/observe"
)

// values are what fills {{NAME}} in one macro: its params, and what it has read from pages.
type values struct {
	params, read map[string]string
}

func (v *values) lookup(name string) (string, bool) {
	if value, ok := v.read[name]; ok {
		return value, true
	}
	value, ok := v.params[name]
	// A style may show a header in capitals.
	for kept, cell := range v.read {
		if !ok && strings.Contains(name, ".") && strings.EqualFold(kept, name) {
			return cell, true
		}
	}
	return value, ok
}

func (v *values) keep(name, value string) {
	if v.read == nil {
		v.read = map[string]string{}
	}
	v.read[name] = value
}

func (v *values) all() map[string]string {
	all := map[string]string{}
	maps.Copy(all, v.params)
	maps.Copy(all, v.read)
	return all
}

// fill puts the values into a string of an op or a check, escaped for its key.
func (v *values) fill(key, text string) string {
	// A value that opens an address is the address, or its origin.
	opening, _, _ := strings.Cut(text, "}}")
	return placeholder.Expand(text, func(name string) (string, bool) {
		value, ok := v.lookup(name)
		switch {
		case key == "regex":
			value = regexp.QuoteMeta(value)
		case key == "url" && strings.Trim(opening, "{ ") != name:
			value = placeholder.ForAddress(value)
		}
		return value, ok
	})
}

func (v *values) isRead(name string) bool {
	_, isFilled := (&values{read: v.read}).lookup(name)
	return isFilled
}

func (v *values) usesRead(text string) bool {
	return slices.ContainsFunc(placeholder.NamesAndCells(text), func(name string) bool {
		return v.isRead(name)
	})
}

// check refuses an op that lacks a value which the flow should have kept, or in which a page would choose more than text.
func (v *values) check(op act.Op, keeps []string, address string) (err error) {
	op.MapText(func(key, text string) string {
		for _, name := range placeholder.NamesAndCells(text) {
			record, _, _ := strings.Cut(name, ".")
			value, isFilled := v.lookup(name)
			isRead := v.isRead(name)
			switch {
			case !isFilled && (slices.Contains(keeps, name) || slices.Contains(keeps, record)):
				err = v.unfilled(name, record)
			case isRead && key != "values" && strings.Contains(value, observe.Hidden):
				err = fault.New(fault.BlockedByPolicy, "{{%s}} holds a secret", name).WithHint("give it with --secret")
			case isRead && strings.HasPrefix(key, "path") && (strings.ContainsAny(value, `/\`) || value == ".."):
				err = fault.New(fault.BlockedByPolicy, "{{%s}} was read from a page, and would choose a folder", name).
					WithHint("keep only the file's name, with a pattern")
			}
		}
		if key == "url" && v.usesRead(text) && v.choosesOrigin(text, address) {
			err = fault.New(fault.BlockedByPolicy, "a value that was read from a page would choose the site in %q", text).
				WithHint("write the address's origin out, and put the value in its path or query")
		}
		return text
	})
	return err
}

func (v *values) unfilled(name, record string) error {
	var cells []string
	for _, known := range slices.Sorted(maps.Keys(v.read)) {
		if column, isCell := strings.CutPrefix(known, record+"."); isCell {
			cells = append(cells, column)
		}
	}
	if cells != nil {
		return fault.New(fault.NotFound, "nothing fills {{%s}}; the record's columns are: %s", name, strings.Join(cells, ", ")).
			WithHint("give a column's whole header")
	}
	return fault.New(fault.NotFound, "nothing fills {{%s}}: the step that keeps it has not run", name).
		WithHint("use it in the branch or the loop that keeps it")
}

// choosesOrigin is false of an address that stays on the current page's origin, or on one that is written out.
func (v *values) choosesOrigin(template, address string) bool {
	originOf := func(filled string) string {
		if strings.IndexAny(filled, "/?#") == 0 && !strings.HasPrefix(filled, "//") && !strings.HasPrefix(filled, `/\`) {
			return origin.Of(address)
		}
		return origin.Of(origin.Complete(filled))
	}
	other := values{params: v.params}
	for name := range v.read {
		other.keep(name, "x")
	}
	chosen := originOf(v.fill("url", template))
	return chosen == "" || chosen != origin.Of(address) && chosen != originOf(other.fill("url", template)) ||
		chosen != origin.Of(address) && strings.HasPrefix(template, "{{") && v.usesRead(strings.SplitAfter(template, "}}")[0])
}

// forCallee returns the values of a macro that is called. It has the run's params, unless the call gives others.
func (v *values) forCallee(given, runParams map[string]string) *values {
	callee := &values{params: map[string]string{}}
	maps.Copy(callee.params, runParams)
	for name, text := range given {
		switch filled := v.fill("params", text); {
		case v.usesRead(text):
			callee.keep(name, filled)
		case filled != text || placeholder.Names(text) == nil:
			callee.params[name] = filled
		}
	}
	return callee
}

func (v *values) takeOver(callee *values, names []string) {
	for _, name := range names {
		if value, kept := callee.read[name]; kept {
			v.keep(name, value)
		}
	}
}
