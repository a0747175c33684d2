package chat

import (
	"encoding/json"
	"strings"

	"jev/internal/spec"
)

func boolean() spec.Schema { return spec.Schema{"type": "boolean"} }

func text() spec.Schema { return spec.Schema{"type": "string"} }

func list(items spec.Schema) spec.Schema { return spec.Schema{"type": "array", "items": items} }

// property is one key of an object's schema.
type property struct {
	name   string
	schema spec.Schema
}

// properties keep their order in JSON, since a model writes its reply in that order.
type properties []property

func (p properties) MarshalJSON() ([]byte, error) {
	members := make([]string, len(p))
	for i, member := range p {
		schema, err := json.Marshal(member.schema)
		if err != nil {
			return nil, err
		}
		members[i] = `"` + member.name + `":` + string(schema)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// object requires every property and allows no other, as OpenAI's strict mode does.
func object(members properties) spec.Schema {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.name
	}
	return spec.Schema{"type": "object", "properties": members, "required": names, "additionalProperties": false}
}

func oneOf(names ...string) spec.Schema { return spec.Schema{"type": "string", "enum": names} }
