package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/internal/fault"
)

// Limits on one list of ops or checks.
const (
	MaxBytes = 8 << 20
	MaxItems = 5000
)

// Table is a family of definitions told apart by one key, such as "op".
type Table struct {
	noun, key  string
	validators []defValidator
}

// NewTable makes the table of a noun ("check") whose members are named by a key ("type").
func NewTable(noun, key string, defs []Def) *Table {
	table := &Table{noun: noun, key: key}
	for _, def := range defs {
		table.validators = append(table.validators, newValidator(def))
	}
	return table
}

// Defs returns the definitions in their order.
func (t *Table) Defs() []Def {
	defs := make([]Def, len(t.validators))
	for i, validator := range t.validators {
		defs[i] = validator.def
	}
	return defs
}

// Has reports whether a name is that of a member.
func (t *Table) Has(name string) bool {
	_, err := t.lookup(map[string]any{t.key: name})
	return err == nil
}

// Key is the field that names a member.
func (t *Table) Key() string { return t.key }

// Decode validates a JSON array of members and stores it in the slice that into points to.
func (t *Table) Decode(data []byte, into any) error {
	items, err := t.parse(data)
	if err != nil {
		return fault.New(fault.BadInput, "the %ss %v", t.noun, err).
			WithHint("give a JSON array such as [%s]", t.validators[0].def.Example)
	}
	for i, item := range items {
		if items[i], err = t.Canonical(item); err != nil {
			def, _ := t.lookup(item)
			return fault.New(fault.BadInput, "%ss[%d]: %v", t.noun, i, err).WithHint("a valid one is %s", def.def.Example)
		}
	}
	canonical, err := json.Marshal(items)
	if err == nil {
		err = json.Unmarshal(canonical, into)
	}
	if err != nil {
		return fault.New(fault.BadInput, "the %ss cannot be read: %v", t.noun, err).WithHint("write whole numbers without a point")
	}
	return nil
}

func (t *Table) parse(data []byte) ([]any, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("are over the limit of %d MiB", MaxBytes>>20)
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("are not valid JSON: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var items []any
	switch err := decoder.Decode(&items); {
	case err != nil:
		return nil, errors.New("are not a JSON array")
	case len(items) == 0:
		return nil, errors.New("are an empty list")
	case len(items) > MaxItems:
		return nil, fmt.Errorf("are over the limit of %d in one list", MaxItems)
	}
	return items, nil
}

// Canonical validates one decoded member and resolves its aliases and loose forms.
func (t *Table) Canonical(item any) (any, error) {
	validator, err := t.lookup(item)
	if err != nil {
		return nil, err
	}
	fields := maps.Clone(item.(map[string]any))
	delete(fields, t.key)
	object, err := validator.canonical(fields)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", validator.def.Name, err)
	}
	object.(map[string]any)[t.key] = validator.def.Name
	return object, nil
}

// lookup returns the first definition beside an error, for its example.
func (t *Table) lookup(item any) (defValidator, error) {
	object, ok := item.(map[string]any)
	if !ok {
		return t.validators[0], errors.New("expected an object")
	}
	name, _ := object[t.key].(string)
	var names []string
	for _, validator := range t.validators {
		if folded := strings.ToLower(strings.TrimSpace(name)); folded == validator.def.Name || slices.Contains(validator.def.Aliases, folded) {
			return validator, nil
		}
		names = append(names, validator.def.Name)
	}
	return t.validators[0], fmt.Errorf("field %q is %q, which is none of %s", t.key, name, strings.Join(names, ", "))
}
