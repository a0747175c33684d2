package macros

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"jev/macros/internal/document"
)

// isLegacy reports whether a document is a macro file of jev-ultrafast-mcp, which has no version.
func isLegacy(root *yaml.Node) bool {
	if document.Get(root, "format") != nil {
		return false
	}
	hasTarget := func(step *yaml.Node) bool { return document.Get(step, "target") != nil }
	return document.Get(root, "start_url") != nil || document.Get(root, "created") != nil ||
		slices.ContainsFunc(document.Items(document.Get(root, "steps")), hasTarget)
}

func decodeLegacy(data []byte) (Macro, error) {
	var file struct {
		Name     string           `json:"name"`
		Goal     string           `json:"goal"`
		StartURL string           `json:"start_url"`
		Steps    []map[string]any `json:"steps"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Macro{}, fmt.Errorf("it is not a valid jev-ultrafast-mcp macro: %w", err)
	}
	var steps []any
	for _, step := range file.Steps {
		steps = append(steps, legacyStep(step))
	}
	// What was decoded can be encoded.
	converted, _ := json.Marshal(map[string]any{
		"format": 1, "name": file.Name, "goal": file.Goal, "url": file.StartURL, "steps": steps,
	})
	macro, err := decode(converted)
	if err != nil {
		return Macro{}, err
	}
	for _, name := range macro.Placeholders() {
		if name == "secret" {
			macro.Secrets = append(macro.Secrets, name)
		} else {
			macro.Params = append(macro.Params, Param{Name: name})
		}
	}
	return macro, nil
}

func legacyStep(old map[string]any) map[string]any {
	step := map[string]any{}
	maps.Copy(step, old)
	delete(step, "target")
	maps.DeleteFunc(step, func(key string, value any) bool { return value == nil || key == "submit" && value == false })
	target, _ := old["target"].(map[string]any)
	text := func(key string) string {
		value, _ := target[key].(string)
		return value
	}
	if target == nil || step["op"] == "scroll" {
		return step
	}
	for key, value := range map[string]string{"role": text("role"), "name": cmp.Or(text("name"), text("label"))} {
		if value != "" {
			step[key] = value
		}
	}
	if text("context") != "" {
		step["context"] = map[string]any{"words": text("context")}
	}
	return step
}
