package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"jev/observe"
	"jev/providers"
)

func settingsOf(line string) func(string) string {
	return func(name string) string {
		for setting := range strings.FieldsSeq(line) {
			if value, ok := strings.CutPrefix(setting, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestTheDeciderFollowsTheSettings(t *testing.T) {
	for _, c := range []struct{ flag, env, want string }{
		{"", "", "no model is set"},
		{"", "TYPESAFE_API_KEY=k OPENROUTER_API_KEY=k", "jev-latest through TypeSafe"},
		{"", "OPENROUTER_API_KEY=k TEXT_MODEL=a/b", "through OpenRouter, with the chat model a/b at https://openrouter.ai"},
		{"", "TYPESAFE_BASE_URL=http://u:p@localhost:11434 TYPESAFE_MODEL=nimble", "nimble at http://localhost:11434"},
		{"", "TYPESAFE_BASE_URL=https://openrouter.ai/api/alpha/decisions OPENROUTER_API_KEY=k", "through OpenRouter"},
		{"", "TYPESAFE_BASE_URL=https://openrouter.ai/api TYPESAFE_API_KEY=k", "OPENROUTER_API_KEY is not set"},
		{"", "TEXT_MODEL_API_KEY=k", "deepseek-flash at https://api.deepseek.com"},
		{"", "TEXT_MODEL_API_KEY=k TEXT_MODEL=gpt-5", "service is not known"},
		{"", "TYPESAFE_API_KEY=k TEXT_MODEL=m", "service is not known"},
		{"", "JEV_PROVIDER=Chat OPENROUTER_API_KEY=k TEXT_MODEL=a/b", "the chat model a/b"},
		{"builtin", "JEV_PROVIDER=typesafe TYPESAFE_API_KEY=k", "the built-in decider"},
		{"typesafe", "OPENROUTER_API_KEY=k", "TYPESAFE_API_KEY is not set"},
		{"chat", "", "no chat model is set"},
		{"", "TEXT_MODEL_API_KEY=k TEXT_MODEL_PRICE=0,25/2", "bad_input: TEXT_MODEL_PRICE"},
		{"other", "", `bad_input: there is no provider "other"`},
		{"", "TYPESAFE_BASE_URL=localhost:8080", "bad_input: TYPESAFE_BASE_URL is not"},
		{"", "TYPESAFE_API_KEY=k JEV_MODEL_TIMEOUT=soon", "bad_input: JEV_MODEL_TIMEOUT"},
		{"", "TYPESAFE_API_KEY=k TYPESAFE_MAX_OPTIONS=900", "bad_input"},
	} {
		_, got, err := chooseDecider(c.flag, settingsOf(c.env))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with %s: %s", c.flag, c.env, got)
		}
	}
}

func TestAKeyGoesOnlyToItsOwnService(t *testing.T) {
	var heard string
	listen := func(name string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			heard = name + r.URL.Path + " " + r.Header.Get("Authorization")
			w.WriteHeader(http.StatusUnauthorized)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	own, router := listen("own"), listen("router")
	for _, c := range []struct{ provider, env, want string }{
		{"typesafe", "TYPESAFE_API_KEY=t TYPESAFE_BASE_URL=" + own, "own/v1/systemone Bearer t"},
		{"typesafe", "TYPESAFE_BASE_URL=" + own, "own/v1/systemone "},
		{"openrouter", "TYPESAFE_API_KEY=t TYPESAFE_BASE_URL=" + own, "router/api/v1/systemone Bearer r"},
		{"chat", "TYPESAFE_API_KEY=t TEXT_MODEL=m", "router/api/v1/chat/completions Bearer r"},
		{"chat", "TYPESAFE_API_KEY=t TEXT_MODEL=m TEXT_MODEL_BASE_URL=" + own, "own/v1/chat/completions "},
		{"chat", "TEXT_MODEL=m TEXT_MODEL_API_KEY=c TEXT_MODEL_BASE_URL=" + own, "own/v1/chat/completions Bearer c"},
	} {
		decider, _, err := chooseDecider(c.provider, settingsOf(c.env+" OPENROUTER_API_KEY=r OPENROUTER_BASE_URL="+router+"/api"))
		if err != nil {
			t.Fatal(err)
		}
		heard = ""
		if _, err := decider.Decide(t.Context(), providers.Request{Goal: "x", Page: &observe.Snapshot{}}); err == nil || heard != c.want {
			t.Errorf("%s with %s: %q, %v", c.provider, c.env, heard, err)
		}
	}
}
