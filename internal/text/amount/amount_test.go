package amount

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadings(t *testing.T) {
	for text, want := range map[string]string{
		"$1,020.50": "1020.50", "1.020,50 €": "1020.50", "CHF 1'020.50": "1020.50", "1 020,50": "1020.50",
		"1,00,000": "100000", "1,5": "1.5", ".5": "0.5", "Rs.500": "500", "12%": "12", "99,- €": "99",
		"-5": "-5", "−$5": "-5", "$-5": "-5", "($1,200.00)": "-1200.00", "$(7)": "-7", "120.00-": "-120.00", "Balance: -3": "-3",
		"Inbox (3)": "3", "T-204": "204", "12 kg": "12",
		"1,500": "1500 1.500", "1.500": "1.500 1500", "$1,500": "1500", "1.500 €": "1500", "$3.499": "3.499", "0.125": "0.125",
		"2027-03-04": "", "1.2.3": "", "3 of 4": "", "none": "",
	} {
		var got []string
		for _, reading := range Readings(text) {
			got = append(got, reading.Plain)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range [][3]string{
		{"$1,020.50", "1020.5", "0"},
		{"1.020,50 €", "EUR 1,020.50", "0"},
		{"9", "10", "-1"},
		{"(85.00)", "85", "-1"},
		{"1,500", "1,500", "0"},
		{"1,500", "2000", "-1"},
		{"12345678901234567891", "12345678901234567890", "1"},
		{"1,500", "1000", "unknown"},
		{"$5", "€5", "unknown"},
		{"Room 5", "5", "unknown"},
	} {
		got := "unknown"
		if order, ok := Compare(c[0], c[1]); ok {
			got = fmt.Sprint(order)
		}
		if got != c[2] {
			t.Errorf("%q against %q is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestReplaceMoney(t *testing.T) {
	for text, want := range map[string]string{
		"Pay $1,200.50 now": "Pay # now", "12,50 € or USD 14": "# or #", "500円": "#", "3 eurasians": "3 eurasians",
	} {
		if got := ReplaceMoney(text, "#"); got != want || HasMoney(text) != (text != want) {
			t.Errorf("%q became %q", text, got)
		}
	}
}
