package systemone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jev/internal/fault"
	"jev/internal/modelserver"
	"jev/providers"
	"jev/providers/internal/service"
)

const testKey = "key-for-tests"

func connect(t *testing.T, handler http.HandlerFunc, options Options) (*decider, *atomic.Int32) {
	t.Helper()
	posts := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	options.BaseURL = server.URL + options.BaseURL
	made, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return made.(*decider), posts
}

func recorded(t *testing.T, name string) http.HandlerFunc {
	data, err := os.ReadFile("testdata/" + name + ".json")
	var file struct {
		Status int
		Body   json.RawMessage
	}
	if err := errors.Join(err, json.Unmarshal(data, &file)); err != nil {
		t.Fatal(err)
	}
	return fixed(file.Status, string(file.Body))
}

func fixed(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func choice(id string, names ...string) wireQuestion {
	question := wireQuestion{id: id, instructions: "Which?"}
	for _, name := range names {
		question.options = append(question.options, option{name: name, text: name})
	}
	return question
}

func askAB(d *decider) (map[string]wireAnswer, providers.Usage, error) {
	return d.client.ask(context.Background(), []byte(`"state"`), []wireQuestion{choice("q", "a", "b")})
}

func TestRecordedRepliesAreRead(t *testing.T) {
	for _, c := range []struct {
		file      string
		questions []wireQuestion
		choice    string
		p, yes    float64
		usage     providers.Usage
	}{
		{"typesafe-200-choice-noul", []wireQuestion{choice("verdict", "ask", "reject", "run"), choice("irreversible")},
			"ask", 0.74, 0.65, providers.Usage{Requests: 1, InputTokens: 487, OutputTokens: 58, CostUSD: 0.000020454}},
		{"openrouter-200-choice-noul", []wireQuestion{choice("relation", "unrelated", "duplicate", "related", "contradicts"), choice("same_subject")},
			"duplicate", 0.92, 0.92, providers.Usage{Requests: 1, InputTokens: 497, OutputTokens: 67, CostUSD: 0.000020874}},
	} {
		d, _ := connect(t, recorded(t, c.file), Options{APIKey: testKey})
		answers, usage, err := d.client.ask(t.Context(), []byte(`"state"`), c.questions)
		if err != nil {
			t.Fatal(err)
		}
		picked := answers[c.questions[0].id]
		usage.CostUSD = math.Round(usage.CostUSD*1e9) / 1e9
		if picked.Choice != c.choice || picked.probability(c.choice, 3) != c.p || *answers[c.questions[1].id].Noul != c.yes || usage != c.usage {
			t.Errorf("%s: %+v, %+v", c.file, answers, usage)
		}
	}
}

func TestTooLongAsksForLess(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"openrouter":      recorded(t, "openrouter-400-too-long"),
		"ollama":          fixed(400, `{"error":"prompt 0 has 9000 tokens; expected 1–8194"}`),
		"llama.cpp":       fixed(400, `{"error":{"code":400,"type":"exceed_context_size_error","message":"x"}}`),
		"llama.cpp batch": fixed(500, `{"error":{"code":500,"message":"input is too large to process"}}`),
	} {
		d, posts := connect(t, handler, Options{APIKey: testKey})
		if _, _, err := askAB(d); !errors.Is(err, service.ErrTooLong) || posts.Load() != 1 {
			t.Errorf("%s: %v after %d posts", name, err, posts.Load())
		}
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	stall := func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body); <-r.Context().Done() }
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
		posts   int32
	}{
		"typesafe key":     {recorded(t, "typesafe-401"), "check TYPESAFE_API_KEY", 1},
		"openrouter key":   {recorded(t, "openrouter-401"), "Missing Authentication header", 1},
		"too many options": {recorded(t, "openrouter-400-too-many-options"), "at most 255 choices", 1},
		"wrong question":   {recorded(t, "typesafe-200-score"), "question q has no answer", 3},
		"echoed key":       {fixed(401, `{"error":{"message":"bad key `+testKey+`"}}`), "bad key [key]", 1},
		"no credit":        {fixed(402, `{"detail":{"error_type":"billing_error"}}`), "add credit", 1},
		"in-flight budget": {fixed(402, `{}`, "Retry-After", "0"), "HTTP 402", 3},
		"firewall":         {fixed(403, `<html>blocked</html>`), "firewall", 1},
		"echoed input":     {fixed(422, `{"detail":[{"msg":"Field required","input":"PAGE TEXT"}]}`), "Field required", 1},
		"rate":             {fixed(429, ``, "retry-after-ms", "1", "x-typesafe-request-id", "req-7"), "request req-7", 3},
		"overload":         {fixed(529, ``, "Retry-After", time.Now().UTC().Format(http.TimeFormat)), "HTTP 529", 3},
		"wrong model kind": {fixed(501, `{"error":"not a decision model"}`), "not a decision model", 1},
		"error with 200":   {fixed(200, `{"error":{"code":502,"message":"upstream broke"}}`), "upstream broke", 3},
		"quota":            {fixed(429, `{"error":{"code":"insufficient_quota","message":"Spent"}}`), "add credit", 1},
		"moderation":       {fixed(403, `{"error":{"code":403,"message":"Your input was flagged"}}`), "another model", 1},
		"error in a list":  {fixed(400, `[{"error":{"message":"Not in your region"}}]`), "your region", 1},
		"provider's cause": {fixed(400, `{"error":{"message":"Failed","metadata":{"raw":"No thinking"}}}`), "No thinking", 1},
		"cut off upstream": {fixed(200, `{"choices":[{"finish_reason":"error"}]}`), "HTTP 502", 3},
		"html":             {fixed(200, `<!doctype html><p>Sign in to the Wi-Fi`), "HTML, not JSON", 1},
		"half of the JSON": {fixed(200, `{"answers":{"q":`), "not whole JSON", 1},
		"cut":              {fixed(200, `{"answers"`, "Content-Length", "500"), "cut its reply short", 3},
		"huge":             {fixed(200, strings.Repeat(" ", 9<<20)), "over the limit", 1},
		"redirect":         {fixed(307, ``, "Location", "/elsewhere"), "not followed", 1},
		"stall":            {stall, "did not answer in", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := Options{APIKey: testKey}
			if name == "stall" {
				options.Timeout = 400 * time.Millisecond
			}
			d, posts := connect(t, c.handler, options)
			_, _, err := askAB(d)
			got := fault.From(err, "")
			text := got.Message + " " + got.Hint
			if got.Code != fault.ModelUnavailable || got.Hint == "" || !strings.Contains(text, c.want) || posts.Load() != c.posts {
				t.Errorf("%+v after %d posts", got, posts.Load())
			}
			if strings.Contains(text, testKey) || strings.Contains(text, "PAGE TEXT") {
				t.Errorf("leaked: %s", text)
			}
		})
	}
}

func TestAnswersAreValidated(t *testing.T) {
	for answer, wantP := range map[string]float64{
		`{"choice":"a","probabilities":{"b":0.03,"a":0.96},"later":1}`: 0.96,
		`{"choice":"a","probabilities":{"a":0.49,"b":0.5}}`:            0.49,
		`{"choice":"a","confidence":0.5}`:                              0.75,
		`{"choice":"a"}`:                                               1,
		`{"choice":"c","probabilities":{"a":0.5,"b":0.5}}`:             -1,
		`{"choice":"a","probabilities":{"a":0.9,"c":0.1}}`:             -1,
		`{"choice":"a","probabilities":{"a":0.4,"b":0.6}}`:             -1,
		`{"choice":"a","probabilities":{"a":0.6,"b":0.1}}`:             -1,
		`{"choice":"a","probabilities":{"a":1.5,"b":-0.5}}`:            -1,
		`{"choice":"a","confidence":7}`:                                -1,
		`{"noul":0.9}`:                                                 -1,
	} {
		d, _ := connect(t, fixed(200, `{"answers":{"q":`+answer+`}}`), Options{})
		answers, usage, err := askAB(d)
		if wantP < 0 && (err == nil || usage.Requests != maxAsks) || wantP >= 0 && (err != nil || answers["q"].probability("a", 2) != wantP) {
			t.Errorf("%s: %+v, %v", answer, answers, err)
		}
	}
}

func TestOptionsKeepTheirOrder(t *testing.T) {
	var got string
	strict := &modelserver.SystemOne{Answer: func(_ json.RawMessage, q modelserver.Question) modelserver.Answer {
		got = fmt.Sprint(q.Options)
		return q.Idle()
	}}
	d, _ := connect(t, strict.ServeHTTP, Options{})
	_, usage, err := d.client.ask(t.Context(), []byte(`{}`), []wireQuestion{choice("q", "e2", "e10", "e1")})
	if err != nil || got != "[{e2 e2} {e10 e10} {e1 e1}]" || usage.CostUSD != 0 {
		t.Fatal(got, usage, err)
	}
}

func TestOneConnectionIsWarmedAndKept(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(&modelserver.SystemOne{Key: testKey, Answer: modelserver.Script()})
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	made, _ := New(Options{BaseURL: server.URL, APIKey: testKey})
	made.(providers.Preparer).Prepare(t.Context(), providers.Request{Goal: "x"})
	warmed := connections.Load()
	for range 3 {
		if _, _, err := askAB(made.(*decider)); err != nil {
			t.Fatal(err)
		}
	}
	if warmed != 1 || connections.Load() != 1 {
		t.Fatalf("%d connections after Prepare, %d at the end", warmed, connections.Load())
	}
}

func TestBaseOrEndpoint(t *testing.T) {
	for given, want := range map[string]string{
		"http://h:8080": "/v1/systemone", "http://h/v1/": "/v1/systemone", "http://h/v1/systemone": "/v1/systemone",
		"https://openrouter.ai": "/api/v1/systemone", "https://openrouter.ai/api/v1": "/api/v1/systemone",
		"https://openrouter.ai/api/alpha/decisions": "/api/alpha/decisions",
	} {
		address, _ := url.Parse(given)
		if completePath(address); address.Path != want {
			t.Errorf("%s: %s", given, address.Path)
		}
	}
}
