// Package bidi drives stock Firefox through WebDriver BiDi.
package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"jev/internal/browser"
	"jev/internal/fault"
)

// longestCall is the deadline of a call whose caller set none.
const longestCall = 2 * time.Minute

// object is a JSON object on its way to the browser.
type object = map[string]any

// message is a reply or, with a method, an event.
type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error, Message string
}

// conn sends calls in the order they are made, and handles an event before any reply that follows it.
type conn struct {
	socket *websocket.Conn
	// lost ends with the connection.
	lost context.Context
	lose context.CancelFunc

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
}

func newConn(socket *websocket.Conn) *conn {
	socket.SetReadLimit(-1)
	c := &conn{socket: socket, waiting: map[int]chan message{}}
	c.lost, c.lose = context.WithCancel(context.Background())
	return c
}

// read runs until the connection ends. onEvent must not wait for a reply.
func (c *conn) read(onEvent func(message)) {
	defer c.lose()
	for {
		_, data, err := c.socket.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data, &m) != nil {
			continue
		}
		if m.Method != "" {
			onEvent(m)
		} else if reply := c.forget(m.ID); reply != nil {
			reply <- m
		}
	}
}

func (c *conn) forget(id int) chan message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.waiting[id]
	delete(c.waiting, id)
	return reply
}

// pending waits for a reply and decodes it into result, if not nil.
type pending func(result any) error

// start sends a command and does not wait for its reply.
func (c *conn) start(ctx context.Context, method string, params object) pending {
	reply := make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = reply
	c.mu.Unlock()
	err := c.send(ctx, object{"id": id, "method": method, "params": params})
	return func(result any) error {
		defer c.forget(id)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, longestCall)
		defer cancel()
		select {
		case m := <-reply:
			return m.decodeReply(method, result)
		case <-c.lost.Done():
			return browser.ErrCrashed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *conn) send(ctx context.Context, command object) error {
	data, err := json.Marshal(command)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	// A write that the caller cancelled would close the socket for everyone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestCall)
	defer cancel()
	if c.socket.Write(ctx, websocket.MessageText, data) != nil {
		return browser.ErrCrashed
	}
	return nil
}

func (c *conn) call(ctx context.Context, method string, params object, result any) error {
	return c.start(ctx, method, params)(result)
}

// post sends a command whose reply nobody needs. It is safe in an event handler.
func (c *conn) post(method string, params object) {
	reply := c.start(context.Background(), method, params)
	go func() { _ = reply(nil) }()
}

// refusal is an error reply that the seam has no name for.
type refusal struct{ method, message string }

func (r refusal) Error() string { return r.method + ": " + r.message }

func (m message) decodeReply(method string, result any) error {
	switch {
	case m.Error == "" && result == nil:
		return nil
	case m.Error == "":
		return json.Unmarshal(m.Result, result)
	case m.Error == "no such history entry":
		return browser.ErrNoHistory
	case m.Error == "no such frame", m.Error == "no such node", strings.Contains(m.Message, "destroyed"), strings.Contains(m.Message, "DiscardedBrowsingContext"):
		return browser.ErrGone
	case strings.Contains(m.Message, "parent process browsing contexts"):
		// A tab that has crashed shows a page of Firefox's own.
		return browser.ErrCrashed
	case m.Error == "unknown command", m.Error == "unsupported operation":
		return fault.New(fault.Unsupported, "Firefox cannot do this: %s", m.Message).WithHint("update Firefox, or use --browser chromium")
	}
	return refusal{method, m.Message}
}
