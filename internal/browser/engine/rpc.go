package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"

	"jev/internal/browser"
	"jev/internal/fault"
)

// longestCall is the deadline of a call whose caller set none.
const longestCall = 2 * time.Minute

// Transport carries whole messages. An error of Read that is a *fault.Error says why the browser was lost.
type Transport interface {
	Send(message []byte) error
	Read() ([]byte, error)
	io.Closer
}

// Raw is JSON that shares the memory of the message that it came in: a large page's is megabytes long.
type Raw []byte

// UnmarshalJSON keeps data, which is safe with json.Unmarshal and not with a json.Decoder.
func (r *Raw) UnmarshalJSON(data []byte) error {
	*r = data
	return nil
}

// DecodeText decodes the JSON that a JSON string holds.
func (r Raw) DecodeText(into any) error { return json.Unmarshal(r, &embedded{into}) }

type embedded struct{ into any }

func (e *embedded) UnmarshalText(text []byte) error { return json.Unmarshal(text, e.into) }

// Event is what a browser tells unasked. Only CDP has sessions.
type Event struct {
	Method, SessionID string
	Params            Raw
}

// Refusal is an error reply. Only BiDi has a Code.
type Refusal struct{ Method, Code, Message string }

func (r Refusal) Error() string { return r.Method + ": " + r.Message }

// Conn is the JSON-RPC of CDP and BiDi. Calls leave in the order they are made,
// and an event is handled before any reply that follows it.
type Conn struct {
	wire Transport
	// explain gives a refusal the seam's name for it, where there is one.
	explain func(Refusal) error
	lost    context.Context
	lose    context.CancelCauseFunc

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan []byte
}

// NewConn reads nothing until Serve.
func NewConn(wire Transport, explain func(Refusal) error) *Conn {
	c := &Conn{wire: wire, explain: explain, waiting: map[int]chan []byte{}}
	c.lost, c.lose = context.WithCancelCause(context.Background())
	return c
}

// Calls counts those that were made.
func (c *Conn) Calls() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastID
}

// Close ends the connection.
func (c *Conn) Close() error { return c.wire.Close() }

// Serve reads until the connection ends, and returns why it did. onEvent must not wait for a reply.
func (c *Conn) Serve(onEvent func(*Event)) error {
	for {
		data, err := c.wire.Read()
		if err != nil {
			if _, explained := errors.AsType[*fault.Error](err); !explained {
				err = browser.ErrCrashed
			}
			c.lose(err)
			return err
		}
		message := struct {
			ID int
			Event
		}{ID: leadingID(data)}
		if message.ID == 0 && json.Unmarshal(data, &message) != nil {
			continue
		}
		if message.Method != "" {
			onEvent(&message.Event)
		} else if reply := c.forget(message.ID); reply != nil {
			reply <- data
		}
	}
}

// leadingID reads the id where browsers put it, so that a reply is parsed only once, by its caller.
func leadingID(data []byte) int {
	for _, start := range []string{`{"id":`, `{"type":"success","id":`} {
		if rest, found := bytes.CutPrefix(data, []byte(start)); found {
			digits, _, _ := bytes.Cut(rest, []byte(","))
			id, _ := strconv.Atoi(string(digits))
			return id
		}
	}
	return 0
}

func (c *Conn) forget(id int) chan []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.waiting[id]
	delete(c.waiting, id)
	return reply
}

// Pending waits for a reply and decodes it into result, if not nil.
type Pending func(result any) error

// Start sends a call and does not wait for its reply.
func (c *Conn) Start(ctx context.Context, session, method string, params any) Pending {
	reply := make(chan []byte, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = reply
	c.mu.Unlock()
	data, err := json.Marshal(struct {
		ID        int    `json:"id"`
		SessionID string `json:"sessionId,omitempty"`
		Method    string `json:"method"`
		Params    any    `json:"params"`
	}{id, session, method, params})
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		// When this fails the reading does too, and that knows why.
		_ = c.wire.Send(data)
	}
	return func(result any) error {
		defer c.forget(id)
		if err != nil {
			return err
		}
		select {
		case data := <-reply:
			return c.decodeReply(method, data, result)
		case <-c.lost.Done():
			return context.Cause(c.lost)
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(longestCall):
			return context.DeadlineExceeded
		}
	}
}

func (c *Conn) decodeReply(method string, data []byte, result any) error {
	if result == nil {
		result = new(Raw)
	}
	reply := struct {
		Result  any
		Error   Raw
		Message string
	}{Result: result}
	if err := json.Unmarshal(data, &reply); err != nil || reply.Error == nil {
		return err
	}
	// BiDi's error is a code beside the message, and CDP's an object that holds it.
	refusal := Refusal{Method: method, Message: reply.Message}
	if json.Unmarshal(reply.Error, &refusal.Code) != nil {
		_ = json.Unmarshal(reply.Error, &struct{ Message *string }{&refusal.Message})
	}
	return c.explain(refusal)
}

// WebSocket is a Transport over an open socket.
func WebSocket(socket *websocket.Conn) Transport {
	socket.SetReadLimit(-1)
	return webSocket{socket}
}

type webSocket struct{ conn *websocket.Conn }

func (w webSocket) Send(message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), longestCall)
	defer cancel()
	return w.conn.Write(ctx, websocket.MessageText, message)
}

func (w webSocket) Read() ([]byte, error) {
	_, message, err := w.conn.Read(context.Background())
	return message, err
}

func (w webSocket) Close() error { return w.conn.CloseNow() }
