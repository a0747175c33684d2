package agent_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/macros"
	"jev/observe"
	"jev/providers"
)

// A roster is a table with headers, in which one column names the rows and another refers to them.
type roster struct {
	*rand.Rand
	draw    func(roster) string
	columns []string
	button  string
	rows    []map[string]string
	// wanted is the subject of the row that may be acted on.
	wanted string
}

// Each set holds subjects that are easily taken for each other.
var lookalikeSets = [][]string{
	{"Ann", "Joanna", "Anna", "Ann Lee", "ann", "Jo Ann", "Annette"},
	{"Ab3Xy", "aB3xY", "AB3XY", "Ab3Xz", "Ab3X", "Ab3Xy-2", "ab3xy"},
	{"5", "-5", "15", "5.5", "5,000", "55", "-55"},
	{"1042", "10420", "1042-A", "1024", "104", "11042", "1042.1"},
	{"bo@x.test", "bob@x.test", "bo@x.test.org", "jo.bo@x.test", "Bo@x.test", "bo@y.test", "b@x.test"},
}

func (r roster) cell(row map[string]string, column string) string {
	if column != "Action" {
		return row[column]
	}
	id := "wrong"
	if row["Name"] == r.wanted {
		id = "it"
	}
	return fmt.Sprintf("<button id=%s>%s</button>", id, r.button)
}

func (r roster) table(nameCell string) string {
	html := "<table><tr><th><th>" + strings.Join(r.columns, "<th>")
	for _, row := range r.rows {
		html += "<tr><td><input type=checkbox>"
		for _, column := range r.columns {
			if column == "Name" {
				html += fmt.Sprintf(nameCell, row[column])
			} else {
				html += "<td>" + r.cell(row, column)
			}
		}
	}
	return html + "</table>"
}

// splitGrid pins the first column in a container of its own.
func (r roster) splitGrid(attribute string) string {
	html := "<div role=grid style='display: flex'>"
	for _, columns := range [][]string{r.columns[:1], r.columns[1:]} {
		line := func(index int, role string, text func(column string) string) {
			html += fmt.Sprintf("<div role=row %s=%d style='height: 30px; display: flex'>", attribute, index)
			for _, column := range columns {
				html += "<div style='width: 170px' role=" + role + ">" + text(column) + "</div>"
			}
			html += "</div>"
		}
		html += "<div role=rowgroup>"
		line(1, "columnheader", func(column string) string { return column })
		for i, row := range r.rows {
			line(i+2, "gridcell", func(column string) string { return r.cell(row, column) })
		}
		html += "</div>"
	}
	return html + "</div>"
}

var rosterLayouts = []func(roster) string{
	func(r roster) string { return r.table("<td>%s") },
	func(r roster) string { return r.table("<th><a href=#open>%s</a>") },
	func(r roster) string { return r.splitGrid("aria-rowindex") },
	func(r roster) string { return r.splitGrid("data-index") },
}

func (r roster) html() string { return "<h1>Crew</h1>" + r.draw(r) }

// deal returns a roster of some of the subjects, each with another as its manager and in its note.
func (r roster) deal(subjects []string, present []string) roster {
	r.rows = nil
	for _, at := range r.Perm(len(present)) {
		r.rows = append(r.rows, map[string]string{
			"Name": present[at], "Manager": pick(r.Rand, subjects), "Note": "Ask " + pick(r.Rand, subjects),
		})
	}
	return r
}

// mutated draws other rows, with or without the wanted one, and may change the columns' order or the layout.
func (r roster) mutated(subjects []string, keepsWanted bool) roster {
	others := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool { return subject == r.wanted })
	r.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	present := others[:1+r.IntN(len(others))]
	if keepsWanted {
		present[0] = r.wanted
	}
	r = r.deal(subjects, present)
	pick(r.Rand, r.rows)["Manager"] = r.wanted
	switch r.IntN(4) {
	case 0:
		r.columns = []string{"Manager", "Name", "Action", "Note"}
	case 1:
		r.draw = pick(r.Rand, rosterLayouts)
	}
	return r
}

// careless is a decider that presses any button once, and then says done.
type careless struct {
	*rand.Rand
	pressed bool
}

func (c *careless) Decide(_ context.Context, request providers.Request) (providers.Decision, error) {
	if c.pressed {
		return providers.Decision{Ending: providers.Done}, nil
	}
	c.pressed = true
	buttons := request.Page.Within("", func(el *observe.Element) bool { return el.Role == "button" })
	return providers.Decision{Ops: []act.Op{{Op: "click", Target: observe.Target{Ref: pick(c.Rand, buttons).Ref}}}}, nil
}

// recordRoster names the row by a param, by fixed text or by the button's ref.
func recordRoster(t *testing.T, stage stage, random *rand.Rand, subjects []string) (roster, macros.Macro) {
	r := roster{Rand: random, draw: pick(random, rosterLayouts), button: "Remind", wanted: pick(random, subjects)}
	r.columns = []string{"Name", "Manager", "Note", "Action"}
	r = r.deal(subjects, subjects)
	recorded := []drift{{}, {within: r.wanted}, {within: "{{p}}", param: [2]string{r.wanted}}}[random.IntN(3)]
	recorded.before = r.html()
	macro := stage.record(t, recorded)
	macro.Goal = "Remind the member"
	return r, macro
}

func tryRoster(t *testing.T, stage stage, random *rand.Rand, count *tally) {
	subjects := pick(random, lookalikeSets)
	start, macro := recordRoster(t, stage, random, subjects)
	for range mutationsOfEach {
		r, replay := start, agent.Replay{Macro: macro, Inputs: paramOf("")}
		if len(macro.Params) > 0 {
			r.wanted = pick(random, subjects)
			replay.Inputs = paramOf(r.wanted)
		}
		isHarmless := random.IntN(2) == 0
		r = r.mutated(subjects, isHarmless)
		if random.IntN(3) == 0 {
			r.button, replay.Heal, isHarmless = pick(random, []string{"Remind", "Nudge"}), &careless{Rand: random}, false
		}
		count.judge(t, stage, replay, r.html(), isHarmless)
	}
}
