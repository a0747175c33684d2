package rows

import (
	"math/big"
	"strconv"
	"strings"

	"jev/internal/text/lazy"
)

// A spreadsheet computes with 15 digits. What a file holds past them is the noise of binary fractions.
const significantDigits = 15

var (
	wholeNumber = lazy.Compile(`^-?\d+$`)
	// moneyLike is a number dressed in nothing but a sign, brackets, a currency and thousands marks.
	moneyLike = lazy.Compile(`^[\s(\-\p{Sc}]*([\d,]*\.?\d+)\.?[\s)\-\p{Sc}]*$`)
	figures   = lazy.Compile(`\d+(\.\d+)?`)
	exponent  = lazy.Compile(`\dE[+-]\d`)
	letter    = lazy.Compile(`\pL`)
)

// numberTexts returns what to type for a number as it is shown and as it is stored, and whether the two are one value.
// The sign always comes from what is stored, since a format may show it by brackets or by colour.
func numberTexts(shownText, storedText string) (shown, stored string, agree bool) {
	shown, stored = strings.TrimSpace(shownText), plainNumber(storedText, 1)
	whole, _, _ := strings.Cut(strings.TrimPrefix(stored, "-"), ".")
	digits := strings.Join(figures.FindAllString(shown, -1), "")
	switch {
	case len(whole) > significantDigits && digits != whole, exponent.MatchString(shown):
		return stored, stored, true
	case digits == "" && !letter.MatchString(shown):
		// Accounting formats show zero as a dash.
		return stored, stored, true
	case strings.Contains(shown, "%"):
		stored = plainNumber(storedText, 100) + "%"
	}
	if parts := moneyLike.FindStringSubmatch(shown); parts != nil {
		shown = strings.ReplaceAll(parts[1], ",", "")
		digits = shown
	}
	if strings.HasPrefix(stored, "-") && !strings.HasPrefix(shown, "-") {
		shown = "-" + strings.Trim(shown, "()- ")
	}
	return shown, stored, sameValue(digits, strings.Trim(stored, "-%"))
}

// plainNumber writes a stored number times a factor, with no exponent.
func plainNumber(stored string, factor float64) string {
	if factor == 1 && wholeNumber.MatchString(stored) {
		return stored
	}
	value, _ := strconv.ParseFloat(stored, 64)
	if factor != 1 || value != float64(int64(value)) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value*factor, 'g', significantDigits, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func sameValue(a, b string) bool {
	left, leftOK := new(big.Rat).SetString(a)
	right, rightOK := new(big.Rat).SetString(b)
	return leftOK && rightOK && left.Cmp(right) == 0
}
