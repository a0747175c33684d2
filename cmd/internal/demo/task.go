package demo

import (
	"jev/assert"
	"jev/internal/placeholder"
)

// Goal is the task of the demo. The bookings below fill it in.
const Goal = "Book a crossing from {{from}} to {{to}} on {{date}} for {{passengers}} passengers. " +
	"We'd like the {{sailing}} sailing, with space for a bike. It's under {{name}}, {{email}}."

// FirstBooking is for the run.
func FirstBooking() map[string]string {
	return map[string]string{
		"from": "Port Ellery", "to": "Gannet Isle", "date": "2031-06-14", "passengers": "3",
		"sailing": "09:40", "name": "Ada Brandt", "email": "ada@example.org",
	}
}

// SecondBooking is for the replay.
func SecondBooking() map[string]string {
	return map[string]string{
		"from": "Whitesand", "to": "Skerry Point", "date": "2031-08-02", "passengers": "5",
		"sailing": "17:45", "name": "Kofi Mensah", "email": "kofi@example.org",
	}
}

// GoalFor is the goal as it reads for a booking.
func GoalFor(booking map[string]string) string {
	return placeholder.Expand(Goal, func(name string) (string, bool) { return booking[name], true })
}

// Checks prove that the ticket holds all that the goal asked for.
func Checks() []assert.Check {
	return []assert.Check{
		{Type: "text_contains", Text: "Your seats are reserved {{from}} to {{to}}"},
		{Type: "text_contains", Text: "{{date}} at {{sailing}}"},
		{Type: "text_contains", Text: "{{name}} Ticket sent to {{email}}"},
		{Type: "text_contains", Text: "Passengers {{passengers}} On board Bicycle"},
	}
}

// Flow is a chore as a user would write it. It starts on the timetable.
const Flow = `steps:
  - op: each
    where: {Ship: Fulmar}
    as: sailing
    do:
      - {op: click, name: Hold a seat}
      - {op: get, role: status, pattern: 'Reference (\S+)', as: reference}
      - {op: emit, values: {leaves: '{{sailing.Leaves}}', reference: '{{reference}}'}}
checks:
  - {type: text_contains, text: A seat is held}`
