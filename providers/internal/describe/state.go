// Package describe words a moment of a run for a model, keeping what bears on the goal when not all fits.
package describe

import (
	"fmt"
	"slices"
	"strings"

	"jev/observe"
	"jev/providers"
	"jev/providers/internal/rank"
)

const (
	maxLine    = 600
	maxNotices = 12
	separator  = " | "
)

// State is what a model is shown. The names of its keys appear in questions.
type State struct {
	Goal      string   `json:"goal"`
	Plan      []string `json:"plan,omitempty"`
	Page      Page     `json:"page"`
	Steps     []string `json:"steps_taken,omitempty"`
	Change    []string `json:"last_change,omitempty"`
	Objection string   `json:"not_finished_because,omitempty"`
}

// Page is what is on the screen.
type Page struct {
	URL      string   `json:"url"`
	Title    string   `json:"title,omitempty"`
	Notices  []string `json:"notices,omitempty"`
	Controls []string `json:"controls,omitempty"`
	// Others are the names of the links and buttons that are in neither Controls nor Text.
	Others string `json:"other_controls,omitempty"`
	Text   string `json:"text,omitempty"`
	// Drawn are canvases and shapes, whose content is in neither.
	Drawn []string `json:"drawn,omitempty"`
}

// Request describes a request in about size characters of page text and as many of controls.
// Ranked is the result of rank.Elements. A control for which line returns "" is only named.
func Request(request providers.Request, ranked []int, size int, line func(*observe.Element) string) State {
	page := request.Page
	shown := Page{
		URL: observe.Clip(page.URL, 300), Title: observe.Clip(page.Title, maxLabel), Notices: notices(page),
		Text: strings.Join(Passages(request.Goal, page, size), "\n"),
	}
	shown.addControls(page, ranked, size, line)
	return State{
		Goal: request.Goal, Page: shown, Objection: request.Objection,
		Steps: steps(request.History), Change: change(request.Previous, page),
	}
}

// IfStateful is Element for a control that has more to tell than its name, and otherwise "".
func IfStateful(el *observe.Element) string {
	plain := *el
	plain.InDialog, plain.Draggable = false, false
	if el.Field == nil && !el.Submits && states(&plain) == nil {
		return ""
	}
	return Element(el)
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
	lines = lines[:min(len(lines), maxNotices)]
	for i := range lines {
		lines[i] = observe.Clip(lines[i], 2*maxLabel)
	}
	return lines
}

func (p *Page) addControls(page *observe.Snapshot, ranked []int, size int, line func(*observe.Element) string) {
	var full, named []int
	covered, seen := 0, map[string]bool{}
	for _, i := range ranked {
		switch el := &page.Elements[i]; {
		case el.Covered && el.Role != "file":
			covered++
		case line(el) != "":
			full = append(full, i)
		case !seen[el.Name] && !strings.Contains(p.Text, el.Name):
			seen[el.Name], named = true, append(named, i)
		}
	}
	p.Controls = fit(full, size, func(i int) string { return line(&page.Elements[i]) })
	p.Others = strings.Join(fit(named, size/4, func(i int) string { return observe.Clip(page.Elements[i].Name, maxLabel) }), separator)
	if left := len(full) - len(p.Controls); left > 0 {
		p.Controls = append(p.Controls, fmt.Sprintf("and %d more", left))
	}
	if covered > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%d controls are covered by a dialog, menu or banner", covered))
	}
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
	passages := page.Passages()
	lines := make([]string, len(passages))
	for i, passage := range passages {
		lines[i] = passage.Text
	}
	scores := rank.Nearby(rank.Relevance(goal, lines))
	for i, passage := range passages {
		first := passage.First
		scores[i] += rank.Weight(first.InDialog, 8) + rank.Weight(!first.Offscreen, 3) + rank.Weight(first.Heading, 1)
	}
	return fit(rank.Best(scores), size, func(i int) string { return observe.Clip(lines[i], min(maxLine, size/4)) })
}
