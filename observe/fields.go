package observe

import "jev/internal/spec"

// TargetFields defines the keys of a Target, followed by more.
func TargetFields(more ...spec.Field) []spec.Field {
	return append([]spec.Field{
		{Name: "ref", Type: spec.Scalar, Doc: "A ref from the table, such as e12."},
		{Name: "role", Type: spec.NonEmpty, Doc: "The target's role."},
		{Name: "name", Type: spec.Scalar, Doc: "The target's whole name."},
		{Name: "within", Type: spec.Scalar, Doc: "Text of the enclosing row, card, group, dialog or section."},
	}, more...)
}

// MapTarget returns the target with its name and its within rewritten by change, which gets the JSON key first.
func MapTarget(t Target, change func(key, text string) string) Target {
	if t.Name != "" {
		t.Name = change("name", t.Name)
	}
	if t.Within != "" {
		t.Within = change("within", t.Within)
	}
	return t
}
