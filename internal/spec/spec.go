// Package spec turns one definition of an op, a check or a tool into its JSON
// Schema, its validation and its reference page.
package spec

import (
	"maps"
	"slices"
)

// Schema is a JSON Schema as decoded JSON.
type Schema = map[string]any

// Def defines one member of a Table.
type Def struct {
	Name    string
	Aliases []string
	Doc     string
	Fields  []Field
	// Needs lists sets of fields; one of each set must be given.
	Needs   [][]string
	Example string
}

// Field is one key of a Def.
type Field struct {
	Name string
	// Aliases are other spellings, which decode as Name.
	Aliases []string
	Doc     string
	Type    Type
}

// Type is the values that a field takes.
type Type struct {
	Label  string
	Schema Schema
	// Fields, if set, are those of an object, or of each object in a list.
	Fields []Field
	// Canonical, if set, turns a valid value into the one form that Go decodes.
	Canonical func(any) (any, error)
}

// Schema returns the JSON Schema of the definition's fields.
func (d Def) Schema() Schema {
	properties := Schema{}
	for _, field := range d.Fields {
		property := maps.Clone(field.Type.Schema)
		if field.Doc != "" {
			property["description"] = field.Doc
		}
		properties[field.Name] = property
	}
	schema := Schema{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, set := range d.Needs {
		if len(set) == 1 {
			required = append(required, set[0])
		}
	}
	if required != nil {
		schema["required"] = required
	}
	return schema
}

func (d Def) field(key string) (Field, bool) {
	i := slices.IndexFunc(d.Fields, func(f Field) bool { return f.Name == key || slices.Contains(f.Aliases, key) })
	if i < 0 {
		return Field{}, false
	}
	return d.Fields[i], true
}
