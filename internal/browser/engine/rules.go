package engine

import (
	"maps"
	"slices"
	"sync"

	"jev/internal/browser"
)

// Rules are those of one context.
type Rules struct {
	mu   sync.Mutex
	list []*browser.Rule
}

// Add appends a rule, and returns what removes it.
func (r *Rules) Add(rule browser.Rule) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = append(r.list, &rule)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.list = slices.DeleteFunc(r.list, func(other *browser.Rule) bool { return other == &rule })
	}
}

func (r *Rules) about(kind browser.Kind) []*browser.Rule {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.list), func(rule *browser.Rule) bool { return kind == browser.Other && !rule.Assets })
}

// Want reports whether any rule is to see this kind of request.
func (r *Rules) Want(kind browser.Kind) bool { return len(r.about(kind)) > 0 }

// Decide asks the rules in turn.
func (r *Rules) Decide(request browser.Outgoing) browser.Verdict {
	request.Body = request.Body[:min(len(request.Body), browser.MaxBodySeen)]
	header := map[string]string{}
	for _, rule := range r.about(request.Kind) {
		verdict := rule.Decide(request)
		if verdict.Block || verdict.Answer != nil {
			return verdict
		}
		maps.Copy(header, verdict.Header)
	}
	return browser.Verdict{Header: header}
}

// EmptyPage answers every request of a tab that only visits an origin's storage.
func EmptyPage() browser.Verdict {
	header := map[string]string{"Content-Type": "text/html", "Cache-Control": "no-store"}
	return browser.Verdict{Answer: &browser.Answer{Status: 200, Header: header, Body: []byte("<!doctype html>")}}
}
