// Package scene words a moment of a run for a model, keeping what bears on the goal when not all fits.
package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers"
)

const (
	maxLabel = 160
	maxLine  = 600
	maxSteps = 24
)

// Scene is the state that a model is shown. The names of its keys appear in questions.
type Scene struct {
	Goal      string   `json:"goal"`
	Plan      []string `json:"plan,omitempty"`
	Page      Page     `json:"page"`
	Steps     []string `json:"steps_taken,omitempty"`
	Change    string   `json:"last_change,omitempty"`
	Objection string   `json:"not_finished_because,omitempty"`
}

// Page is what is on the screen.
type Page struct {
	URL      string   `json:"url"`
	Title    string   `json:"title,omitempty"`
	Notices  []string `json:"notices,omitempty"`
	Controls []string `json:"controls,omitempty"`
	Text     string   `json:"text,omitempty"`
}

// Of describes a request in about size characters of page text and as many of controls.
// Ranked is the result of Rank.
func Of(request providers.Request, ranked []int, size int, describe func(*observe.Element) string) Scene {
	page := request.Page
	return Scene{
		Goal: request.Goal,
		Page: Page{
			URL: observe.Clip(page.URL, 300), Title: observe.Clip(page.Title, maxLabel), Notices: notices(page),
			Controls: controls(page, ranked, size, describe), Text: strings.Join(Passages(request.Goal, page, size), "\n"),
		},
		Steps:     steps(request.History),
		Change:    observe.Clip(request.Delta, size/4),
		Objection: request.Objection,
	}
}

func notices(page *observe.Snapshot) []string {
	var lines []string
	if page.Prompt != nil {
		lines = append(lines, fmt.Sprintf("a %s box is waiting for an answer: %s", page.Prompt.Kind, page.Prompt.Message))
	}
	if page.Loading {
		lines = append(lines, "the page is still loading")
	}
	for _, dialog := range page.Dialogs {
		lines = append(lines, "dialog open: "+dialog.Name)
	}
	for _, message := range page.Messages {
		lines = append(lines, message.Kind+": "+message.Text)
	}
	lines = append(lines, page.Notes...)
	lines = lines[:min(len(lines), 12)]
	for i := range lines {
		lines[i] = observe.Clip(lines[i], 2*maxLabel)
	}
	return lines
}

func controls(page *observe.Snapshot, ranked []int, size int, describe func(*observe.Element) string) []string {
	lines := fit(ranked, size, func(i int) string { return describe(&page.Elements[i]) })
	if left := len(ranked) - len(lines); left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", left))
	}
	return lines
}

// fit takes lines in the order of best until size is used up, and returns them in the page's order.
func fit(best []int, size int, line func(int) string) []string {
	var kept []int
	for _, i := range best {
		if size -= len(line(i)); size < 0 {
			break
		}
		kept = append(kept, i)
	}
	slices.Sort(kept)
	lines := make([]string, len(kept))
	for n, i := range kept {
		lines[n] = line(i)
	}
	return lines
}

// Passages returns up to size characters of the page's lines: those in dialogs,
// on the screen, and near words of the goal.
func Passages(goal string, page *observe.Snapshot, size int) []string {
	lines := page.Lines()
	scores := Nearby(Relevance(goal, lines))
	line := -1
	for i, piece := range page.Text {
		if !piece.StartsLine && i > 0 {
			continue
		}
		if line++; line < len(scores) {
			scores[line] += weight(piece.InDialog, 8) + weight(!piece.Offscreen, 3) + weight(piece.Heading, 1)
		}
	}
	return fit(Best(scores), size, func(i int) string { return observe.Clip(lines[i], min(maxLine, size/4)) })
}

// Nearby shares each line's score with its neighbours, since a value stands beside its label.
func Nearby(scores []float64) []float64 {
	spread := slices.Clone(scores)
	for i, score := range scores {
		for j := max(0, i-1); j < min(len(scores), i+4); j++ {
			spread[j] = max(spread[j], 0.8*score)
		}
	}
	return spread
}

// Label names an element as a person would point at it.
func Label(el *observe.Element) string {
	label := el.Role + " " + Quote(el.Name)
	if el.Alias != "" {
		label += " (" + observe.Clip(el.Alias, maxLabel) + ")"
	}
	if el.Field != nil && el.Field.Group != "" && el.Field.Group != el.Name {
		label += " under " + Quote(el.Field.Group)
	}
	if el.Context != "" {
		label += " in " + Quote(el.Context)
	}
	return label
}

// Describe is Label and the element's state.
func Describe(el *observe.Element) string {
	parts := []string{Label(el)}
	note := func(holds bool, text string) {
		if holds {
			parts = append(parts, text)
		}
	}
	field := cmp.Or(el.Field, &observe.Field{})
	note(el.Checkable && el.Checked, "checked")
	note(el.Checkable && !el.Checked, "not checked")
	note(!el.Checkable && el.Value != "", "holds "+Quote(el.Value))
	note(el.Editable && el.Value == "", "empty")
	note(el.Editable && !slices.Contains([]string{"", "text", "textarea", "search", "editor"}, field.Type), "type "+field.Type)
	note(field.Required, "required")
	note(field.Invalid != "", "error "+Quote(field.Invalid))
	note(el.Current, "selected")
	note(el.Expanded, "open")
	note(el.HasPopup && !el.Expanded, "opens a menu")
	note(el.Hoverable, "opens on hover")
	note(el.Draggable, "draggable")
	note(el.InDialog, "in the dialog")
	note(el.Disabled, "disabled")
	note(el.Covered, "covered")
	return strings.Join(parts, ", ")
}

// Quote clips text and puts it in quotes, leaving its characters as they are.
func Quote(text string) string { return `"` + observe.Clip(text, maxLabel) + `"` }

func steps(history []providers.Step) []string {
	var lines []string
	for i := max(0, len(history)-maxSteps); i < len(history); i++ {
		step := history[i]
		line := fmt.Sprintf("%d. %s", i+1, Action(step.Op))
		switch {
		case !step.OK:
			line += ": failed, " + observe.Clip(step.Error, maxLabel)
		case !step.Changed:
			line += ": nothing changed"
		}
		lines = append(lines, line)
	}
	return lines
}

// Action words an op without its ref, which means nothing once the page has changed.
func Action(op act.Op) string {
	op.Ref = ""
	words := []string{op.Button, op.Op, op.Describe(), op.Dir, op.Action, op.URL, strings.Join(op.Keys, " "), strings.Join(op.Paths, ", ")}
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
		return Action(same) == Action(past) && past.Amount == op.Amount && (op.To == nil || past.To != nil && past.To.Ref == op.To.Ref)
	})
}
