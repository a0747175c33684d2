package act

import (
	"errors"
	"fmt"
	"strings"

	"jev/internal/spec"
	"jev/observe"
)

var (
	viewportSize = spec.Type{Label: "WIDTHxHEIGHT", Schema: spec.Schema{"type": "string"}, Canonical: func(value any) (any, error) {
		_, _, err := ParseViewport(value.(string))
		return value, err
	}}
	languageTag = spec.Type{
		Label: "string", Schema: spec.Schema{"type": "string", "pattern": `^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}$`},
		Canonical: func(value any) (any, error) { return strings.ReplaceAll(value.(string), "_", "-"), nil },
	}
	position = spec.Type{Label: "[latitude, longitude]", Schema: spec.Schema{"type": "array", "minItems": 2, "maxItems": 2, "prefixItems": []spec.Schema{
		{"type": "number", "minimum": -90, "maximum": 90}, {"type": "number", "minimum": -180, "maximum": 180},
	}}}
)

// ParseViewport reads a size such as 1280x860.
func ParseViewport(text string) (width, height int, err error) {
	_, err = fmt.Sscan(strings.NewReplacer("x", " ", "X", " ", "×", " ").Replace(text), &width, &height)
	if err != nil || min(width, height) < 100 || max(width, height) > 4000 {
		return 0, 0, errors.New("write it like 1280x860, each from 100 to 4000")
	}
	return width, height, nil
}

// fileName is the name of a file to write. The folder is the operator's choice, never the op's.
var fileName = spec.Type{
	Label: "file name", Schema: spec.NonEmpty.Schema,
	Canonical: func(value any) (any, error) { return value, CheckFileName(value.(string)) },
}

// CheckFileName refuses a name that has a folder in it.
func CheckFileName(name string) error {
	if strings.ContainsAny(name, `/\`) {
		return errors.New("give a bare file name; --out-dir sets the folder")
	}
	return nil
}

// formFields is the list of a fill_form. A field's keys tell which op it is.
func formFields() spec.Type {
	table := spec.NewTable("field", "op", specsOf(fieldOps()))
	return spec.Type{
		Label: "list",
		Fields: observe.TargetFields(
			spec.Field{Name: "text", Type: spec.Scalar}, spec.Field{Name: "value", Type: spec.Scalar}, spec.Field{Name: "state", Type: spec.Bool},
		),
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
