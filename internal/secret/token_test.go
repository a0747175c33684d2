package secret

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTokensInAPathAreToldFromIDs(t *testing.T) {
	const id, hash = "3f2b8c1e-9a4d-4e6f-b1a2-7c5d9e0f1a3b", "9fceb02d0ae598e95dc970b74767f19372d61af8"
	for before, token := range map[string]string{
		"/accounts/reset/MQ/": "c3k2ab-" + hash[:32], "/magic-link/": id, "/password_resets/": "Xk2LmN4pQ7rS9tU3vW5yAb",
		"/s/": "aK3mZ9qLw2XbT7e", "/#/verify/": hash, "/files/": "9fQ2x7Lk0aZ3mB8cR1vT6nW4e",
		"/go/": "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "/email/confirm/": "MTI%3A1rXk2L%3Aq7Rs9tU3vW5yAbZ1",
	} {
		address := "https://x.test" + before
		if got := HidePathTokens("open " + address + token + "/edit now"); got != "open "+address+hidden+"/edit now" {
			t.Errorf("got %s", got)
		}
	}
	for _, path := range []string{
		"/orders/1234567890123456", "/users/" + id, "/invitations/" + id, "/ann/login/commit/" + hash, "/blobs/" + hash,
		"/blog/10-ways-to-reset-a-password-in-2026", "/share/our-summer-photos-2026", "/reset/done", "/verify/step-2-of-3",
		"/wiki/List_of_HTTP2_Implementations_In_2026", "/api/AbstractSingletonProxyFactoryBean.html", "/browse/PROJ-1234",
		"/files/Q3_FinancialReport2026_v2_FINAL.pdf", "/items/01ARZ3NDEKTSV4RRFFQ69G5FAV", "/reset/{{token}}",
		"/share/QuarterlyReport2026", "/wiki/%D0%9F%D1%80%D0%B8%D0%B2%D0%B5%D1%82",
	} {
		if address := "https://login.x.test" + path; HidePathTokens(address) != address {
			t.Errorf("got %s", HidePathTokens(address))
		}
	}
}

func TestNearlyEveryRandomTokenIsFound(t *testing.T) {
	const tries = 2000
	random := rand.NewChaCha8([32]byte{1})
	for _, c := range []struct {
		before string
		bytes  int
		encode func([]byte) string
	}{
		{"/reset/", 16, base64.RawURLEncoding.EncodeToString},
		{"/reset/", 16, hex.EncodeToString},
		{"/get/", 24, base64.RawURLEncoding.EncodeToString},
	} {
		missed := 0
		for range tries {
			raw := make([]byte, c.bytes)
			_, _ = random.Read(raw)
			if !strings.Contains(HidePathTokens(c.before+c.encode(raw)), hidden) {
				missed++
			}
		}
		if missed > tries/200 {
			t.Errorf("%s and %d bytes: %d of %d were missed", c.before, c.bytes, missed, tries)
		}
	}
}
