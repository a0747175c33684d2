package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Validator checks decoded JSON against a schema.
type Validator struct{ schema *jsonschema.Schema }

// Compile prepares a JSON Schema. References to other documents are refused,
// since the library would read them from disk.
func Compile(schema []byte) (*Validator, error) {
	const name = "jev:///schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("a schema may not refer to %s", url)
	}
	if err := compiler.AddResource(name, bytes.NewReader(schema)); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	return &Validator{compiled}, err
}

// Validate names the first field of a decoded JSON value that breaks the schema.
func (v *Validator) Validate(value any) error {
	err := v.schema.Validate(value)
	cause, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(cause.Causes) > 0 {
		cause = cause.Causes[0]
	}
	if cause.InstanceLocation == "" {
		return errors.New(cause.Message)
	}
	return fmt.Errorf("field %q: %s", cause.InstanceLocation[1:], cause.Message)
}

// defValidator compiles on first use: most commands need two or three of the schemas.
type defValidator struct {
	def      Def
	compiled func() (*Validator, error)
}

func newValidator(def Def) defValidator {
	return defValidator{def, sync.OnceValues(func() (*Validator, error) {
		schema, err := json.Marshal(def.Schema())
		if err != nil {
			return nil, err
		}
		return Compile(schema)
	})}
}

// canonical validates an object and returns it with aliases and loose forms resolved.
func (v defValidator) canonical(value any) (any, error) {
	given, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("expected an object")
	}
	object, err := v.resolveAliases(given)
	if err != nil {
		return nil, err
	}
	for _, set := range v.def.Needs {
		if !slices.ContainsFunc(set, func(name string) bool { return object[name] != nil }) {
			return nil, fmt.Errorf(`field "%s" is missing`, strings.Join(set, `" or "`))
		}
	}
	validator, err := v.compiled()
	if err != nil {
		return nil, err
	}
	if err := validator.Validate(object); err != nil {
		return nil, err
	}
	for _, field := range v.def.Fields {
		if object[field.Name] == nil || field.Type.Canonical == nil {
			continue
		}
		if object[field.Name], err = field.Type.Canonical(object[field.Name]); err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	return object, nil
}

// resolveAliases also drops nulls, which models write for a field that they leave out.
func (v defValidator) resolveAliases(given map[string]any) (map[string]any, error) {
	object := make(map[string]any, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		field, known := v.def.field(key)
		switch {
		case given[key] == nil:
		case !known:
			return nil, fmt.Errorf("field %q is unknown; it takes %s", key, v.def.fieldNames())
		case object[field.Name] != nil:
			return nil, fmt.Errorf("field %q is given twice, under two of its names", field.Name)
		default:
			object[field.Name] = given[key]
		}
	}
	return object, nil
}

func (d Def) fieldNames() string {
	var names []string
	for _, field := range d.Fields {
		names = append(names, field.Name)
	}
	if names == nil {
		return "no fields"
	}
	return strings.Join(names, ", ")
}
