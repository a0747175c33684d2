package date

import (
	"errors"
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	march4 := Day{2031, 3, 4}
	for _, c := range []struct {
		text  string
		order Order
		want  Day
		err   error
	}{
		{text: "2031-03-04", want: march4},
		{text: "20310304", want: march4},
		{text: "2031-03-04T10:00:00.5Z", want: march4},
		{text: "Tuesday, March 4th, 2031", want: march4},
		{text: "4-Mar-2031", want: march4},
		{text: "4 de marzo de 2031", want: march4},
		{text: "4. März 2031", want: march4},
		{text: "4.3.2031", want: march4},
		{text: "2031年3月4日", want: march4},
		{text: "04/03/2031", order: DayFirst, want: march4},
		{text: "03/04/2031 5:30 PM", order: MonthFirst, want: march4},
		{text: "03/14/2031", want: Day{2031, 3, 14}},
		{text: "14/03/2031", want: Day{2031, 3, 14}},
		{text: "March 2031", want: Day{2031, 3, 0}},
		{text: "4 March", want: Day{0, 3, 4}},
		{text: "03/04/2031", err: ErrOrder},
		{text: "25/04/26", err: ErrShortYear},
		{text: "14/03/2031", order: MonthFirst, err: ErrNoDate},
		{text: "30 February 2031", err: ErrNoDate},
		{text: "2031", err: ErrNoDate},
		{text: "May", err: ErrNoDate},
		{text: "INV-2031-03", err: ErrNoDate},
	} {
		if got, err := Parse(c.text, c.order); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q is %v (%v), want %v (%v)", c.text, got, err, c.want, c.err)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range [][3]string{
		{"4 March 2031", "2031-03-04", "0"},
		{"Dec 1, 2030", "Feb 1, 2031", "-1"},
		{"2031-03-04 14:00", "March 4, 2031 at 9:15 a.m.", "1"},
		{"2031-03-04 14:00", "2031-03-04", "0"},
		{"2031-03-04T14:00Z", "2031-03-04T14:00+02:00", "unknown"},
		{"03/04/2031", "2031-03-04", "unknown"},
		{"4 March", "2031-03-04", "unknown"},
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

func TestParseClock(t *testing.T) {
	for text, want := range map[string]string{
		"7:30 pm": "19:30", "12:05 AM": "00:05", "noon": "12:00", "9h15": "09:15", "25:00": "", "7": "",
	} {
		if got, ok := ParseClock(text); ok != (want != "") || ok && got != want {
			t.Errorf("%q is %q, %v", text, got, ok)
		}
	}
}
