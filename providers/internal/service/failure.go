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

// MaxShrinks is how often a request may be halved.
const MaxShrinks = 3

// ErrTooLong is the service's word that the request must shrink.
var ErrTooLong = errors.New("the request is too long")

// StillTooLong is the failure after MaxShrinks.
func (c *Client) StillTooLong() error {
	return c.Unusable("finds the request too long even at an eighth of its size").
		WithHint("shorten the goal, or give the local model a larger context")
}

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
		return c.Unusable("did not answer in %s, %d times", c.http.Timeout, retries+1).
			WithHint("try again later; for a slow local model, raise JEV_MODEL_TIMEOUT")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return c.Unusable("cut its reply short, %d times", retries+1)
	case errors.Is(err, errTooLarge):
		return c.Unusable("cannot be used: %v", err)
	}
	return c.Unusable("cannot be reached: %v", err).WithHint("check the network, that the server is running, and %s", c.settings.URL)
}

// Refusal returns the error that a reply stands for, which may be ErrTooLong, or nil for JSON that reports none.
func (c *Client) Refusal(r Reply) error {
	complaint := r.complaint()
	detail, reported, status := complaint.text, complaint.made, r.Status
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
	case r.tooLong():
		return ErrTooLong
	case status == http.StatusForbidden && r.moderated():
		return c.Unusable("declined this page's text (HTTP 403)%s", detail).WithHint("use another model for this page")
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
	case status == http.StatusPaymentRequired, r.outOfCredit():
		return c.Unusable("has no credit or quota left for this key (HTTP %d)%s", status, detail).
			WithHint("add credit to the account of %s", c.settings.Key)
	case status == http.StatusTooManyRequests:
		return c.Unusable("is limiting the rate (HTTP 429)%s", detail).WithHint("wait a minute, or run fewer tasks at once")
	case status >= 300 && status < 400:
		return c.Unusable("redirects elsewhere (HTTP %d), which is not followed", status).WithHint("put the final address in %s", c.settings.URL)
	}
	return c.Unusable("answered with an error (HTTP %d)%s", status, detail)
}
