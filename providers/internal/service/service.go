// Package service posts to a model service: deadlines, retries, and the words for its failures.
package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"jev/internal/fault"
)

// The retry policy is that of TypeSafe's own SDK.
const (
	retries       = 2
	firstBackoff  = 500 * time.Millisecond
	maxRetryAfter = time.Minute
)

const (
	maxReplyBytes = 8 << 20
	warmTimeout   = 2 * time.Second
)

var errTooLarge = fmt.Errorf("its reply is over the limit of %d MiB", maxReplyBytes>>20)

// Settings names what a user would change, for hints.
type Settings struct{ Key, URL, Model string }

// Client talks to one endpoint over connections that it keeps alive.
type Client struct {
	endpoint *url.URL
	key      string
	timeout  time.Duration
	settings Settings
	http     *http.Client
}

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// ParseURL accepts the address of a service.
func ParseURL(address, setting string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		// The text is not repeated: a key pasted into the wrong variable would be printed.
		return nil, fault.New(fault.BadInput, "%s is not an http or https address", setting).
			WithHint("write it in full, such as http://localhost:8080")
	}
	return parsed, nil
}

// New returns a client that gives each attempt the timeout.
func New(endpoint *url.URL, key string, timeout time.Duration, settings Settings) *Client {
	return &Client{endpoint: endpoint, key: key, timeout: timeout, settings: settings, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: 16, IdleConnTimeout: 90 * time.Second,
		},
		// A redirect would hand the page's text, and perhaps the key, to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Warm opens the connection that the first Post will use. It sends no key and no data.
func (c *Client) Warm(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, warmTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.endpoint.String(), nil)
	if err != nil {
		return
	}
	if response, err := c.http.Do(request); err == nil {
		response.Body.Close()
	}
}

// Post sends JSON and returns the last reply, whatever its status.
func (c *Client) Post(ctx context.Context, body []byte) (Reply, error) {
	for attempt := 0; ; attempt++ {
		reply, err := c.attempt(ctx, body)
		switch {
		case ctx.Err() != nil:
			return Reply{}, ctx.Err()
		case err == nil && (attempt == retries || !reply.retryable()):
			return reply, nil
		case attempt == retries || errors.Is(err, errTooLarge):
			return Reply{}, c.unreachable(err)
		}
		select {
		case <-time.After(reply.backoff(attempt)):
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

func (c *Client) attempt(ctx context.Context, body []byte) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(data) > maxReplyBytes {
		err = errTooLarge
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: data}, err
}

func (r Reply) retryable() bool {
	switch r.Status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return true
	case http.StatusPaymentRequired:
		// OpenRouter's budget for requests in flight, as opposed to an empty account.
		return r.Header.Get("Retry-After") != ""
	case http.StatusNotImplemented:
		// llama.cpp, when the loaded model is no decision model.
		return false
	}
	return r.Status >= 500
}

func (r Reply) backoff(attempt int) time.Duration {
	if wait, ok := r.retryAfter(); ok && wait <= maxRetryAfter {
		return wait
	}
	return time.Duration(float64(firstBackoff<<attempt) * (1 - rand.Float64()/4))
}

func (r Reply) retryAfter() (time.Duration, bool) {
	if ms, err := strconv.ParseFloat(r.Header.Get("retry-after-ms"), 64); err == nil && ms >= 0 {
		return time.Duration(ms * float64(time.Millisecond)), true
	}
	header := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return time.Duration(seconds * float64(time.Second)), true
	}
	date, err := http.ParseTime(header)
	return time.Until(date), err == nil
}
