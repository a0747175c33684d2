package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func knowing(values ...string) *Vault {
	v := NewVault()
	for _, value := range values {
		v.Learn(value)
	}
	return v
}

func TestScrub(t *testing.T) {
	v := knowing("Quartz-Heron-71", "4000056655665556", "4821", "p&ß <1>%41!", "-.-.-.-.", "hidden")
	for text, want := range map[string]string{
		"is Quartz-Heron-71.":        "is «hidden».",
		"xQUARTZ HERON 71x":          "x«hidden»x",
		"Ｑｕａｒｔｚ\u200bHeron–71":       "«hidden»",
		"Q u a r t z H e r o n 7 1":  "«hidden»",
		"?pw=Quartz%2DHeron%2D71&a":  "?pw=«hidden»&a",
		"Quartz&#45;Heron\\u002d71":  "«hidden»",
		"Row Quartz-Her…":            "Row «hidden»…",
		"card 4000 0566 5566 5556 x": "card «hidden» x",
		"PIN 4821, 4 8 2 1, 密码4821":  "PIN «hidden», «hidden», 密码«hidden»",
		"P&amp;ß &lt;1&gt;%41!":      "«hidden»",
		"a -.-.-.-. b":               "a «hidden» b",
		"hidden «hidden»":            "«hidden» «hidden»",
		"4821Quartz-Heron-71":        "«hidden»«hidden»",
	} {
		if got := v.Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"", "e4821 148210 $48.21", "Quartz watches", "ending 5556", "100% & more \\", "Quartz-Heron-72"} {
		if got := v.Scrub(text); got != text {
			t.Errorf("Scrub(%q) = %q", text, got)
		}
	}
}

func TestAGuessCannotBeLengthened(t *testing.T) {
	const value = "sk_live_7Quartz"
	v := knowing(value)
	for name, encode := range map[string]func(string) string{
		"plain": func(s string) string { return s },
		"hex":   func(s string) string { return hex.EncodeToString([]byte(s)) },
	} {
		// The first six letters and digits end at index 7.
		for known := 7; known < len(value)-1; known++ {
			for _, cut := range []string{"…", "...", "yy…"} {
				right, wrong := v.Scrub(encode(value[:known+1])+cut), v.Scrub(encode(value[:known]+"x")+cut)
				if value[known] != '_' && strings.Contains(right, hidden) != strings.Contains(wrong, hidden) {
					t.Errorf("%s, after %d characters: a right guess gives %q, and a wrong one %q", name, known, right, wrong)
				}
			}
		}
	}
	if short := hex.EncodeToString([]byte(value[:3])) + "…"; v.Scrub(short) != short {
		t.Error("hex confirms a guess of three characters")
	}
}

func TestScrubSeesThroughEncodings(t *testing.T) {
	asJSON := func(s string) string { b, _ := json.Marshal(s); return string(b[1 : len(b)-1]) }
	encodings := map[string]func(string) string{
		"upper": strings.ToUpper, "query": url.QueryEscape, "path": url.PathEscape, "html": html.EscapeString, "json": asJSON,
		"query twice":   func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		"json in query": func(s string) string { return url.QueryEscape(asJSON(s)) },
		"hex":           func(s string) string { return hex.EncodeToString([]byte(s)) },
		"spaced hex":    func(s string) string { return fmt.Sprintf("% X", s) },
		"base64":        func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
		"base64 +1":     func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(":" + s + "}")) },
		"base64 +2":     func(s string) string { return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte("a:" + s))) },
	}
	alphabet := []rune(`abcXYZ0189!"%&'<>\=?~é密😀 -+/`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		value := "k7"
		for range 6 + random.IntN(20) {
			value += string(alphabet[random.IntN(len(alphabet))])
		}
		value += "Zq4w"
		v := knowing(value)
		for name, encode := range encodings {
			got := v.Scrub("before (" + encode(value) + ") after")
			left := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(got, hidden, ""), "before ("), ") after")
			if !strings.Contains(got, hidden) || len(left) > 12 || v.Scrub(got) != got {
				t.Fatalf("%s of %q: %q", name, value, got)
			}
		}
	}
}

func TestScrubRunHidesAValueSpreadOverPieces(t *testing.T) {
	texts := []string{"Card", "no. 4000", "0566", "5566", "5556 (Visa)", "end"}
	knowing("4000056655665556").ScrubRun(texts)
	if want := []string{"Card", "no. " + hidden, hidden, hidden, hidden + " (Visa)", "end"}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
}

func FuzzScrub(f *testing.F) {
	f.Add("Quartz-Heron-71", "a%20b&amp;\\u00e9…")
	f.Add("123", "«hidden»")
	f.Fuzz(func(t *testing.T, value, text string) {
		v := knowing(value)
		got := v.Scrub(text + " " + value + " " + text)
		if v.Scrub(got) != got {
			t.Errorf("not idempotent: %q", got)
		}
		v.ScrubRun([]string{text, value, text})
	})
}

func BenchmarkScrub(b *testing.B) {
	v := knowing("Quartz-Heron-71", "4000056655665556", "4821")
	for b.Loop() {
		v.Scrub("Invoice 1041 is due on the first of March")
	}
}
