package draft

import (
	"strings"

	"jev/act"
	"jev/internal/secret"
	"jev/internal/text/lazy"
	"jev/observe"
)

var userInfo = lazy.Compile(`^(\w+://)[^/?#@]*@`)

// hideTokens makes a secret of each token in the start URL or in an address that a step opens.
func (r *recorder) hideTokens() {
	r.URL = r.withoutTokens(r.URL)
	for i, step := range r.Steps {
		r.Steps[i].Op = step.Op.MapText(func(key, text string) string {
			if key != "url" {
				return text
			}
			return r.withoutTokens(text)
		})
	}
}

func (r *recorder) withoutTokens(address string) string {
	if bare := userInfo.ReplaceAllString(address, "$1"); bare != address {
		r.warn("the user and password in an address are not saved; give them to a replay with an auth op")
		address = bare
	}
	return secret.ReplaceTokens(address, func(key, value string) (string, bool) {
		if len(newKnownValues(r.Params).whole(value)) > 0 {
			return "", false
		}
		if names := newKnownValues(r.hidden).whole(value); len(names) > 0 {
			return placeholderOf(names[0]), true
		}
		name := nameAfter(key, "token", r.taken)
		r.hidden[name] = value
		r.warn("{{%[1]s}} stands for what looks like a token in an address, which is not saved; replay with --secret %[1]s=ENV_VAR", name)
		return placeholderOf(name), true
	})
}

// landingWithoutTokens lets any segment stand where the page that a write led to had a token or a secret.
func (r *recorder) landingWithoutTokens(accepted *act.Acceptance) *act.Acceptance {
	if accepted == nil {
		return nil
	}
	segments := strings.Split(secret.HidePathTokens(accepted.Page), "/")
	for i, segment := range segments {
		if segment == observe.Hidden || r.scrub(segment) != segment {
			segments[i] = "*"
		}
	}
	return &act.Acceptance{Write: accepted.Write, Page: strings.Join(segments, "/")}
}
