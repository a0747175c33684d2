package assert

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"jev/internal/fault"
	"jev/internal/spec"
	"jev/observe"
)

// definition is all there is to know about a type of check.
type definition struct {
	spec.Def
	// judge is nil for the checks that run code or take a picture, and read no snapshot.
	judge func(Check, *observe.Snapshot) (verdict, string)
}

// Baseline and Tolerance are fields of the screenshot check, and of the op that it performs.
var (
	Baseline  = spec.Field{Name: "baseline", Type: spec.NonEmpty, Doc: "A PNG in `--out-dir` that the picture must match."}
	Tolerance = spec.Field{
		Name: "tolerance", Type: spec.Type{Label: "number", Schema: spec.Schema{"type": "number", "minimum": 0, "maximum": 99}},
		Doc: "The percentage of pixels that may differ. Default: 0.",
	}
)

// Table defines the checks.
var Table = func() *spec.Table {
	var defs []spec.Def
	for _, d := range definitions() {
		d.Fields = append(slices.Clip(d.Fields), spec.Field{Name: "not", Type: spec.Bool, Doc: "Turn the check round."})
		defs = append(defs, d.Def)
	}
	return spec.NewTable("check", "type", defs)
}()

func definitions() []definition {
	text := []spec.Field{
		{Name: "text", Type: spec.NonEmpty, Doc: "Text, in any letter case."},
		{Name: "regex", Type: spec.Bool, Doc: "Take the text as a regular expression (RE2)."},
	}
	partOfName := spec.Field{Name: "text", Type: spec.NonEmpty, Doc: "Stands for `name`."}
	anyTarget, oneTarget := []string{"ref", "role", "name", "text"}, []string{"ref", "name", "role"}
	return []definition{
		{judge: textContains, Def: spec.Def{
			Name: "text_contains", Doc: "The visible text of the whole page, frames included, holds this, or a message did that the last input brought.",
			Fields: text, Needs: [][]string{{"text"}}, Example: `{"type": "text_contains", "text": "Order saved"}`,
		}},
		{judge: textAbsent, Def: spec.Def{
			Name: "text_absent", Doc: "The visible text of the whole page does not hold this, and no error did that the last input brought.",
			Fields: text, Needs: [][]string{{"text"}}, Example: `{"type": "text_absent", "text": "error"}`,
		}},
		{judge: urlMatches, Def: spec.Def{
			Name: "url_matches", Doc: "The whole address matches a glob.",
			Fields: []spec.Field{{Name: "pattern", Aliases: []string{"url"}, Type: spec.NonEmpty, Doc: "`*` is any text, `?` one character."}},
			Needs:  [][]string{{"pattern"}}, Example: `{"type": "url_matches", "pattern": "*/orders/*"}`,
		}},
		{judge: urlContains, Def: spec.Def{
			Name: "url_contains", Doc: "The address holds this text.",
			Fields: text[:1], Needs: [][]string{{"text"}}, Example: `{"type": "url_contains", "text": "/thanks"}`,
		}},
		{judge: titleMatches, Def: spec.Def{
			Name: "title_matches", Doc: "The title matches a glob, or holds the text.",
			Fields: []spec.Field{{Name: "pattern", Aliases: []string{"text"}, Type: spec.NonEmpty, Doc: "A glob, or a part of the title."}},
			Needs:  [][]string{{"pattern"}}, Example: `{"type": "title_matches", "pattern": "Invoice *"}`,
		}},
		{judge: elementExists, Def: spec.Def{
			Name: "element_exists", Doc: "A visible element matches. Here a name may be a part of the element's, and a role may be any ARIA role.",
			Fields: observe.TargetFields(partOfName), Needs: [][]string{anyTarget}, Example: `{"type": "element_exists", "role": "link", "name": "Sign out"}`,
		}},
		{judge: elementGone, Def: spec.Def{
			Name: "element_gone", Doc: "No visible element matches, in the sense of `element_exists`.",
			Fields: observe.TargetFields(partOfName), Needs: [][]string{anyTarget}, Example: `{"type": "element_gone", "role": "dialog"}`,
		}},
		{judge: countAtLeast, Def: spec.Def{
			Name: "count_at_least", Doc: "At least so many visible elements match, in the sense of `element_exists`.",
			Fields: observe.TargetFields(partOfName, spec.Field{Name: "min", Type: spec.Int(1, 1_000_000), Doc: "Default: 1."}),
			Needs:  [][]string{anyTarget}, Example: `{"type": "count_at_least", "role": "row", "min": 3}`,
		}},
		{judge: valueEquals, Def: spec.Def{
			Name: "value_equals", Doc: "A field holds exactly this. For a select it is the chosen option's label or value.",
			Fields: observe.TargetFields(spec.Field{Name: "value", Type: spec.Scalar, Doc: "The value."}),
			Needs:  [][]string{oneTarget, {"value"}}, Example: `{"type": "value_equals", "name": "City", "value": "Oslo"}`,
		}},
		{judge: checked, Def: spec.Def{
			Name: "checked", Doc: "A checkbox, radio or switch is in this state.",
			Fields: observe.TargetFields(spec.Field{Name: "state", Aliases: []string{"checked"}, Type: spec.Bool, Doc: "On or off."}),
			Needs:  [][]string{oneTarget, {"state"}}, Example: `{"type": "checked", "name": "Remember me", "state": true}`,
		}},
		{judge: valueIs, Def: spec.Def{
			Name: "value_is", Doc: "A value, such as one that `get` kept, compares so with another. Amounts and dates compare by their value.",
			Fields: []spec.Field{
				{Name: "value", Type: spec.Scalar, Doc: "The value."},
				{Name: "equals", Type: spec.Scalar, Doc: "The same amount, date, or text in any letter case."},
				{Name: "contains", Type: spec.Scalar, Doc: "A part of it, in any letter case."},
				{Name: "above", Type: spec.Scalar, Doc: "A smaller amount or an earlier date."},
				{Name: "below", Type: spec.Scalar, Doc: "A larger amount or a later date."},
			},
			Needs:   [][]string{{"value"}, {"equals", "contains", "above", "below"}},
			Example: `{"type": "value_is", "value": "1,250.00", "above": "1000"}`,
		}},
		{Def: spec.Def{
			Name: "screenshot_matches", Doc: "A picture of the viewport, the page or the target matches a baseline. If not, the difference is saved.",
			Fields: observe.TargetFields(Baseline, Tolerance, spec.Field{Name: "full", Type: spec.Bool, Doc: "The whole page."}),
			Needs:  [][]string{{"baseline"}}, Example: `{"type": "screenshot_matches", "baseline": "cart.png", "tolerance": 0.1}`,
		}},
		{Def: spec.Def{
			Name: "js", Doc: "A JavaScript expression is truthy. It needs `--allow-js`.",
			Fields: []spec.Field{{Name: "expr", Type: spec.NonEmpty, Doc: "The expression; a promise is awaited."}},
			Needs:  [][]string{{"expr"}}, Example: `{"type": "js", "expr": "cart.items.length === 2"}`,
		}},
	}
}

// Decode reads and validates a JSON array of checks. An error names the check's index and field.
func Decode(data []byte) ([]Check, error) {
	var checks []Check
	if err := Table.Decode(data, &checks); err != nil {
		return nil, err
	}
	for i, check := range checks {
		if err := checkText(check.Text, check.Regex); err != nil {
			return nil, fault.New(fault.BadInput, "checks[%d]: %s: %v", i, check.Type, err).
				WithHint("give some text; with regex, in RE2 syntax")
		}
	}
	return checks, nil
}

// CanonicalItem validates one decoded check inside an op.
func CanonicalItem(item any) (any, error) {
	canonical, err := Table.Canonical(item)
	if err != nil {
		return nil, err
	}
	fields := canonical.(map[string]any)
	text, _ := fields["text"].(string)
	return canonical, checkText(text, fields["regex"] == true)
}

func checkText(text string, isRegex bool) error {
	if _, err := regexp.Compile(text); isRegex && err != nil {
		return fmt.Errorf(`field "text": %w`, err)
	}
	if text != "" && observe.Fold(text) == "" {
		return errors.New(`field "text" is blank`)
	}
	return nil
}

// Validate holds checks that were built in Go to the same definitions.
func Validate(checks []Check) error {
	_, err := Canonical(checks)
	return err
}

// Canonical validates checks and returns a copy with aliases resolved.
func Canonical(checks []Check) ([]Check, error) {
	data, err := json.Marshal(append([]Check{}, checks...))
	if err != nil {
		return nil, fault.From(err, fault.BadInput)
	}
	return Decode(data)
}

// MapText returns a copy in which change has rewritten each string that may
// hold a placeholder. Its first argument is the string's JSON key, or "regex" for a regular expression.
func (c Check) MapText(change func(key, text string) string) Check {
	switch {
	case c.Text != "" && c.Regex:
		c.Text = change("regex", c.Text)
	case c.Text != "":
		c.Text = change("text", c.Text)
	}
	if c.Pattern != "" {
		c.Pattern = change("pattern", c.Pattern)
	}
	for _, value := range []**string{&c.Value, &c.Equals, &c.Contains, &c.Above, &c.Below} {
		if *value != nil {
			*value = new(change("value", **value))
		}
	}
	c.Target = observe.MapTarget(c.Target, change)
	return c
}
