package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/text/lazy"
	"jev/observe"
)

// inertType matches the media types that a browser runs nothing from.
var inertType = lazy.Compile(`(?i)^(application/([a-z.-]+\+)?json|text/(plain|csv))(;[^,]*)?$`)

// routes holds a session's route ops, oldest first. The engine reads it on goroutines of its own.
type routes struct {
	mu   sync.Mutex
	list []act.Op
	// remove takes the rule out of the browser.
	remove func()
}

func (t *Toolbox) route(ctx context.Context, s *runner.Step) error {
	op := s.Op
	op.Action = cmp.Or(op.Action, "answer")
	if err := checkRoute(op); err != nil {
		return err
	}
	intent := act.Intent{}
	if op.Action == "answer" || op.Action == "change" {
		intent.Controls = []act.Control{{Role: "route", Name: op.Action + " " + op.URL}}
	}
	if op.Action == "answer" && canRunCode(op.Headers) {
		intent.Effect = act.RunsCode
	}
	permit, err := s.Permit(ctx, intent)
	if err != nil {
		return err
	}
	return permit.Send(ctx, func(ctx context.Context, _ runner.Input) error {
		remove, err := t.tabs.Intercept(ctx, browser.Rule{Assets: true, SetsHeaders: op.Action == "change", Decide: t.routes.decide})
		if err != nil {
			remove()
			return err
		}
		t.routes.put(op, remove)
		return nil
	})
}

func checkRoute(op act.Op) error {
	switch {
	case !strings.ContainsAny(op.URL[:1], "/*") && !strings.Contains(op.URL, "://"):
		return fault.New(fault.BadInput, "%q can match no address", op.URL).WithHint("start it with /, * or https://")
	case op.Action != "answer" && (op.Status != 0 || op.Text != ""):
		return fault.New(fault.BadInput, `"status" and "text" belong to an answer`).WithHint(`leave them out, or leave out "action"`)
	case op.Action == "change" && op.Headers == nil:
		return fault.New(fault.BadInput, "there is nothing to change").WithHint(`give "headers"`)
	}
	return checkHeaders(op.Headers)
}

// canRunCode is true of an answer that is a page or a script, or that leads to one.
func canRunCode(headers map[string]string) bool {
	for name, value := range headers {
		switch strings.ToLower(name) {
		case "location", "refresh", "link":
			return true
		case "content-type":
			if !inertType.MatchString(value) {
				return true
			}
		}
	}
	return false
}

// put replaces the route of the same address and method, and the rule that the last op set.
func (r *routes) put(op act.Op, remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = slices.DeleteFunc(r.list, func(other act.Op) bool { return other.URL == op.URL && other.Method == op.Method })
	if op.Action != "remove" {
		r.list = append(r.list, op)
	}
	if r.remove != nil {
		r.remove()
	}
	r.remove = remove
}

func (r *routes) decide(request browser.Outgoing) browser.Verdict {
	r.mu.Lock()
	defer r.mu.Unlock()
	path := strings.TrimPrefix(request.URL, origin.Of(request.URL))
	preflightOf := request.Header.Get("Access-Control-Request-Method")
	for _, route := range slices.Backward(r.list) {
		if !observe.MatchesGlob(route.URL, request.URL) && !observe.MatchesGlob(route.URL, path) ||
			route.Method != "" && route.Method != cmp.Or(preflightOf, request.Method) {
			continue
		}
		switch {
		case route.Action == "block":
			return browser.Verdict{Block: true}
		case route.Action == "change":
			return browser.Verdict{Header: route.Headers}
		case preflightOf != "":
			return browser.Verdict{Answer: answerTo(request, act.Op{})}
		}
		return browser.Verdict{Answer: answerTo(request, route)}
	}
	return browser.Verdict{}
}

// answerTo lets a page of any origin read the answer, as it could the real one.
func answerTo(request browser.Outgoing, route act.Op) *browser.Answer {
	header := map[string]string{"Content-Type": mediaTypeOf(route.Text), "Cache-Control": "no-store"}
	if from := request.Header.Get("Origin"); from != "" {
		header["Access-Control-Allow-Origin"], header["Access-Control-Allow-Credentials"] = from, "true"
		header["Access-Control-Allow-Methods"] = request.Header.Get("Access-Control-Request-Method")
		header["Access-Control-Allow-Headers"] = request.Header.Get("Access-Control-Request-Headers")
	}
	for name, value := range route.Headers {
		header[http.CanonicalHeaderKey(name)] = value
	}
	// Without this, a browser runs plain text that a page loads as a script.
	header["X-Content-Type-Options"] = "nosniff"
	return &browser.Answer{Status: cmp.Or(route.Status, http.StatusOK), Header: header, Body: []byte(route.Text)}
}

func mediaTypeOf(body string) string {
	if json.Valid([]byte(body)) {
		return "application/json"
	}
	return "text/plain; charset=utf-8"
}
