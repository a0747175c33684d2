package describe

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/rank"
)

const (
	maxSteps   = 24
	maxChanges = 8
	// maxStepContext is enough to tell one row's step from another's.
	maxStepContext = 50
)

func steps(history []providers.Step) []string {
	var lines []string
	for i := max(0, len(history)-maxSteps); i < len(history); i++ {
		step := history[i]
		step.Op.Within = observe.Clip(step.Op.Within, maxStepContext)
		line := fmt.Sprintf("%d. %s", i+1, Action(step.Op))
		switch {
		case !step.OK:
			line += ": failed, " + observe.Clip(withoutFolders(step.Error, step.Op.Paths), 2*maxLabel)
		case !step.Changed:
			line += ": nothing changed"
		}
		if step.OK && i == len(history)-1 {
			line += answered(step.Receipt)
		}
		lines = append(lines, line)
	}
	return lines
}

// answered words a receipt. Its messages may be gone from the page by now.
func answered(receipt *act.Receipt) string {
	if receipt == nil {
		return ""
	}
	text := ""
	if receipt.Accepted {
		text = "; the site accepted it"
	}
	for _, message := range receipt.Messages[:min(len(receipt.Messages), maxChanges)] {
		text += "; the page said " + Quote(message.Text)
	}
	return text
}

// Action words an op without its ref, which means nothing once the page has changed.
func Action(op act.Op) string {
	op.Ref = ""
	words := []string{op.Button, op.Op, op.Describe(), op.Dir, op.Action, op.URL, strings.Join(op.Keys, " "), strings.Join(FileNames(op.Paths), ", ")}
	if text := op.Text + op.Value + strings.Join(op.Values, ", "); text != "" || op.Op == "type" {
		words = append(words, "with "+Quote(text))
	}
	if op.State != nil {
		words = append(words, map[bool]string{true: "on", false: "off"}[*op.State])
	}
	if op.Accept != nil {
		words = append(words, map[bool]string{true: "accepted", false: "dismissed"}[*op.Accept])
	}
	if op.Submit {
		words = append(words, "and Enter")
	}
	if op.X != nil && op.Y != nil {
		words = append(words, fmt.Sprintf("%g,%g", *op.X, *op.Y))
	}
	if op.By != nil {
		words = append(words, fmt.Sprint("by ", op.By))
	}
	for _, inner := range op.Do {
		words = append(words, "["+Action(inner)+"]")
	}
	if op.To != nil {
		words = append(words, "to "+op.To.Describe())
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// Among reports whether op is one of the steps taken at this URL. El is its target, if it has one.
func Among(steps []providers.Step, url string, op act.Op, el *observe.Element) bool {
	return slices.ContainsFunc(steps, func(step providers.Step) bool {
		past := step.Op
		if past.Op != op.Op || past.Ref != op.Ref && (past.Name == "" || op.Ref == "") || step.URL != url {
			return false
		}
		if op.Ref != "" {
			// A ref alone would miss a control that was drawn again, and meet another in a new document.
			if el == nil || el.Role != past.Role || el.Name != past.Name || past.Ref != op.Ref && el.Context != past.Within {
				return false
			}
		}
		same := op
		same.Target, same.To = past.Target, past.To
		return Action(same) == Action(past) && slices.Equal(op.Paths, past.Paths) &&
			past.Amount == op.Amount && (op.To == nil || past.To != nil && past.To.Ref == op.To.Ref)
	})
}

// FileNames leaves out the folders, which say more about the user than a model needs.
func FileNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		name := filepath.Base(path)
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s (%d)", filepath.Base(path), n)
		}
		names = append(names, name)
	}
	return names
}

func withoutFolders(text string, paths []string) string {
	for _, path := range paths {
		text = strings.ReplaceAll(text, path, filepath.Base(path))
	}
	return text
}

// change says in words what the last steps did, as far as the page itself does not show it.
func change(previous, page *observe.Snapshot) []string {
	if previous == nil {
		return nil
	}
	if previous.Document != page.Document || previous.URL != page.URL {
		return []string{"this page opened"}
	}
	appeared, gone := rank.Appeared(previous, page), rank.Appeared(page, previous)
	known := map[string]bool{}
	for _, line := range previous.Lines() {
		known[line] = true
	}
	var came, went, text []string
	for _, el := range page.Elements {
		if appeared[el.Ref] {
			came, known[el.Name] = append(came, el.Name), true
		}
	}
	for _, el := range previous.Elements {
		if gone[el.Ref] {
			went = append(went, el.Name)
		}
	}
	for _, line := range page.Lines() {
		if !known[line] {
			text = append(text, line)
		}
	}
	return slices.Concat(some("new controls", came), some("controls gone", went), some("new text", text))
}

func some(kind string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	line := kind + ": " + observe.Clip(strings.Join(items[:min(len(items), maxChanges)], separator), 2*maxLabel)
	if len(items) > maxChanges {
		line += fmt.Sprintf(", and %d more", len(items)-maxChanges)
	}
	return []string{line}
}
