package builtin

import (
	"regexp"
	"slices"
	"strconv"

	"jev/act"
	"jev/internal/text/date"
	"jev/providers/internal/values"
)

var monthTitle = regexp.MustCompile(`\pL+ \d{4}\b`)

// pickDate puts a date into a field that takes one only from its calendar.
func (t *turn) pickDate() []move {
	left := t.unplaced(len(t.clauses))
	at := slices.IndexFunc(left, func(i int) bool { return t.tokens[i].value != nil && wholeDay(t.tokens[i].text).Day > 0 })
	if at < 0 {
		return nil
	}
	i := left[at]
	var field *control
	var label fit
	for _, c := range t.where(func(c *control) bool {
		return c.Field != nil && c.Role == "textbox" && !c.Editable && !c.Disabled && !t.filled(c)
	}) {
		f, _ := t.label(c, i, i+1)
		if f.score += t.cue(c, i) + t.shapeFit(c, *t.tokens[i].value, i, i+1); f.score > label.score+margin {
			field, label = c, f
		}
	}
	if field == nil || t.looks >= maxLooks {
		return nil
	}
	if !t.tried[field.key()] {
		return []move{{kind: look, on: field, ops: []act.Op{field.op("click")}}}
	}
	want, shown := wholeDay(t.tokens[i].text), t.shownMonth()
	ahead := (want.Year-shown.Year)*12 + want.Month - shown.Month
	days := t.daysOfMonth()
	switch {
	case shown.Month == 0 || len(days) == 0:
		return nil
	case ahead == 0 && days[want.Day] != nil:
		return []move{{kind: fill, on: field, ops: []act.Op{days[want.Day].op("click")}, spends: []int{i}, names: label.tokens, clause: t.tokens[i].clause}}
	}
	turns := t.where(func(c *control) bool {
		return c.pressable() && !c.Submits && !c.Disabled && (ahead > 0 && c.name.opens("later") || ahead < 0 && c.name.opens("earlier"))
	})
	if len(turns) != 1 {
		return nil
	}
	return []move{{kind: look, ops: []act.Op{turns[0].op("click")}}}
}

func wholeDay(text string) date.Day {
	if day, ok := values.ParseDay(text); ok && day.Year > 0 {
		return day
	}
	return date.Day{}
}

// shownMonth reads the title of a calendar that shows a single month.
func (t *turn) shownMonth() (shown date.Day) {
	for _, line := range t.lines {
		if title := monthTitle.FindString(line); len(line) < len(title)+12 && wholeDay(title).Month > 0 {
			if shown.Month > 0 {
				return date.Day{}
			}
			shown = wholeDay(title)
		}
	}
	return shown
}

// daysOfMonth maps the ascending run of numbers from 1, which leaves out the neighbouring months' days.
func (t *turn) daysOfMonth() map[int]*control {
	days, last := map[int]*control{}, 0
	for _, c := range t.controls {
		n, err := strconv.Atoi(c.Name)
		switch {
		case err != nil || !c.pressable() || n == last:
		case n == last+1:
			days[n], last = c, n
		case last >= 28:
			return days
		}
	}
	if last < 28 {
		return nil
	}
	return days
}
