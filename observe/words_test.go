package observe

import "testing"

func TestContainsWords(t *testing.T) {
	for _, c := range []struct {
		text, part string
		want       bool
	}{
		{"ann lee, admin", "ann lee", true}, {"ann leeds", "ann lee", false}, {"t-20-1", "t-20", false}, {"see t-20.", "t-20", true},
		{"a.kim@x.org", "kim@x.org", false}, {"東京都の店", "東京", true}, {"1041 104", "104", true}, {"x", "", false},
	} {
		if ContainsWords(c.text, c.part) != c.want {
			t.Errorf("%q in %q is not %v", c.part, c.text, c.want)
		}
	}
}

func TestNormalize(t *testing.T) {
	for given, want := range map[string]string{"  E-Mail\u00a0: *": "e-mail", "Next →": "next", "Ｓａｖｅ…": "save", "I’m sure": "i'm sure", "×": "×", "→": "→", "C++": "c++"} {
		if got := Normalize(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}
