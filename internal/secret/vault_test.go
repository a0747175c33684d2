package secret

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"jev/internal/fault"
)

func TestRevealOnlyOnItsOrigins(t *testing.T) {
	v := NewVault()
	if err := v.Add(Secret{Name: "pw", Value: "first-value", Origins: []string{"HTTPS://Bank.example:443/login", "sso.example"}}); err != nil {
		t.Fatal(err)
	}
	for _, origin := range []string{"https://bank.example", "https://sso.example"} {
		if got, err := v.Reveal("pw", origin); got != "first-value" {
			t.Errorf("%s: %q, %v", origin, got, err)
		}
	}
	for _, origin := range []string{"", "null", "http://bank.example", "https://bank.example:8443", "https://a.bank.example", "https://bank.example@evil.example", `https://evil.example\@bank.example`} {
		if got, err := v.Reveal("pw", origin); got != "" || !fault.Is(err, fault.BlockedByPolicy) {
			t.Errorf("%s: %q, %v", origin, got, err)
		}
	}
}

func TestGivenValuesOutliveReplacementAndAFloodOfLearnedOnes(t *testing.T) {
	v := NewVault()
	for _, value := range []string{"first-value", "second-value"} {
		if err := v.Add(Secret{Name: "pw", Value: value}); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 2 * maxLearned {
		v.Learn(fmt.Sprint("learned-", i))
	}
	if got := v.Scrub("first-value and second-value"); got != hidden+" and "+hidden || len(v.known) != maxLearned || len(v.Names()) != 1 {
		t.Errorf("%q, %d learned, names %v", got, len(v.known), v.Names())
	}
}

func TestMasksAndSingleBoxesAreNotLearned(t *testing.T) {
	if v := knowing("", "7", "••••••••", "****", hidden); !v.Empty() {
		t.Errorf("learned %v", v.known)
	}
}

func TestBadSecretsAreRefusedWithoutTheirValue(t *testing.T) {
	for _, s := range []Secret{
		{Name: "hunter 2!", Value: "x"}, {Name: "a"}, {Name: "a", Value: "hunter 1!", TOTP: true},
		{Name: "a", Value: "otpauth://hotp/hunter?secret=AAAA", TOTP: true},
		{Name: "a", Value: "hunter", Origins: []string{"file:///tmp"}}, {Name: "a", Value: "hunter", Origins: []string{"*.example.com"}},
	} {
		if err := NewVault().Add(s); !fault.Is(err, fault.BadInput) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestTOTP(t *testing.T) {
	// The seed and the code at second 59 are from RFC 6238, appendix B.
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for value, want := range map[string]string{
		"gezd gnbv gy3t qojq gezd gnbv gy3t qojq":  "287082",
		"otpauth://totp/x?digits=8&secret=" + seed: "94287082",
	} {
		s := Secret{Name: "code", Value: value, TOTP: true, Origins: []string{"a.example"}}
		g, _ := parseTOTP(s)
		if got, err := g.code(time.Unix(59, 0)); got != want {
			t.Errorf("%s: %q, %v", value, got, err)
		}
		v := NewVault()
		if err := v.Add(s); err != nil {
			t.Fatal(err)
		}
		code, _ := v.Reveal("code", "https://a.example")
		if got := v.Scrub(code + " from " + seed); len(code) != len(want) || got != hidden+" from "+hidden {
			t.Errorf("code %q: %q", code, got)
		}
	}
}
