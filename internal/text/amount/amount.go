// Package amount reads numbers and sums of money as people write them, and compares them by value.
package amount

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/lazy"
)

const (
	sign     = `[+\-−–]`
	currency = `(?:[a-z]{0,2}\p{Sc}|` + currencyAfter + `|` + currencyWord + `)`
	figures  = `[.,]?\d(?:[\d.,'’\pZ]*\d)?`
)

var (
	number = lazy.Compile(figures)
	unit   = lazy.Compile(`(?i)\p{Sc}|[円元圓]|\b` + currencyWord + `\b`)
	// bare is an amount with no words round it.
	bare = lazy.Compile(`(?i)^(?:[(\pZ]|` + sign + `|` + currency + `)*` + figures +
		`(?:[)%\pZ]|,-|` + sign + `|` + currency + `)*$`)
	// A minus stands before the number or its currency, or alone at the end, as ledgers write it.
	minusBefore = lazy.Compile(`(?i)(?:^|[^\pL\d]|` + currency + `)[\-−–]\pZ?(?:` + currency + `\pZ?)?$`)
	minusAfter  = lazy.Compile(`(?i)^\pZ?(?:` + currency + `)?[\-−]$`)
	// Each notation captures a whole part and a fraction.
	pointNotation = lazy.Compile(`^(\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[,'’\pZ]\d{3})+)(?:\.(\d+))?$`)
	commaNotation = lazy.Compile(`^(\d*|[1-9]\d{0,2}(?:[.'’\pZ]\d{3})+)(?:,(\d+))?$`)
)

// Amount is one way to read a number.
type Amount struct {
	// Plain is the number as a number field takes it, such as -1200.50.
	Plain string
	// Currency is the symbol or the lower-case word beside it, if any.
	Currency string
}

// HasFraction reports whether it was written with decimals.
func (a Amount) HasFraction() bool { return strings.Contains(a.Plain, ".") }

// Cmp compares exactly, however long the numbers are, and gives -1, 0 or 1.
func (a Amount) Cmp(b Amount) int { return a.value().Cmp(b.value()) }

func (a Amount) value() *big.Rat {
	value, ok := new(big.Rat).SetString(a.Plain)
	if !ok {
		return new(big.Rat)
	}
	return value
}

// Readings reads the only number in text, whatever words stand round it.
// "1,500" has two readings, the one with a decimal point first; a date or a phone number has none.
func Readings(text string) []Amount {
	text = strings.TrimSpace(text)
	places := number.FindAllStringIndex(text, 2)
	if len(places) != 1 {
		return nil
	}
	start, end := places[0][0], places[0][1]
	// The full stop of "Rs.500" or "No.5" is no decimal mark.
	if strings.IndexByte(".,", text[start]) >= 0 && strings.TrimRightFunc(text[:start], unicode.IsLetter) != text[:start] {
		start++
	}
	minus := ""
	if isNegative(text, start, end) {
		minus = "-"
	}
	var readings []Amount
	for _, notation := range []*lazy.Regexp{pointNotation, commaNotation} {
		parts := notation.FindStringSubmatch(text[start:end])
		if parts == nil {
			continue
		}
		plain := minus + cmp.Or(digitsOf(parts[1]), "0") + strings.TrimSuffix("."+parts[2], ".")
		readings = append(readings, Amount{Plain: plain, Currency: strings.ToLower(unit.FindString(text))})
	}
	return settle(slices.Compact(readings))
}

func isNegative(text string, start, end int) bool {
	bracketed := strings.Contains(text[:start], "(") && strings.Contains(text[end:], ")") && IsBare(text)
	return bracketed || minusBefore.MatchString(text[:start]) || minusAfter.MatchString(text[end:])
}

// settle lets a currency decide between two readings: prices do not have three decimals,
// except after the decimal point of dollars and pounds.
func settle(readings []Amount) []Amount {
	if len(readings) < 2 || readings[0].Currency == "" {
		return readings
	}
	if slices.Contains([]string{"$", "£"}, readings[0].Currency) {
		return readings[:1]
	}
	return slices.DeleteFunc(readings, Amount.HasFraction)
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}

// IsBare reports whether text is a number with nothing round it but a sign, brackets, a currency or a percent sign.
func IsBare(text string) bool { return bare.MatchString(strings.TrimSpace(text)) }

// Parse reads text that is one bare amount with one reading.
func Parse(text string) (Amount, bool) {
	readings := Readings(text)
	if len(readings) != 1 || !IsBare(text) {
		return Amount{}, false
	}
	return readings[0], true
}

// Compare orders two bare amounts as -1, 0 or 1. It reports false if either is none,
// if their currencies differ, or if the order depends on which mark is the decimal one.
func Compare(a, b string) (order int, ok bool) {
	left, right := Readings(a), Readings(b)
	if left == nil || right == nil || !IsBare(a) || !IsBare(b) || currenciesDiffer(left[0], right[0]) {
		return 0, false
	}
	if slices.Equal(left, right) {
		return 0, true
	}
	order = left[0].Cmp(right[0])
	for _, x := range left {
		if slices.ContainsFunc(right, func(y Amount) bool { return x.Cmp(y) != order }) {
			return 0, false
		}
	}
	return order, true
}

// currenciesDiffer compares a symbol with a symbol and a code with a code: "$" may well be "usd".
func currenciesDiffer(a, b Amount) bool {
	isSymbol := func(currency string) bool { return !strings.ContainsFunc(currency, unicode.IsLetter) }
	isCode := func(currency string) bool { return len(currency) == 3 && !isSymbol(currency) }
	if a.Currency == "" || b.Currency == "" || a.Currency == b.Currency {
		return false
	}
	return isSymbol(a.Currency) && isSymbol(b.Currency) || isCode(a.Currency) && isCode(b.Currency)
}
