package rows

import (
	"errors"
	"time"

	"jev/internal/fault"
	"jev/internal/text/date"
	"jev/observe"
)

// isoDate spells a date as a date field takes it.
func isoDate(text, order string) (string, *fault.Error) {
	const hint = "write dates as YYYY-MM-DD"
	day, err := date.Parse(observe.Fold(text), date.Order(order))
	if iso, whole := day.Format(time.DateOnly); whole {
		return iso, nil
	}
	ambiguous := fault.New(fault.BadInput, "the date %q is ambiguous: %v", text, err)
	switch {
	case errors.Is(err, date.ErrOrder):
		return "", ambiguous.WithHint("add --dates dmy or --dates mdy, or " + hint)
	case errors.Is(err, date.ErrShortYear):
		return "", ambiguous.WithHint(hint)
	}
	return "", fault.New(fault.BadInput, "%.40q is not a date", text).WithHint(hint)
}
