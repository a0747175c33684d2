// Package agenttest starts real browsers for tests.
package agenttest

import (
	"context"
	"testing"

	"jev/act"
	"jev/agent"
)

// Open starts a browser that ends with the test. With no browser the test fails.
func Open(t testing.TB, options agent.Options) *agent.Session {
	t.Helper()
	session, err := agent.Open(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// Ops decodes a JSON array of ops.
func Ops(t testing.TB, text string) []act.Op {
	t.Helper()
	ops, err := act.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return ops
}

// Launch starts a browser for the subtests of t to share; see Visit.
func Launch(t testing.TB, options agent.Options) *agent.Browser {
	t.Helper()
	browser, err := agent.Launch(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	return browser
}

// Visit opens a page in a session of its own, and returns the first observation too.
func Visit(t testing.TB, browser *agent.Browser, url string) (*agent.Session, agent.Observation) {
	t.Helper()
	session, err := browser.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	seen, err := session.Observe(t.Context(), agent.Look{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	return session, seen
}
