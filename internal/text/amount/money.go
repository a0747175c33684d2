package amount

import (
	"jev/internal/text/lazy"
)

const (
	currencyWord = `(?:usd|eur|gbp|chf|jpy|cny|rmb|cad|aud|mxn|inr|brl|sek|nok|dkk|pln|btc|eth|usdt|usdc` +
		`|euros?|dollars?|dolares|pesos|yen|kr|zl|tl|rub)`
	currencyAfter = `(?:\p{Sc}|[万千]?[円元圓원]|[美日欧]元|` + currencyWord + `\b)`
	anyNumber     = `\d+(?:[.,'’\pZ]\d+)*`
)

// Money finds numbers with a currency in running text.
var Money = lazy.Compile(`(?i)(?:\p{Sc}|\b` + currencyWord + `)\pZ?` + anyNumber +
	`|` + anyNumber + `(?:,-)?\pZ?` + currencyAfter)

// HasMoney reports whether text holds a number with a currency.
func HasMoney(text string) bool { return Money.MatchString(text) }

// ReplaceMoney puts mark in place of each number with a currency.
func ReplaceMoney(text, mark string) string { return Money.ReplaceAllLiteralString(text, mark) }
