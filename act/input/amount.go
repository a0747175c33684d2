package input

import (
	"slices"
	"strconv"

	"jev/internal/text/amount"
	"jev/observe"
)

// Digits of this length or more may be a phone number or a code, which a field gives a prefix.
const shortestCode = 6

// sameAmount compares by value, because as text 1,5 would be 15, and 5 would be in 50.
// It leaves to the caller what is no amount, or may be a code.
func sameAmount(want, got string) (same, judged bool) {
	wanted, held := amount.Readings(want), amount.Readings(got)
	if !amount.IsBare(want) || wanted == nil {
		return false, false
	}
	if _, err := strconv.ParseFloat(want, 64); err == nil {
		wanted = wanted[:1]
	}
	digits := observe.Letters(want)
	isWhole := func(a amount.Amount) bool { return !a.HasFraction() }
	mayBeCode := len(digits) >= shortestCode && wanted[0].Plain[0] != '-' && isWhole(wanted[0])
	switch {
	case mayBeCode && (held == nil || slices.ContainsFunc(held, isWhole)):
		return false, false
	case held == nil:
		// A mask may part the digits, as in 12/31.
		return want == digits && observe.Letters(got) == digits, true
	}
	return slices.ContainsFunc(wanted, func(a amount.Amount) bool {
		return slices.ContainsFunc(held, func(b amount.Amount) bool { return a.Cmp(b) == 0 })
	}), true
}
