package stem

import (
	"slices"
	"testing"
)

func TestFormsOfAWordMeet(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"invoices", "invoice", true},
		{"saving", "save", true},
		{"entries", "entry", true},
		{"ann's", "ann", true},
		{"subscribe", "unsubscribe", false},
		{"a10s", "a10", false},
	} {
		if same := Of(c.a) == Of(c.b); same != c.same {
			t.Errorf("%s is %q and %s is %q", c.a, Of(c.a), c.b, Of(c.b))
		}
	}
}

func TestAllSplitsAnyScript(t *testing.T) {
	if got := All("bookings: t-204, 東京"); !slices.Equal(got, []string{"book", "t", "204", "東", "京"}) {
		t.Errorf("got %q", got)
	}
}
