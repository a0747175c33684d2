package evals

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"jev/internal/fault"
	"jev/internal/textfile"
)

const maxDocumentBytes = 16 << 20

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// readDocument reads JSON or YAML into the values of decoded JSON.
func readDocument(path string) (document any, err error) {
	data, err := textfile.Read(path, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	// YAML would read most JSON, but not the surrogate pairs that JSON writers escape emoji as.
	if json.Valid(data) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		return document, decoder.Decode(&document)
	}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, fault.New(fault.BadInput, "it is neither JSON nor YAML: %s", strings.TrimPrefix(err.Error(), "yaml: ")).
			WithHint("indent with plain spaces, quote a value that holds a colon, and leave out ``` fences and // comments")
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, errors.New("it holds a second document after ---; put all the tasks in one list")
	}
	if err := keepSpelling(&root); err != nil {
		return nil, err
	}
	return document, root.Decode(&document)
}

// keepSpelling stops YAML from turning the postcode 01234 into 668, 1.10 into 1.1, or a date into a time.
func keepSpelling(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode {
		return fmt.Errorf("line %d: a value that starts with {{ needs quotes around it", node.Line)
	}
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		plainInteger := child.Tag == "!!int" && jsonNumber.MatchString(child.Value) && !isKey
		if child.Tag == "!!float" || child.Tag == "!!timestamp" || child.Tag == "!!int" && !plainInteger {
			child.Tag = "!!str"
		}
		if err := keepSpelling(child); err != nil {
			return err
		}
	}
	return nil
}

// convert moves decoded JSON into a struct.
func convert(value, into any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
