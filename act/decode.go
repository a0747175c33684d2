package act

import (
	"encoding/json"
	"fmt"
	"slices"

	"jev/internal/fault"
	"jev/internal/spec"
	"jev/observe"
)

// Decode reads and validates a JSON array of ops. An error names the op's index and field.
func Decode(data []byte) ([]Op, error) {
	var ops []Op
	err := Table.Decode(data, &ops)
	return ops, err
}

// Validate holds ops that were built in Go to the same definitions.
func Validate(ops []Op) error {
	_, err := Canonical(ops)
	return err
}

// Canonical validates ops and returns a copy with aliases resolved.
func Canonical(ops []Op) ([]Op, error) {
	data, err := json.Marshal(append([]Op{}, ops...))
	if err != nil {
		return nil, fault.From(err, fault.BadInput)
	}
	return Decode(data)
}

var definitionsByName = func() map[string]definition {
	byName := map[string]definition{}
	for _, d := range definitions() {
		byName[d.Name] = d
	}
	return byName
}()

// Effect returns what the op can do. An unknown op counts as the worst.
func (o Op) Effect() Effect {
	if d, known := definitionsByName[o.Op]; known {
		return d.effect
	}
	return RunsCode
}

// formFields is the list of a fill_form. A field's keys tell which op it is.
func formFields() spec.Type {
	table := spec.NewTable("field", "op", specsOf(fieldOps()))
	return spec.Type{
		Label:  "list",
		Schema: spec.Schema{"type": "array", "minItems": 1, "maxItems": 500, "items": spec.Schema{"type": "object"}},
		Canonical: func(value any) (any, error) {
			fields := value.([]any)
			for i, item := range fields {
				field := item.(map[string]any)
				switch {
				case field["op"] != nil:
				case field["state"] != nil:
					field["op"] = "toggle"
				case field["value"] != nil || field["label"] != nil || field["values"] != nil:
					field["op"] = "select"
				default:
					field["op"] = "type"
				}
				var err error
				if fields[i], err = table.Canonical(field); err != nil {
					return nil, fmt.Errorf("[%d] %w", i, err)
				}
			}
			return fields, nil
		},
	}
}

// MapText returns a copy in which change has rewritten each string that may
// hold a placeholder. Its first argument is the string's JSON key.
func (o Op) MapText(change func(key, text string) string) Op {
	each := func(key string, texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = change(key, text)
		}
		return texts
	}
	for key, text := range map[string]*string{"text": &o.Text, "value": &o.Value, "url": &o.URL, "path": &o.Path, "user": &o.User} {
		if *text != "" {
			*text = change(key, *text)
		}
	}
	o.Values, o.Paths, o.Keys = each("value", o.Values), each("paths", o.Paths), each("keys", o.Keys)
	if o.Input != nil {
		o.Input = mapInput(o.Input, change)
	}
	o.Target = observe.MapTarget(o.Target, change)
	if o.To != nil {
		o.To = new(observe.MapTarget(*o.To, change))
	}
	o.Fields = slices.Clone(o.Fields)
	for i, field := range o.Fields {
		o.Fields[i] = field.MapText(change)
	}
	return o
}

// Find is the Finder of the op's own target. With no role given, typing into
// "Search" means the field and clicking it means the button.
func (o Op) Find(snap *observe.Snapshot) (observe.Match, error) {
	return o.FindFit(snap, func(el *observe.Element) bool {
		scrolls := el.ScrollsDown || el.ScrollsUp
		switch o.Op {
		case "type":
			return el.Field != nil && !el.Checkable
		case "select":
			return el.Role == "combobox" || el.Role == "listbox"
		case "toggle":
			return el.Checkable
		case "upload":
			return el.Role == "file"
		case "scroll":
			return scrolls
		case "keys", "wait_for_ref", "wait_for_gone":
			return true
		}
		return !el.Editable && !scrolls
	})
}
