// Package document reads YAML or JSON into one tree that knows its lines and the order of its keys, and writes it back.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNodes bounds what aliases may unfold to.
const maxNodes = 1_000_000

// Error is a mistake on one line.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Errorf blames a node.
func Errorf(at *yaml.Node, format string, args ...any) error {
	return &Error{at.Line, fmt.Sprintf(format, args...)}
}

var opensAsJSON = regexp.MustCompile(`^[\s\[]*\{\s*"`)

// Parse returns a tree of mappings, sequences and scalars, with no alias.
func Parse(data []byte) (*yaml.Node, error) {
	// JSON may hold tabs and escapes that the YAML parser refuses.
	parse := parseYAML
	if opensAsJSON.Match(data) {
		parse = parseJSON
	}
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	budget := maxNodes
	return unfold(root, &budget, 0)
}

func parseYAML(data []byte) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil:
		return nil, syntaxError(err, data)
	}
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF):
	case err != nil:
		return nil, syntaxError(err, data)
	case second.Content[0].ShortTag() != "!!null":
		return nil, Errorf(&second, "a second document begins; a file holds one")
	}
	return first.Content[0], nil
}

// barePlaceholder is a value with more than a {{NAME}} in it and no quotes, which YAML takes for a mapping.
var barePlaceholder = regexp.MustCompile(`: +\{\{[^{}]*\}\} *[^\s,}#]|\{op: .*: [^'"\s{,][^'",\n]*\{\{`)

var tabIndent = regexp.MustCompile(`(?m)^ *\t+\S`)

func syntaxError(err error, data []byte) error {
	if at := barePlaceholder.FindIndex(data); at != nil {
		return &Error{lineAt(data, at[0]), "text that holds a {{NAME}} needs quotes round it"}
	}
	if at := tabIndent.FindIndex(data); at != nil {
		return &Error{lineAt(data, at[0]), "YAML is indented with spaces, not tabs"}
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// unfold copies the tree, and refuses what would be read as something other than it looks.
func unfold(node *yaml.Node, budget *int, depth int) (*yaml.Node, error) {
	const maxDepth = 100
	*budget--
	if *budget < 0 || depth > maxDepth {
		return nil, Errorf(node, "it holds too much, or is nested too deep")
	}
	if node.Kind == yaml.AliasNode {
		return unfold(node.Alias, budget, depth+1)
	}
	if name := placeholderIn(node); name != "" {
		text := Text("{{" + name + "}}")
		text.Line = node.Line
		return text, nil
	}
	if err := checkIntact(node); err != nil {
		return nil, err
	}
	copied := *node
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if copied.Content[i], err = unfold(child, budget, depth+1); err != nil {
			return nil, err
		}
	}
	return &copied, nil
}

// placeholderIn returns the name of a {{NAME}} that was written without quotes.
func placeholderIn(node *yaml.Node) string {
	isLoneKey := func(n *yaml.Node) bool {
		return n.Kind == yaml.MappingNode && len(n.Content) == 2 && isMissing(n.Content[1])
	}
	if isLoneKey(node) && isLoneKey(node.Content[0]) {
		return node.Content[0].Content[0].Value
	}
	return ""
}

func isMissing(value *yaml.Node) bool { return value.ShortTag() == "!!null" && value.Value == "" }

// checkIntact refuses a key that stands twice, and text that a comma or a # has cut short.
func checkIntact(node *yaml.Node) error {
	comment := node.LineComment
	if node.Kind == yaml.ScalarNode && node.Style == 0 && len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") {
		return Errorf(node, "%q would be dropped as a comment; put the text in quotes, or a space after the #", comment)
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		switch {
		case key.Kind != yaml.ScalarNode:
			return Errorf(key, "a key must be text; put a value that holds {{ }} in quotes")
		case seen[key.Value]:
			return Errorf(key, "%q is given twice", key.Value)
		case isMissing(pair[1]):
			return Errorf(key, "%q has no value; put text that holds a comma or a # in quotes, and write '' for none", key.Value)
		}
		seen[key.Value] = true
	}
	return nil
}

// Text makes a scalar that is a string.
func Text(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.Contains(text, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// AsText takes each number or boolean in the node as the text that was written: 007 stays 007, and 1.10 stays 1.10.
func AsText(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		AsText(child)
	}
}

// Get returns the value of a mapping's key, or nil.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	if at := indexOf(mapping, key); at >= 0 {
		return mapping.Content[at+1]
	}
	return nil
}

// Take is Get that also removes the key.
func Take(mapping *yaml.Node, key string) *yaml.Node {
	at, value := indexOf(mapping, key), Get(mapping, key)
	if at >= 0 {
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	}
	return value
}

// Add appends a key to a mapping.
func Add(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, Text(key), value)
}

func indexOf(mapping *yaml.Node, key string) int {
	for at := 0; mapping != nil && mapping.Kind == yaml.MappingNode && at < len(mapping.Content); at += 2 {
		if mapping.Content[at].Value == key {
			return at
		}
	}
	return -1
}

// Items returns the members of a sequence, and none for anything else.
func Items(sequence *yaml.Node) []*yaml.Node {
	if sequence == nil || sequence.Kind != yaml.SequenceNode {
		return nil
	}
	return sequence.Content
}

// Value returns the node as encoding/json would decode it, with numbers as json.Number.
func Value(node *yaml.Node) any {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(JSON(node)))
	decoder.UseNumber()
	// JSON writes only what can be read.
	_ = decoder.Decode(&value)
	return value
}

// YAML writes the tree.
func YAML(root *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return text.Bytes(), err
}
