package secret

import (
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"jev/internal/fault"
)

type generator struct {
	seed    string
	options totp.ValidateOpts
}

// parseTOTP drops the library's errors, which may quote the seed.
func parseTOTP(s Secret) (generator, error) {
	invalid := fault.New(fault.BadInput, "the secret %s is not a TOTP seed", s.Name).
		WithHint("give the base32 setup key, or the otpauth://totp/ address in the QR code")
	value := strings.TrimSpace(s.Value)
	g := generator{seed: value, options: totp.ValidateOpts{Digits: otp.DigitsSix}}
	if strings.HasPrefix(value, "otpauth:") {
		key, err := otp.NewKeyFromURL(value)
		if err != nil || key.Type() != "totp" {
			return g, invalid
		}
		g = generator{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}}
	}
	g.seed = strings.NewReplacer(" ", "", "-", "").Replace(g.seed)
	if _, err := g.code(time.Now()); err != nil || g.seed == "" {
		return g, invalid
	}
	return g, nil
}

func (g generator) code(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(g.seed, at, g.options)
}
