package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

func parseJSON(data []byte) (*yaml.Node, error) {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return nil, &Error{lineAt(data, int(syntax.Offset)), "it is not valid JSON: " + syntax.Error()}
	}
	reader := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	reader.UseNumber()
	return reader.node(), nil
}

// jsonReader reads JSON that is known to be valid.
type jsonReader struct {
	*json.Decoder
	data []byte
	// line is that of the offset counted.
	line, counted int
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.Token()
	offset := int(r.InputOffset())
	r.line += bytes.Count(r.data[r.counted:offset], []byte("\n"))
	r.counted = offset
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.More() {
			node.Content = append(node.Content, r.node())
		}
		_, _ = r.Token()
	case string:
		node = Text(token)
		node.Line = r.line
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node
}

// JSON writes the tree with its keys in order. A node in the flow style takes one line.
func JSON(root *yaml.Node) []byte {
	var text bytes.Buffer
	writeJSON(&text, root, "\n")
	return text.Bytes()
}

// writeJSON takes what begins a line at this depth, or "" inside a line.
func writeJSON(text *bytes.Buffer, node *yaml.Node, margin string) {
	if node.Kind == yaml.ScalarNode {
		writeScalar(text, node)
		return
	}
	brackets, stride := "[]", 1
	if node.Kind == yaml.MappingNode {
		brackets, stride = "{}", 2
	}
	inner, comma := margin+"  ", ","
	if margin == "" || node.Style == yaml.FlowStyle || len(node.Content) == 0 {
		margin, inner, comma = "", "", ", "
	}
	text.WriteByte(brackets[0])
	for at := 0; at < len(node.Content); at += stride {
		if at > 0 {
			text.WriteString(comma)
		}
		text.WriteString(inner)
		if node.Kind == yaml.MappingNode {
			writeString(text, node.Content[at].Value)
			text.WriteString(": ")
		}
		writeJSON(text, node.Content[at+stride-1], inner)
	}
	text.WriteString(margin + brackets[1:])
}

// writeScalar writes as text a number that JSON has no spelling for, such as 007.
func writeScalar(text *bytes.Buffer, node *yaml.Node) {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		text.WriteString("null")
	case (tag == "!!bool" || tag == "!!int" || tag == "!!float") && json.Valid([]byte(strings.ToLower(node.Value))):
		text.WriteString(strings.ToLower(node.Value))
	default:
		writeString(text, node.Value)
	}
}

func writeString(text *bytes.Buffer, value string) {
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	// A string can always be encoded.
	_ = encoder.Encode(value)
	text.Truncate(text.Len() - len("\n"))
}
