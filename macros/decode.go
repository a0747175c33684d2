package macros

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/spec"
	"jev/internal/text/lazy"
	"jev/macros/internal/document"
)

var contextKeys = []string{"context", "to_context"}

// DecodeOps reads a list of ops in YAML or JSON. An error gives the line.
func DecodeOps(data []byte) ([]act.Op, error) { return decodeList(data, "ops", readOps) }

// DecodeChecks is DecodeOps for checks.
func DecodeChecks(data []byte) ([]assert.Check, error) { return decodeList(data, "checks", readChecks) }

func decodeList[T any](data []byte, noun string, read func(*yaml.Node) ([]T, error)) ([]T, error) {
	list, err := document.Parse(data)
	if err != nil {
		return nil, fault.New(fault.BadInput, "the %s: %v", noun, err).WithHint("give a list in JSON or YAML")
	}
	return read(list)
}

func readOps(list *yaml.Node) ([]act.Op, error) {
	eachOp(list, takeAsText)
	ops, err := act.Decode(document.JSON(list))
	return ops, withLine(err, list, act.Table)
}

func readChecks(list *yaml.Node) ([]assert.Check, error) {
	eachMember(list, assert.Table, takeAsText)
	checks, err := assert.Decode(document.JSON(list))
	return checks, withLine(err, list, assert.Table)
}

// eachStep visits the steps of a list, each before those nested in it.
func eachStep(list *yaml.Node, visit func(step *yaml.Node)) {
	for _, step := range document.Items(list) {
		visit(step)
		for _, key := range bodyKeys {
			eachStep(document.Get(step, key), visit)
		}
	}
}

func eachOp(list *yaml.Node, visit func(*yaml.Node, *spec.Table)) { eachMember(list, act.Table, visit) }

// eachMember visits the ops or checks of a list, each after all that are nested in it.
func eachMember(list *yaml.Node, table *spec.Table, visit func(*yaml.Node, *spec.Table)) {
	for _, member := range document.Items(list) {
		for _, key := range bodyKeys {
			eachOp(document.Get(member, key), visit)
		}
		eachMember(document.Get(member, "checks"), assert.Table, visit)
		visit(member, table)
	}
}

// takeAsText keeps as written the values that must be text, which YAML reads as numbers when they have no quotes.
func takeAsText(member *yaml.Node, table *spec.Table) {
	named := func(key string) string {
		if name := document.Get(member, key); name != nil {
			return strings.ToLower(name.Value)
		}
		return ""
	}
	for _, def := range table.Defs() {
		names := append([]string{def.Name}, def.Aliases...)
		if !slices.Contains(names, named("op")) && !slices.Contains(names, named("type")) {
			continue
		}
		for _, field := range def.Fields {
			for _, key := range append([]string{field.Name}, field.Aliases...) {
				if value := document.Get(member, key); value != nil && takesText(field.Type.Schema) {
					document.AsText(value)
				}
			}
		}
	}
	for _, key := range []string{"to", "in", "next"} {
		namesAsText(document.Get(member, key), "name", "within")
	}
	for _, field := range document.Items(document.Get(member, "fields")) {
		namesAsText(field, "name", "within", "text")
	}
}

func namesAsText(mapping *yaml.Node, keys ...string) {
	for _, key := range keys {
		if value := document.Get(mapping, key); value != nil {
			document.AsText(value)
		}
	}
}

// takesText reports whether a schema is that of a text, or of a list or a mapping of texts.
func takesText(schema spec.Schema) bool {
	for _, key := range []string{"items", "additionalProperties"} {
		if inner, ok := schema[key].(spec.Schema); ok {
			return takesText(inner)
		}
	}
	types, _ := schema["type"].([]string)
	return schema["type"] == "string" || slices.Contains(types, "string")
}

var memberIndex = lazy.Compile(`^\w+\[(\d+)\]`)

// withLine puts before an error about a list the line of its innermost member that is wrong.
func withLine(err error, list *yaml.Node, table *spec.Table) error {
	if err == nil {
		return nil
	}
	known, blamed := fault.From(err, fault.BadInput), list
	if index := memberIndex.FindStringSubmatch(known.Message); index != nil {
		at, _ := strconv.Atoi(index[1])
		blamed = list.Content[at]
	}
	found := false
	eachMember(list, table, func(member *yaml.Node, table *spec.Table) {
		if _, err := table.Canonical(document.Value(member)); err != nil && !found {
			blamed, found = fieldNamedBy(err, member), true
		}
	})
	return fault.New(fault.BadInput, "line %d: %s", blamed.Line, known.Message).WithHint("%s", known.Hint)
}

var fieldInMessage = lazy.Compile(`field "([^"]+)"|additionalProperties '([^']+)'`)

// fieldNamedBy follows the fields that a validator's message names, as far as the node has them.
func fieldNamedBy(err error, node *yaml.Node) *yaml.Node {
	for _, named := range fieldInMessage.FindAllStringSubmatch(err.Error(), -1) {
		for key := range strings.SplitSeq(named[1]+named[2], "/") {
			inner := document.Get(node, key)
			if at, err := strconv.Atoi(key); err == nil && at >= 0 && at < len(document.Items(node)) {
				inner = node.Content[at]
			}
			if inner == nil {
				return node
			}
			node = inner
		}
	}
	return node
}

func decode(data []byte) (Macro, error) {
	root, err := document.Parse(data)
	if err != nil {
		return Macro{}, err
	}
	if root.Kind != yaml.MappingNode {
		return Macro{}, document.Errorf(root, `expected an object with "steps"`)
	}
	if format := document.Get(root, "format"); format != nil {
		// It is a number with or without quotes.
		format.Tag, format.Style = "", 0
		if n, _ := strconv.Atoi(format.Value); n > Format {
			return Macro{}, fault.New(fault.BadInput, "it has format %d, and this jev reads up to %d", n, Format).
				WithHint("upgrade jev")
		}
	}
	if isLegacy(root) {
		return decodeLegacy(document.JSON(root))
	}
	namesAsText(root, "name", "goal")
	validator, err := compiledSchema()
	if err != nil {
		return Macro{}, err
	}
	if err := validator.Validate(document.Value(root)); err != nil {
		return Macro{}, document.Errorf(fieldNamedBy(err, root), "%v", err)
	}
	return readMacro(root)
}

// readMacro reads a document that fits the schema.
func readMacro(root *yaml.Node) (Macro, error) {
	var macro Macro
	steps, checks, contexts := document.Take(root, "steps"), document.Take(root, "checks"), document.Take(root, "contexts")
	document.Take(root, "$schema")
	err := json.Unmarshal(document.JSON(root), &macro)
	if err == nil {
		macro.Steps, err = readSteps(steps, contexts)
	}
	if err == nil && len(document.Items(checks)) > 0 {
		macro.Checks, err = readChecks(checks)
	}
	if err != nil {
		return Macro{}, err
	}
	if i := slices.IndexFunc(macro.Checks, hasRef); i >= 0 {
		return Macro{}, document.Errorf(checks.Content[i], "the check holds %s", aRef)
	}
	macro.upgrade()
	return macro, macro.Validate()
}

func readSteps(list, contexts *yaml.Node) ([]Step, error) {
	var nodes []*yaml.Node
	var recorded []Step
	var err error
	eachStep(list, func(node *yaml.Node) {
		step, cause := takeRecorded(node, contexts)
		nodes, recorded = append(nodes, node), append(recorded, step)
		err = errors.Join(err, cause)
	})
	if err != nil {
		return nil, err
	}
	ops, err := readOps(list)
	if err != nil {
		return nil, err
	}
	var steps []Step
	// Walk goes in the order of eachStep.
	act.Walk(ops, func(path string, op *act.Op) {
		if held, hint := heldForOneRun(*op); held != "" && err == nil {
			err = fault.New(fault.BadInput, "line %d: step %s holds %s", nodes[0].Line, path, held).WithHint("%s", hint)
		}
		step := recorded[0]
		step.Op, nodes, recorded = *op, nodes[1:], recorded[1:]
		if _, inner, nested := strings.Cut(path, "."); nested {
			steps[len(steps)-1].SetInner(inner, step)
		} else {
			steps = append(steps, step)
		}
	})
	return steps, err
}

// takeRecorded removes from a step all that is not of its op.
func takeRecorded(step, contexts *yaml.Node) (Step, error) {
	own := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range append([]string{"accepted"}, contextKeys...) {
		value := document.Take(step, key)
		if value == nil {
			continue
		}
		if name := value; value.Kind == yaml.ScalarNode {
			value = document.Get(contexts, name.Value)
			if value == nil {
				return Step{}, document.Errorf(name, `"contexts" has no %q; add it, or remove the step's %q`, name.Value, key)
			}
		}
		document.Add(own, key, value)
	}
	var recorded Step
	if err := json.Unmarshal(document.JSON(own), &recorded); err != nil {
		return Step{}, fmt.Errorf("line %d: %w", step.Line, err)
	}
	return recorded, nil
}
