package macros

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// isLegacy reports whether a document is a macro file of jev-ultrafast-mcp, which has no version.
func isLegacy(document map[string]any) bool {
	if _, versioned := document["format"]; versioned {
		return false
	}
	steps, _ := document["steps"].([]any)
	return document["start_url"] != nil || document["created"] != nil || slices.ContainsFunc(steps, func(item any) bool {
		step, _ := item.(map[string]any)
		return step["target"] != nil
	})
}

func decodeLegacy(data []byte) (Macro, error) {
	var file struct {
		Name     string           `json:"name"`
		Goal     string           `json:"goal"`
		StartURL string           `json:"start_url"`
		Steps    []map[string]any `json:"steps"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Macro{}, fmt.Errorf("is not a valid jev-ultrafast-mcp macro: %w", err)
	}
	var steps []any
	for _, step := range file.Steps {
		steps = append(steps, legacyStep(step))
	}
	macro, err := decodeDocument(map[string]any{"format": 1.0, "name": file.Name, "goal": file.Goal, "url": file.StartURL, "steps": steps})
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
