package macros

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"jev/macros/internal/document"
)

// Export returns the macro as JSON, with a step to a line and the contexts at the end. Equal macros give equal bytes.
func (m Macro) Export() ([]byte, error) {
	root, err := m.layOut()
	if err != nil {
		return nil, err
	}
	return append(document.JSON(root), '\n'), nil
}

// ExportYAML is Export in YAML.
func (m Macro) ExportYAML() ([]byte, error) {
	root, err := m.layOut()
	if err != nil {
		return nil, err
	}
	for _, param := range document.Items(document.Get(root, "params")) {
		if document.Get(param, "type") == nil {
			*param = *document.Get(param, "name")
		}
	}
	if document.Get(root, "contexts") != nil {
		root.Content[len(root.Content)-2].HeadComment = "\n# What stood around each target when it was recorded. A step that you write needs none."
	}
	return document.YAML(root)
}

func (m Macro) layOut() (*yaml.Node, error) {
	m.Format, m.File = Format, ""
	data, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	root, err := document.Parse(data)
	if err != nil {
		return nil, err
	}
	inLine(document.Get(root, "params"), document.Get(root, "secrets"))
	inLine(document.Items(document.Get(root, "checks"))...)
	contexts := &yaml.Node{Kind: yaml.MappingNode}
	eachStep(document.Get(root, "steps"), func(step *yaml.Node) {
		for _, key := range contextKeys {
			if context := document.Get(step, key); context != nil {
				name := contextName(step, contexts)
				context.Style = yaml.FlowStyle
				document.Add(contexts, name, new(*context))
				*context = *document.Text(name)
			}
		}
		inLine(step.Content...)
		step.Style = yaml.FlowStyle
		for _, key := range slices.Concat(bodyKeys, []string{"fields"}) {
			if body := document.Get(step, key); body != nil {
				step.Style, body.Style = 0, 0
				inLine(body.Content...)
			}
		}
	})
	if len(contexts.Content) > 0 {
		document.Add(root, "contexts", contexts)
	}
	return root, nil
}

func inLine(nodes ...*yaml.Node) {
	for _, node := range nodes {
		if node != nil && node.Kind != yaml.ScalarNode {
			node.Style = yaml.FlowStyle
		}
	}
}

// contextName names a context after its step's target, so that adding a step renames few others.
func contextName(step, taken *yaml.Node) string {
	const maxWords = 3
	target := cmp.Or(document.Get(step, "name"), document.Get(step, "op")).Value
	words := strings.FieldsFunc(strings.ToLower(target), func(r rune) bool { return !unicode.IsLetter(r) })
	base := cmp.Or(strings.Join(words[:min(len(words), maxWords)], "-"), "target")
	name := base
	for n := 2; document.Get(taken, name) != nil; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}
