package mcp

import (
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jev/act"
	"jev/assert"
	"jev/internal/spec"
)

// listing is the tool as a client sees it. Every word is paid for in each of the client's requests.
func (t tool) listing() *sdk.Tool {
	schema := t.Schema()
	for name, property := range schema["properties"].(spec.Schema) {
		property := property.(spec.Schema)
		if table := memberTables[name]; table != nil {
			property["items"] = memberSchema(table)
		}
		maps.DeleteFunc(property, func(keyword string, _ any) bool { return strings.HasSuffix(keyword, "Length") })
		// Some model APIs refuse an enum that has no type.
		if property["enum"] != nil {
			property["type"] = "string"
		}
	}
	description := t.Doc
	if t.members != nil {
		description += "\n" + signatures(t.members)
	}
	listed := &sdk.Tool{Name: t.Name, Description: description, InputSchema: schema}
	if t.readOnly {
		listed.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return listed
}

// signatures lists a table's members with their fields, as in "scroll(target dir:down|up amount)".
func signatures(table *spec.Table) string {
	var members []string
	for _, def := range table.Defs() {
		var fields []string
		for _, field := range def.Fields {
			choices, isEnum := field.Type.Schema["enum"].([]string)
			switch {
			case field.Name == "ref":
				fields = append(fields, "target")
			case slices.Contains([]string{"role", "within", "confirm", "timeout_ms", "optional", "expect", "not"}, field.Name):
			case field.Name == "kind" && !isEnum:
			case field.Name == "name" && slices.Contains(fields, "target"):
			case isEnum:
				fields = append(fields, field.Name+":"+strings.Join(choices, "|"))
			default:
				fields = append(fields, field.Name)
			}
		}
		members = append(members, def.Name+"("+strings.Join(fields, " ")+")")
	}
	return strings.Join(members, " ")
}

// memberTables says what the arguments that are lists of objects hold.
var memberTables = map[string]*spec.Table{"ops": act.Table, "checks": assert.Table, "verify": assert.Table}

// memberSchema declares every field of a table's members in one flat object. A strict client sends only what is
// declared, and many model APIs take no $ref, no oneOf and no object without properties.
func memberSchema(table *spec.Table) spec.Schema {
	properties := spec.Schema{table.Key(): spec.Schema{"type": "string"}}
	for _, def := range table.Defs() {
		for _, field := range def.Fields {
			if plain := plainSchema(field.Type); plain != nil && properties[field.Name] == nil {
				properties[field.Name] = plain
			}
		}
	}
	return spec.Schema{"type": "object", "properties": properties, "required": []string{table.Key()}}
}

// plainSchema is one type that a field takes. It is nil for a field that holds ops or keys of the caller's choosing,
// which a strict client gives through the argument flow.
func plainSchema(t spec.Type) spec.Schema {
	kinds, several := t.Schema["type"].([]string)
	if !several {
		kind, _ := t.Schema["type"].(string)
		kinds = []string{kind}
	}
	items, _ := t.Schema["items"].(spec.Schema)
	switch {
	case t.Fields != nil:
		return objectSchema(t.Fields, kinds[0] == "array")
	case kinds[0] == "object" || items["type"] == "object":
		return nil
	case items != nil:
		return spec.Schema{"type": "array", "items": plainSchema(spec.Type{Schema: items})}
	case kinds[0] == "array":
		return spec.Schema{"type": "array", "items": spec.Schema{"type": "number"}}
	case kinds[0] == "":
		return spec.Schema{"type": "string"}
	}
	return spec.Schema{"type": kinds[0]}
}

func objectSchema(fields []spec.Field, inList bool) spec.Schema {
	properties := spec.Schema{}
	for _, field := range fields {
		if plain := plainSchema(field.Type); plain != nil {
			properties[field.Name] = plain
		}
	}
	object := spec.Schema{"type": "object", "properties": properties}
	if inList {
		return spec.Schema{"type": "array", "items": object}
	}
	return object
}
