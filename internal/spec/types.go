package spec

import (
	"fmt"
	"strings"
)

// MaxText is the most characters that one string may hold.
const MaxText = 1 << 20

// The common types.
var (
	String   = Type{Label: "string", Schema: Schema{"type": "string", "maxLength": MaxText}}
	NonEmpty = Type{Label: "string", Schema: Schema{"type": "string", "minLength": 1, "maxLength": MaxText}}
	Bool     = Type{Label: "boolean", Schema: Schema{"type": "boolean"}}
	// Scalar is a string that may be written as a number.
	Scalar = Type{
		Label:     "string",
		Schema:    Schema{"type": []string{"string", "number"}, "maxLength": MaxText},
		Canonical: func(value any) (any, error) { return fmt.Sprint(value), nil },
	}
	// Strings is a list that may be written as its one member.
	Strings = Type{
		Label: "string or list",
		Schema: Schema{
			"type": []string{"string", "array"}, "minLength": 1, "minItems": 1, "maxItems": 1000,
			"items": Schema{"type": "string", "minLength": 1},
		},
		Canonical: func(value any) (any, error) {
			if one, ok := value.(string); ok {
				return []any{one}, nil
			}
			return value, nil
		},
	}
)

// Int is a whole number in a range.
func Int(least, most int) Type {
	return Type{
		Label:  fmt.Sprintf("%d to %d", least, most),
		Schema: Schema{"type": "integer", "minimum": least, "maximum": most},
	}
}

// Enum is one of some words.
func Enum(words ...string) Type {
	return Type{Label: strings.Join(words, ", "), Schema: Schema{"enum": words}}
}

// Object is a nested value with the fields of def.
func Object(def Def) Type {
	validator := newValidator(def)
	return Type{Label: def.Name, Schema: Schema{"type": "object"}, Fields: def.Fields, Canonical: validator.canonical}
}
