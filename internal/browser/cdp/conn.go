// Package cdp drives Chromium through the Chrome DevTools Protocol.
package cdp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"sync"
	"time"

	rod "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

// longestCall is the deadline of a call whose caller set none.
const longestCall = 2 * time.Minute

// transport carries whole messages.
type transport interface {
	rod.WebSocketable
	io.Closer
}

// conn adds to rod's client what pipelining needs: calls leave in the order
// they are made, and an event is handled before any reply that follows it.
type conn struct {
	wire   transport
	client *rod.Client
	// sending is locked by start and unlocked by Send.
	sending sync.Mutex
	// onEvent runs on the reading goroutine, so it must not wait for a reply.
	onEvent func(*rod.Event)
	// lost ends with the connection.
	lost context.Context
	lose context.CancelFunc
}

func newConn(wire transport, onEvent func(*rod.Event)) *conn {
	c := &conn{wire: wire, onEvent: onEvent}
	c.lost, c.lose = context.WithCancel(context.Background())
	// rod's default logger can print typed text.
	c.client = rod.New().Logger(log.New(io.Discard, "", 0))
	c.client.Start(c)
	go func() {
		for event := range c.client.Event() {
			onEvent(event)
		}
	}()
	return c
}

// Send implements rod's transport.
func (c *conn) Send(message []byte) error {
	defer c.sending.Unlock()
	return c.wire.Send(message)
}

// Read implements rod's transport.
func (c *conn) Read() ([]byte, error) {
	for {
		message, err := c.wire.Read()
		if err != nil {
			c.lose()
			return nil, err
		}
		if !bytes.HasPrefix(message, []byte(`{"method"`)) {
			return message, nil
		}
		var event rod.Event
		if json.Unmarshal(message, &event) == nil {
			c.onEvent(&event)
		}
	}
}

// pending waits for a reply and decodes it into result, if not nil.
type pending func(result any) error

// start sends a request and does not wait for its reply.
func (c *conn) start(ctx context.Context, session string, request proto.Request) pending {
	if err := ctx.Err(); err != nil {
		return func(any) error { return err }
	}
	var reply []byte
	var err error
	done := make(chan struct{})
	c.sending.Lock()
	go func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(ctx, longestCall)
		defer cancel()
		defer context.AfterFunc(c.lost, cancel)()
		reply, err = c.client.Call(ctx, session, request.ProtoReq(), request)
	}()
	return func(result any) error {
		<-done
		if err != nil {
			return c.explain(request.ProtoReq(), err)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(reply, result)
	}
}

func (c *conn) call(ctx context.Context, session string, request proto.Request, result any) error {
	return c.start(ctx, session, request)(result)
}

// pipeline sends the requests in order and then awaits them all.
func (c *conn) pipeline(ctx context.Context, session string, requests ...proto.Request) error {
	replies := make([]pending, len(requests))
	for i, request := range requests {
		replies[i] = c.start(ctx, session, request)
	}
	for _, reply := range replies {
		if err := reply(nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) explain(method string, err error) error {
	refusal, refused := errors.AsType[*rod.Error](err)
	switch {
	case c.lost.Err() != nil:
		return browser.ErrCrashed
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return err
	case !refused:
		return browser.ErrCrashed
	}
	for _, sign := range []string{"ontext", "navigated or closed", "Session with given id", "Not attached", "Promise was collected"} {
		if strings.Contains(refusal.Message, sign) && !strings.HasPrefix(method, "Target.") {
			return browser.ErrGone
		}
	}
	return fmt.Errorf("%s: %s", method, refusal.Message)
}

// command is a request that rod's protocol types lack, or cannot spell.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }

// decode returns an event's parameters; what does not fit stays zero.
func decode[T any](event *rod.Event) T {
	var params T
	_ = json.Unmarshal(event.Params, &params)
	return params
}
