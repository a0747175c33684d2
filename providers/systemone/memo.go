package systemone

import (
	"regexp"
	"slices"
	"strings"

	"jev/providers/internal/describe"
)

const (
	subGoalMet   = 0.8
	longGoal     = 25
	earlierSize  = 1500
	earlierLines = 200
)

var sequenceWords = regexp.MustCompile(`(?i)\b(then|after that|afterwards|finally|dann|danach|puis|ensuite|luego|después)\b|然后|\n`)

// memo is what one run carries from round to round. Its slices are never changed in place.
type memo struct {
	plan []string
	// met counts the sub-goals achieved. The proof of one may leave the page, so it is kept here.
	met int
	// earlier is text of pages that the run has seen, the latest first.
	earlier []string
	// shrinks counts how often the service found a request too long.
	shrinks int
	// withdrawn counts the steps withdrawn by the last round, once a round has begun.
	withdrawn int
	begun     bool
	// wantsAnswer is asked once, and surveyed is set after that.
	wantsAnswer, surveyed bool
	// openedTab is set once a step has opened a tab.
	openedTab  bool
	assistants any
}

// isLong reports whether a plan is worth the seconds that it takes.
func isLong(goal string) bool {
	return len(strings.Fields(goal)) >= longGoal || len(sequenceWords.FindAllString(goal, 2)) == 2
}

func (m *memo) advance(open []*question) {
	for _, subGoal := range open {
		if subGoal.yes < subGoalMet {
			return
		}
		m.met++
	}
}

func (m *memo) progress() []string {
	var lines []string
	for i, subGoal := range m.plan {
		mark := "later"
		if i < m.met {
			mark = "achieved"
		} else if i == m.met {
			mark = "now"
		}
		lines = append(lines, mark+": "+subGoal)
	}
	return lines
}

func (r *round) remember() {
	lines := describe.Passages(r.request.Goal, r.page, earlierSize)
	for _, line := range r.memo.earlier {
		if len(lines) < earlierLines && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	r.memo.earlier, r.memo.withdrawn, r.memo.openedTab = lines, len(r.request.Withdrawn), r.hasOtherTab()
	r.memo.begun = true
}

func (r *round) hasOtherTab() bool {
	return r.memo.openedTab || slices.ContainsFunc(r.page.Notes, func(note string) bool { return strings.Contains(strings.ToLower(note), "new tab") })
}
