package act

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"jev/assert"
	"jev/observe"
)

// MapText returns a copy in which change has rewritten each string that may hold
// a placeholder, in nested ops too. Its first argument is the string's JSON key.
func (o Op) MapText(change func(key, text string) string) Op {
	texts := map[string]*string{"text": &o.Text, "value": &o.Value, "url": &o.URL, "path": &o.Path, "user": &o.User, "column": &o.Column}
	for key, text := range texts {
		if *text != "" {
			*text = change(key, *text)
		}
	}
	if o.Pattern != "" {
		o.Pattern = change("regex", o.Pattern)
	}
	for key, list := range map[string]*[]string{"value": &o.Values, "paths": &o.Paths, "keys": &o.Keys} {
		*list = mapped(*list, func(text string) string { return change(key, text) })
	}
	for key, named := range map[string]*map[string]string{"where": &o.Where, "params": &o.Params, "headers": &o.Headers} {
		*named = maps.Clone(*named)
		for name, text := range *named {
			(*named)[name] = change(key, text)
		}
	}
	if o.Input != nil {
		o.Input = mapInput(o.Input, change)
	}
	o.Target = observe.MapTarget(o.Target, change)
	for _, target := range []**observe.Target{&o.To, &o.In, &o.Next} {
		if *target != nil {
			*target = new(observe.MapTarget(**target, change))
		}
	}
	o.Emitted = mapped(o.Emitted, func(cell Cell) Cell { return Cell{cell.Name, change("values", cell.Text)} })
	o.Checks = mapped(o.Checks, func(check assert.Check) assert.Check { return check.MapText(change) })
	for _, ops := range []*[]Op{&o.Fields, &o.Then, &o.Else, &o.Do} {
		*ops = mapped(*ops, func(op Op) Op { return op.MapText(change) })
	}
	return o
}

// mapped keeps a nil list nil.
func mapped[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}

// mapInput rewrites the strings in a tool's input.
func mapInput(input json.RawMessage, change func(key, text string) string) json.RawMessage {
	var rewrite func(any) any
	rewrite = func(value any) any {
		switch value := value.(type) {
		case string:
			return change("input", value)
		case []any:
			for i, item := range value {
				value[i] = rewrite(item)
			}
		case map[string]any:
			for key, item := range value {
				value[key] = rewrite(item)
			}
		}
		return value
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(input))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return input
	}
	// What was decoded can be encoded.
	rewritten, _ := json.Marshal(rewrite(value))
	return rewritten
}
