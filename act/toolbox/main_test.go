package toolbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
)

const downloadLimit = 100_000

var (
	shared *agent.Browser
	folder string
)

func TestMain(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "toolbox"); err == nil {
		shared, err = agent.Launch(context.Background(), agent.Options{Folder: folder, MaxDownload: downloadLimit, AllowJS: true, Width: 800, Height: 600})
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	code := m.Run()
	_ = shared.Close()
	_ = os.RemoveAll(folder)
	os.Exit(code)
}

// tab is a session, and what each of its batches gets.
type tab struct {
	*agent.Session
	t     *testing.T
	batch agent.Batch
}

// open starts a session whose first batch opens url.
func open(t *testing.T, url string, secrets ...agent.Secret) *tab {
	t.Helper()
	session, err := shared.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &tab{session, t, agent.Batch{URL: url, Inputs: agent.Inputs{Secrets: secrets}}}
}

func (b *tab) try(ops string) agent.Result {
	b.t.Helper()
	batch := b.batch
	batch.Ops, b.batch.URL, b.batch.Secrets, b.batch.Setup = agenttest.Ops(b.t, "["+ops+"]"), "", nil, nil
	return b.Act(b.t.Context(), batch)
}

// do returns the output of the last op.
func (b *tab) do(ops string) string {
	b.t.Helper()
	result := b.try(ops)
	if result.Error != nil {
		b.t.Fatalf("%s: %v", ops, result.Error)
	}
	return result.Steps[len(result.Steps)-1].Output
}

func (b *tab) refuses(code, ops string) agent.Result {
	b.t.Helper()
	result := b.try(ops)
	if result.Error == nil || result.Error.Code != code {
		b.t.Fatalf("%s: got %v, want %s", ops, result.Error, code)
	}
	return result
}

func (b *tab) wantJS(expression, want string) {
	b.t.Helper()
	if got := b.do(`{"op": "eval", "js": ` + quote(expression) + `}`); got != want {
		b.t.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func quote(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.3000s", part, text)
		}
	}
}
