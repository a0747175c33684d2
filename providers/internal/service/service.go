// Package service posts to a model service: deadlines, retries, and the words for its failures.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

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
	settings Settings
	http     *http.Client
}

// Reply is a whole HTTP response.
type Reply struct {
	// Status is that of the error inside, when a 200 holds one.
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
	return &Client{endpoint: endpoint, key: key, settings: settings, http: &http.Client{
		Timeout: timeout,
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

// Header is one more header of a request.
type Header struct{ Name, Value string }

// Post sends JSON and returns the last reply, whatever its status.
func (c *Client) Post(ctx context.Context, body []byte, headers ...Header) (Reply, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), body)
	if err != nil {
		return Reply{}, c.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	for _, header := range headers {
		request.Header.Set(header.Name, header.Value)
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	var reply Reply
	var failure error
	retrying := &retryablehttp.Client{
		HTTPClient: c.http,
		RetryMax:   retries,
		// The body is read here because it can hold the real status.
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			reply, failure = read(response, err)
			if failure != nil {
				return !errors.Is(failure, errTooLarge), ctx.Err()
			}
			return reply.retryable(), nil
		},
		Backoff: func(_, _ time.Duration, attempt int, _ *http.Response) time.Duration { return reply.backoff(attempt) },
	}
	if response, err := retrying.Do(request); err == nil {
		response.Body.Close()
	}
	switch {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case failure != nil:
		return Reply{}, c.unreachable(failure)
	}
	return reply, nil
}

func read(response *http.Response, err error) (Reply, error) {
	if err != nil {
		return Reply{}, err
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(data) > maxReplyBytes {
		err = errTooLarge
	}
	reply := Reply{Status: response.StatusCode, Header: response.Header, Body: data}
	if reply.Status == http.StatusOK {
		reply.Status = cmp.Or(reply.complaint().status, http.StatusOK)
	}
	return reply, err
}

func (r Reply) retryable() bool {
	switch r.Status {
	case http.StatusRequestTimeout:
		return true
	case http.StatusTooManyRequests:
		return !r.outOfCredit()
	case http.StatusPaymentRequired:
		// OpenRouter's budget for requests in flight, as opposed to an empty account.
		return r.Header.Get("Retry-After") != ""
	case http.StatusNotImplemented:
		// llama.cpp, when the loaded model is no decision model.
		return false
	}
	return r.Status >= 500 && !r.tooLong()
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
