package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"jev/internal/fault"
	"jev/observe"
)

const maxDetail = 240

// Unusable words a failure of the service; what follows its name.
func (c *Client) Unusable(what string, args ...any) *fault.Error {
	text := fmt.Sprintf(what, args...)
	if c.key != "" {
		text = strings.ReplaceAll(text, c.key, "[key]")
	}
	return fault.New(fault.ModelUnavailable, "the model service at %s %s", c.endpoint.Host, observe.Clip(text, 2*maxDetail)).
		WithHint("check %s and %s, or try again later", c.settings.URL, c.settings.Model)
}

func (c *Client) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return c.Unusable("did not answer in %s, %d times", c.timeout, retries+1).
			WithHint("try again later; for a slow local model, raise JEV_MODEL_TIMEOUT")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return c.Unusable("cut its reply short, %d times", retries+1)
	case errors.Is(err, errTooLarge):
		return c.Unusable("cannot be used: %v", err)
	}
	return c.Unusable("cannot be reached: %v", err).WithHint("check the network, that the server is running, and %s", c.settings.URL)
}

// Refusal returns the error that a reply stands for, or nil for JSON that reports none.
func (c *Client) Refusal(r Reply) error {
	detail, reported := r.detail()
	status := r.Status
	if status == http.StatusOK && !reported && json.Valid(r.Body) {
		return nil
	}
	if id := cmp.Or(r.Header.Get("x-typesafe-request-id"), r.Header.Get("X-Generation-Id")); id != "" {
		detail += " (request " + id + ")"
	}
	if detail != "" {
		detail = ": " + strings.TrimSpace(detail)
	}
	html := bytes.HasPrefix(bytes.TrimSpace(r.Body), []byte("<"))
	switch {
	case status == http.StatusForbidden && html:
		return c.Unusable("answered with a firewall's page (HTTP 403)").
			WithHint("text on this page that looks like a shell command can set it off; use another provider for this page")
	case html && (status == http.StatusOK || status >= 500):
		return c.Unusable("answered with HTML, not JSON (HTTP %d)", status)
	case status == http.StatusOK && !reported:
		return c.Unusable("sent a reply that is not whole JSON")
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		if c.key == "" {
			return c.Unusable("wants a key (HTTP %d)%s", status, detail).WithHint("set %s", c.settings.Key)
		}
		return c.Unusable("refused the key (HTTP %d)%s", status, detail).WithHint("check %s", c.settings.Key)
	case status == http.StatusPaymentRequired:
		return c.Unusable("has no credit left for this key (HTTP 402)%s", detail).WithHint("add credit to the account of %s", c.settings.Key)
	case status == http.StatusTooManyRequests:
		return c.Unusable("is limiting the rate (HTTP 429)%s", detail).WithHint("wait a minute, or run fewer tasks at once")
	case status >= 300 && status < 400:
		return c.Unusable("redirects elsewhere (HTTP %d), which is not followed", status).WithHint("put the final address in %s", c.settings.URL)
	}
	return c.Unusable("answered with an error (HTTP %d)%s", status, detail)
}

// detail reads the error shapes of TypeSafe, OpenRouter, OpenAI and Ollama.
func (r Reply) detail() (text string, reported bool) {
	var body struct{ Detail, Error any }
	if json.Unmarshal(r.Body, &body) != nil || body.Detail == nil && body.Error == nil {
		return "", false
	}
	return strings.Join(strings.Fields(messageOf(body.Detail)+messageOf(body.Error)), " "), true
}

// messageOf takes named keys only: the "input" of a 422 echoes the request, and so the page.
func messageOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageOf(value[0])
		}
	case map[string]any:
		for _, key := range []string{"message", "msg", "error_type"} {
			if text, ok := value[key].(string); ok && text != "" {
				return text
			}
		}
	}
	return ""
}
