package assert

import (
	"fmt"
	"strings"

	"jev/internal/text/amount"
	"jev/internal/text/date"
	"jev/observe"
)

// valueIs holds a string to each of the comparisons that the check gives.
func valueIs(c Check, _ *observe.Snapshot) (verdict, string) {
	value := *c.Value
	var details []string
	for _, comparison := range []struct {
		name  string
		other *string
		holds func(value, other string) verdict
	}{
		{"equals", c.Equals, isEqual},
		{"contains", c.Contains, func(value, part string) verdict { return verdictOf(containsFolded(value, part)) }},
		{"is above", c.Above, func(value, other string) verdict { return hasOrder(value, other, 1) }},
		{"is below", c.Below, func(value, other string) verdict { return hasOrder(value, other, -1) }},
	} {
		if comparison.other == nil {
			continue
		}
		claim := fmt.Sprintf("%q %s %q", value, comparison.name, *comparison.other)
		switch comparison.holds(value, *comparison.other) {
		case no:
			return no, "it is not so that " + claim
		case unread:
			return unread, "it cannot be told whether " + claim + ": give two amounts, or two dates as YYYY-MM-DD"
		default:
			details = append(details, claim)
		}
	}
	return yes, strings.Join(details, ", and ")
}

func compareByValue(a, b string) (order int, ok bool) {
	if order, ok := date.Compare(a, b); ok {
		return order, true
	}
	return amount.Compare(a, b)
}

func isEqual(value, other string) verdict {
	if order, ok := compareByValue(value, other); ok {
		return verdictOf(order == 0)
	}
	return verdictOf(observe.Fold(value) == observe.Fold(other))
}

func hasOrder(value, other string, want int) verdict {
	order, ok := compareByValue(value, other)
	if !ok {
		return unread
	}
	return verdictOf(order == want)
}
