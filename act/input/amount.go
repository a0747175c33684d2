package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	bareAmount = regexp.MustCompile(`^[\p{Sc}\pZ+-]*[\d.,'\pZ]+[\p{Sc}\pZ%]*$`)
	figures    = regexp.MustCompile(`(^[.,])?\d([\d.,'’\pZ]*\d)?`)
	// The two ways to write a number, each with its whole part and its fraction.
	notations = []*regexp.Regexp{
		regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[,'’\pZ]\d{3})+)(?:\.(\d+))?$`),
		regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[.'’\pZ]\d{3})+)(?:,(\d+))?$`),
	}
)

// Digits of this length or more may be a phone number or a code, which a field gives a prefix.
const shortestCode = 6

// amount is one way to read a number.
type amount struct {
	value       float64
	hasFraction bool
}

// amountsOf reads the only number in a text. "1,500" has two readings, and a date or a phone number has none.
func amountsOf(text string) []amount {
	places := figures.FindAllStringIndex(text, 2)
	if len(places) != 1 {
		return nil
	}
	sign := ""
	if strings.ContainsAny(text[:places[0][0]], "-−") {
		sign = "-"
	}
	var readings []amount
	for _, notation := range notations {
		parts := notation.FindStringSubmatch(text[places[0][0]:places[0][1]])
		if parts == nil {
			continue
		}
		if value, err := strconv.ParseFloat(sign+essence(parts[1])+"."+parts[2], 64); err == nil {
			readings = append(readings, amount{value, parts[2] != ""})
		}
	}
	return readings
}

// sameAmount compares by value, because as text 1,5 would be 15, and 5 would be in 50.
// It leaves to the caller what is no amount, or may be a code.
func sameAmount(want, got string) (same, judged bool) {
	wanted, held := amountsOf(want), amountsOf(got)
	if !bareAmount.MatchString(want) || wanted == nil {
		return false, false
	}
	if _, err := strconv.ParseFloat(want, 64); err == nil {
		wanted = wanted[:1]
	}
	digits := essence(want)
	isWhole := func(a amount) bool { return !a.hasFraction }
	mayBeCode := len(digits) >= shortestCode && wanted[0].value >= 0 && isWhole(wanted[0])
	switch {
	case mayBeCode && (held == nil || slices.ContainsFunc(held, isWhole)):
		return false, false
	case held == nil:
		// A mask may part the digits, as in 12/31.
		return want == digits && essence(got) == digits, true
	}
	return slices.ContainsFunc(wanted, func(a amount) bool {
		return slices.ContainsFunc(held, func(b amount) bool { return a.value == b.value })
	}), true
}
