package toolbox

import (
	"context"
	"fmt"
	"strings"

	"jev/act/runner"
	"jev/internal/origin"
	"jev/observe"
)

const (
	maxFound = 40
	// snippet is how many characters of a long line show around a match.
	snippet = 200
)

// findOnPage searches the redacted page, so that guessing cannot spell a secret out.
func (t *Toolbox) findOnPage(ctx context.Context, s *runner.Step) error {
	snap, err := s.Read(ctx, observe.Query{Role: s.Op.Role})
	if err == nil {
		err = s.MayRead(ctx, origin.Of(snap.URL))
	}
	if err != nil {
		return err
	}
	snap, t.shownRefs = snap.Redacted(t.Secrets), snap.Document
	wanted := observe.Fold(s.Op.Text)
	var found []string
	named := map[string]bool{}
	for _, el := range snap.Within(s.Op.Within, func(el *observe.Element) bool {
		return (s.Op.Role == "" || s.Op.Role == el.Role) && strings.Contains(observe.Fold(el.Name+" "+el.Alias+" "+el.Value), wanted)
	}) {
		found, named[el.Name] = append(found, describeFound(el)), true
	}
	if s.Op.Role == "" && s.Op.Within == "" {
		for _, line := range snap.Lines() {
			if before, _, holds := strings.Cut(observe.Fold(line), wanted); holds && !named[line] {
				found = append(found, fmt.Sprintf("text %q", around(line, len([]rune(before)))))
			}
		}
	}
	lines := append([]string{fmt.Sprintf("%d found", len(found))}, found[:min(len(found), maxFound)]...)
	if len(found) > maxFound {
		lines[0] += fmt.Sprintf("; the first %d:", maxFound)
	}
	s.Output = printableLines(strings.Join(lines, "\n"))
	return nil
}

func describeFound(el *observe.Element) string {
	line := fmt.Sprintf("%s %q", el.Role, observe.Clip(el.Name, snippet))
	// What is no control has a ref only until the next walk.
	if !el.Incidental {
		line = el.Ref + " " + line
	}
	if value := shownBy(el); el.Field != nil && value != "" {
		line += " ▸ " + observe.Clip(value, snippet)
	}
	if el.Context != "" {
		line += "  @" + el.Context
	}
	return line
}

// around cuts a long line down to the part near a character.
func around(line string, at int) string {
	runes := []rune(line)
	if from := min(at-snippet/3, len(runes)-snippet); from > 0 {
		line = "…" + string(runes[from:])
	}
	return observe.Clip(line, snippet+1)
}
