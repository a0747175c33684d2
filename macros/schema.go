package macros

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"jev/act"
	"jev/assert"
	"jev/internal/spec"
)

// outline leaves the fields of ops and checks to their own definitions.
//
//go:embed schema.json
var outline []byte

var compiledSchema = sync.OnceValues(func() (*spec.Validator, error) { return spec.Compile(outline) })

// Schema returns the JSON Schema of a macro file, with the fields of every op and check.
func Schema() string {
	var schema spec.Schema
	// Tests compile the outline, and what was decoded can be encoded.
	_ = json.Unmarshal(outline, &schema)
	defs := schema["$defs"].(spec.Schema)
	addMembers(defs["step"].(spec.Schema), "op", act.Table, "accepted", "context", "to_context")
	addMembers(defs["check"].(spec.Schema), "type", assert.Table)
	data, _ := json.MarshalIndent(schema, "", "  ")
	return string(data) + "\n"
}

// addMembers holds an object to the definition that its key names. It may have the other keys too.
func addMembers(object spec.Schema, key string, table *spec.Table, others ...string) {
	var names []string
	var cases []spec.Schema
	for _, def := range table.Defs() {
		spellings := append([]string{def.Name}, def.Aliases...)
		names = append(names, spellings...)
		fields := def.Schema()
		properties := fields["properties"].(spec.Schema)
		for _, other := range append([]string{key}, others...) {
			properties[other] = true
		}
		required, _ := fields["required"].([]string)
		for _, field := range def.Fields {
			for _, alias := range field.Aliases {
				properties[alias] = properties[field.Name]
				required = slices.DeleteFunc(required, func(name string) bool { return name == field.Name })
			}
		}
		maps.Copy(fields, spec.Schema{"required": append(required, key), "description": def.Doc})
		named := spec.Schema{"properties": spec.Schema{key: spec.Schema{"enum": spellings}}}
		cases = append(cases, spec.Schema{"if": named, "then": fields})
	}
	object["properties"].(spec.Schema)[key] = spec.Schema{"enum": names}
	object["allOf"] = cases
}
