package act

import (
	"fmt"
	"regexp"
	"slices"

	"jev/assert"
	"jev/internal/placeholder"
	"jev/internal/spec"
	"jev/observe"
)

// DefaultMax is how often a loop may go round unless it says.
const DefaultMax = 1000

var (
	valueName = spec.Type{Label: "name", Schema: spec.Schema{"type": "string"}, Canonical: func(value any) (any, error) {
		if name := value.(string); !placeholder.ValidName(name) {
			return nil, fmt.Errorf("%q cannot name a value; use letters, digits, _ and -, starting with a letter", name)
		}
		return value, nil
	}}
	regularExpression = spec.Type{Label: "RE2", Schema: spec.NonEmpty.Schema, Canonical: func(value any) (any, error) {
		_, err := regexp.Compile(value.(string))
		return value, err
	}}
	// namedTexts takes numbers and booleans for text, as YAML reads them when they have no quotes.
	namedTexts = spec.Type{
		Label: "object",
		Schema: spec.Schema{
			"type": "object", "minProperties": 1, "maxProperties": 200,
			"additionalProperties": spec.Schema{"type": []string{"string", "number", "boolean"}},
		},
		Canonical: func(value any) (any, error) {
			texts := map[string]any{}
			for name, text := range value.(map[string]any) {
				texts[name] = fmt.Sprint(text)
			}
			return texts, nil
		},
	}
)

// listOf is a list of the members of a table.
func listOf(noun string, canonical func(any) (any, error)) spec.Type {
	return spec.Type{
		Label:  "list of " + noun,
		Schema: spec.Schema{"type": "array", "minItems": 1, "maxItems": spec.MaxItems, "items": spec.Schema{"type": "object"}},
		Canonical: func(value any) (_ any, err error) {
			items := slices.Clone(value.([]any))
			for i, item := range items {
				if items[i], err = canonical(item); err != nil {
					return nil, fmt.Errorf("[%d] %w", i, err)
				}
			}
			return items, nil
		},
	}
}

func targetType() spec.Type {
	return spec.Object(spec.Def{Name: "target", Fields: observe.TargetFields(), Needs: [][]string{needsTarget}})
}

// flowOps are run by the session's interpreter; docs/flows.md teaches them.
func flowOps(ops spec.Type) []definition {
	checks := spec.Field{Name: "checks", Type: listOf("checks", assert.CanonicalItem), Doc: "All must hold."}
	most := spec.Field{Name: "max", Type: spec.Int(1, 1_000_000), Doc: "More than this fails with `limit_reached`. Default: 1,000."}
	return []definition{
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "check", Doc: "Stops with `check_failed` unless the checks hold.",
			Fields: []spec.Field{checks}, Needs: [][]string{{"checks"}},
			Example: `{"op": "check", "checks": [{"type": "text_contains", "text": "Saved"}]}`,
		}},
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "if", Doc: "Runs `then` if the checks hold on the settled page, and otherwise `else`. It waits only if `timeout_ms` is given.",
			Fields: []spec.Field{checks, {Name: "then", Type: ops, Doc: "If they hold."}, {Name: "else", Type: ops, Doc: "If they do not."}},
			Needs:  [][]string{{"checks"}, {"then", "else"}},
			Example: `{"op": "if", "checks": [{"type": "element_exists", "name": "Sign in"}], ` +
				`"then": [{"op": "click", "name": "Sign in"}]}`,
		}},
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "while", Doc: "Runs `do` again and again while the checks hold.",
			Fields: []spec.Field{checks, {Name: "do", Type: ops, Doc: "The body."}, most},
			Needs:  [][]string{{"checks"}, {"do"}},
			Example: `{"op": "while", "checks": [{"type": "element_exists", "name": "Load more"}], ` +
				`"do": [{"op": "click", "name": "Load more"}]}`,
		}},
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "each", Doc: "Reads a whole table, grid or list, and runs `do` once for each of its records.",
			Fields: []spec.Field{
				{Name: "in", Type: targetType(), Doc: "The list, by its label, caption or heading. Default: the page's only one."},
				{Name: "where", Type: namedTexts, Doc: "Keeps the records whose whole cells equal these, in any letter case."},
				{Name: "next", Type: targetType(), Doc: "The control that shows the next page. For a pager that has only numbers, name its \"2\"."},
				{Name: "as", Type: valueName, Doc: "`{{NAME}}` is then the record's subject, and `{{NAME.Column}}` a cell."},
				{Name: "do", Type: ops, Doc: "The body. Its targets are never looked for in another record."},
				most,
			},
			Needs: [][]string{{"do"}}, Example: `{"op": "each", "where": {"Status": "Overdue"}, "do": [{"op": "click", "name": "Remind"}]}`,
		}},
		{effect: Reads, traits: Composite, fits: anyElement, Def: spec.Def{
			Name: "get", Doc: "Keeps a field's value, an element's text or a record's cell, for use as `{{NAME}}`.",
			Fields: observe.TargetFields(
				spec.Field{Name: "column", Type: spec.Scalar, Doc: "The cell of the record whose subject is `within`."},
				spec.Field{Name: "pattern", Type: regularExpression, Doc: "Keeps only its first group, or its whole match."},
				spec.Field{Name: "as", Type: valueName, Doc: "The name to keep it under."},
			),
			Needs:   [][]string{{"ref", "name", "role", "column", "pattern"}, {"as"}},
			Example: `{"op": "get", "role": "status", "pattern": "Order (\\d+)", "as": "order"}`,
		}},
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "emit", Doc: "Adds one record to the result.",
			Fields: []spec.Field{{Name: "values", Type: namedTexts, Doc: "Its columns, which keep their order."}},
			Needs:  [][]string{{"values"}}, Example: `{"op": "emit", "values": {"order": "{{order}}"}}`,
		}},
		{effect: Reads, traits: Composite, Def: spec.Def{
			Name: "call", Doc: "Runs another macro, from its own `url` if it has one. The values that it keeps come back.",
			Fields: []spec.Field{
				{Name: "macro", Type: spec.NonEmpty, Doc: "A stored macro, or a file relative to this one."},
				{Name: "params", Type: namedTexts, Doc: "Its params."},
			},
			Needs: [][]string{{"macro"}}, Example: `{"op": "call", "macro": "./sign-in.yaml"}`,
		}},
	}
}
