package input

import "testing"

func TestTook(t *testing.T) {
	for _, c := range []struct {
		want, got, before string
		took              bool
	}{
		{"1,5", "15", "", false}, {"1,5", "1.50", "", true}, {"1.234,56", "€1,234.56", "", true}, {"$1,200.50", "120050", "", false},
		{"1500", "15.00", "", false}, {"150000", "1,500.00", "", false}, {"15", "0.15", "", false}, {"$5", "50", "", false}, {"-5", "5", "", false},
		{"150000", "1,50,000.00", "", true}, {"1500", "1 500 kr", "", true}, {"1231", "12/31", "", true}, {".5", "0,5", "", true},
		{"555 123 4567", "(555) 123-4567", "", true}, {"123 456", "123-456", "", true}, {"14.03.2031", "14/03/2031", "", true},
		{"ab-12", "AB 12", "", true}, {"3/4/2031", "03/04/2031", "", true}, {"12", "$12.00", "", true}, {"1234.5", "1.234,50 €", "", true},
		{"", "(___) ___", "", true}, {"", "old", "old", false}, {"1.5", "15", "", false}, {"new", "oldnew", "old", false},
		{"12345", "123", "", false}, {"5", "50", "", false}, {"-5", "5", "", false}, {"5551234", "+1 555-1234", "", true},
	} {
		if took(c.want, c.got, c.before) != c.took {
			t.Errorf("took(%q, %q, %q) is not %v", c.want, c.got, c.before, c.took)
		}
	}
}
