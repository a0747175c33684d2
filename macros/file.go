package macros

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/spec"
)

//go:embed schema.json
var schema string

var compiledSchema = sync.OnceValues(func() (*spec.Validator, error) { return spec.Compile([]byte(schema)) })

// Schema returns the JSON Schema of an exported macro.
func Schema() string { return schema }

// Export returns the macro as indented JSON. Equal macros give equal bytes.
func (m Macro) Export() ([]byte, error) {
	m.Format = Format
	data, err := json.MarshalIndent(m, "", "  ")
	return []byte(plainSigns.Replace(string(data)) + "\n"), err
}

// plainSigns undoes the escapes for HTML, which nested marshalers add whatever the encoder is told.
var plainSigns = strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">")

// Import reads and validates an exported macro, or a macro file of jev-ultrafast-mcp.
func Import(file io.Reader) (Macro, error) {
	macro, err := decode(file)
	if err == nil {
		return macro, nil
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return Macro{}, known
	}
	return Macro{}, fault.New(fault.BadInput, "the macro %v", err).WithHint("`jev macro export --schema` prints what a macro may hold")
}

func decode(file io.Reader) (Macro, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), spec.MaxBytes+1))
	if err != nil {
		return Macro{}, fmt.Errorf("cannot be read: %w", err)
	}
	if len(data) > spec.MaxBytes {
		return Macro{}, fmt.Errorf("is over the limit of %d MiB", spec.MaxBytes>>20)
	}
	if !utf8.Valid(data) {
		return Macro{}, errors.New("is not UTF-8 text")
	}
	var document map[string]any
	if err := json.Unmarshal(data, &document); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return Macro{}, fmt.Errorf("is not valid JSON: line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return Macro{}, errors.New("is not a JSON object")
	}
	if format, ok := document["format"].(float64); ok && format > Format {
		return Macro{}, fault.New(fault.BadInput, "the macro has format %v, and this jev reads up to %d", format, Format).WithHint("upgrade jev")
	}
	if isLegacy(document) {
		return decodeLegacy(data)
	}
	return decodeDocument(document)
}

func decodeDocument(document map[string]any) (Macro, error) {
	validator, err := compiledSchema()
	if err != nil {
		return Macro{}, err
	}
	if err := validator.Validate(document); err != nil {
		return Macro{}, fmt.Errorf("is not valid: %w", err)
	}
	for i, item := range document["steps"].([]any) {
		if err := canonicalStep(item.(map[string]any)); err != nil {
			return Macro{}, fmt.Errorf("is not valid: step %d: %w", i+1, err)
		}
	}
	checks, _ := document["checks"].([]any)
	for i := range checks {
		if checks[i], err = assert.Table.Canonical(checks[i]); err != nil {
			return Macro{}, fmt.Errorf("is not valid: check %d: %w", i+1, err)
		}
	}
	var macro Macro
	canonical, err := json.Marshal(document)
	if err == nil {
		err = json.Unmarshal(canonical, &macro)
	}
	if err != nil {
		return Macro{}, fmt.Errorf("is not valid: %w", err)
	}
	return macro, macro.Validate()
}

// canonicalStep validates a step's op and resolves its aliases, in place.
func canonicalStep(step map[string]any) error {
	isContext := func(key string, _ any) bool { return key == "context" || key == "to_context" }
	op := maps.Clone(step)
	maps.DeleteFunc(op, isContext)
	canonical, err := act.Table.Canonical(op)
	if err != nil {
		return err
	}
	maps.DeleteFunc(step, func(key string, value any) bool { return !isContext(key, value) })
	maps.Copy(step, canonical.(map[string]any))
	return nil
}

// Validate refuses a macro that could not be replayed as it says.
func (m Macro) Validate() error {
	if err := CheckName(m.Name); err != nil {
		return err
	}
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New(fault.BadInput, "macro %s: %s", m.Name, fmt.Sprintf(format, args...))
	}
	names := slices.Concat(m.ParamNames(), m.Secrets)
	for i, name := range names {
		if !placeholder.ValidName(name) || slices.Contains(names[:i], name) {
			return invalid("%q cannot name a param or a secret", name).WithHint("use each name once, made of letters, digits and underscores")
		}
	}
	var ops []act.Op
	for i, step := range m.Steps {
		ops = append(ops, step.Op)
		for _, op := range append([]act.Op{step.Op}, step.Op.Fields...) {
			if op.Confirm {
				return invalid("step %d holds an approval", i+1).WithHint("remove \"confirm\", and pass --approve when you replay")
			}
			if op.Ref != "" || op.To != nil && op.To.Ref != "" {
				return invalid("step %d holds a ref, which means nothing on another visit", i+1).WithHint("name the target by role and name")
			}
		}
	}
	if i := slices.IndexFunc(m.Checks, func(check assert.Check) bool { return check.Ref != "" }); i >= 0 {
		return invalid("check %d holds a ref, which means nothing on another visit", i+1).WithHint("name the target by role and name")
	}
	return act.Validate(ops)
}
