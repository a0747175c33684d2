package mcp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// maxMessageBytes is below the size at which the SDK ends the connection.
const maxMessageBytes = 15 << 20

// JSON-RPC 2.0, section 5.1.
const (
	parseError     = -32700
	invalidRequest = -32600
)

// lines stands between the client and the SDK, which ends the server over one message that is too long or no JSON.
// It answers those itself, and passes on the rest.
type lines struct {
	in     *bufio.Reader
	unread []byte

	writing sync.Mutex
	out     io.Writer
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

// Close leaves the process's streams open.
func (l *lines) Close() error { return nil }

// Write takes one whole message.
func (l *lines) Write(message []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.out.Write(message)
}

func (l *lines) Read(into []byte) (n int, err error) {
	for len(l.unread) == 0 {
		l.unread, err = l.next()
		if err != nil {
			return 0, err
		}
	}
	n = copy(into, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// next returns nothing for a line that is blank or that it has refused.
func (l *lines) next() (line []byte, err error) {
	var outer envelope
	size := 0
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var chunk []byte
		chunk, err = l.in.ReadSlice('\n')
		size += len(chunk)
		outer.add(chunk)
		if size <= maxMessageBytes {
			line = append(line, chunk...)
		}
	}
	switch {
	case len(outer.text) == 0:
		return nil, err
	case size > maxMessageBytes:
		return nil, l.refuse(outer, invalidRequest, fmt.Sprintf("the message is over the limit of %d MiB; nothing was done", maxMessageBytes>>20))
	case !json.Valid(line):
		return nil, l.refuse(outer, parseError, "the line is not one JSON message; nothing was done")
	}
	return line, nil
}

func (l *lines) refuse(outer envelope, code int, message string) error {
	var request struct{ ID json.RawMessage }
	_ = json.Unmarshal(outer.text, &request) // With no ID to be had, the answer's is null.
	return json.NewEncoder(l).Encode(map[string]any{
		"jsonrpc": "2.0", "id": request.ID, "error": map[string]any{"code": code, "message": message},
	})
}

// envelope is a message with all that is nested in it left out. Its ID may come after its params.
type envelope struct {
	text             []byte
	depth            int
	inString, escape bool
}

const maxEnvelopeBytes = 4096

func (e *envelope) add(chunk []byte) {
	for _, b := range chunk {
		before := e.depth
		switch {
		case e.escape:
			e.escape = false
		case e.inString:
			e.escape, e.inString = b == '\\', b != '"'
		case b <= ' ':
			continue
		case b == '"':
			e.inString = true
		case b == '{' || b == '[':
			e.depth++
		case b == '}' || b == ']':
			e.depth--
		}
		if min(before, e.depth) <= 1 && len(e.text) < maxEnvelopeBytes {
			e.text = append(e.text, b)
		}
	}
}
