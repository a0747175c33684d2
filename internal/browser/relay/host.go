package relay

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

const (
	// maxPart stays under the megabyte that a browser takes from a native host, however much of it JSON escapes.
	maxPart = 160 << 10
	// turnWait covers the moment between one command's end and the next one's start.
	turnWait = 2 * time.Second
)

// host passes messages between the extension and one jev at a time.
type host struct {
	extension io.Writer
	offer     atomic.Pointer[offer]
	turn      chan struct{}
	guest     atomic.Pointer[net.Conn]
}

// Host serves one loan, until the extension ends it.
func Host(folder string, fromExtension io.Reader, toExtension io.Writer) error {
	h := &host{extension: toExtension, turn: make(chan struct{}, 1)}
	input := bufio.NewReader(fromExtension)
	for {
		message, err := readFrame(input)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		var told struct{ Offer *offer }
		if !bytes.HasPrefix(message, []byte(`{"offer":`)) || json.Unmarshal(message, &told) != nil {
			if guest := h.guest.Load(); guest != nil {
				_ = writeFrame(*guest, message)
			}
			if bytes.HasPrefix(message, []byte(`{"method":"Jev.lost"`)) {
				return nil
			}
		} else if h.offer.Swap(told.Offer) == nil {
			stop, err := h.listen(folder)
			if err != nil {
				return err
			}
			defer stop()
		}
	}
}

func (h *host) listen(folder string) (stop func(), err error) {
	// The folder's mode is what keeps other users from the socket.
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700)); err != nil {
		return nil, err
	}
	path := filepath.Join(folder, rand.Text()[:8]+socketSuffix)
	listener, err := viaShortPath(path, func(path string) (net.Listener, error) { return net.Listen("unix", path) })
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go h.serve(conn)
		}
	}()
	return func() { _, _ = listener.Close(), os.Remove(path) }, nil
}

// serve tells a jev of the offer. One that answers takes it up.
func (h *host) serve(conn net.Conn) {
	defer conn.Close()
	described, _ := json.Marshal(h.offer.Load())
	_ = writeFrame(conn, described)
	input := bufio.NewReader(conn)
	if _, err := readFrame(input); err != nil {
		return
	}
	select {
	case h.turn <- struct{}{}:
	case <-time.After(turnWait):
		_ = writeFrame(conn, []byte(`{"method":"Jev.lost","params":{"reason":"busy"}}`))
		return
	}
	h.guest.Store(&conn)
	_ = writeFrame(h.extension, []byte(`{"jev":"came"}`))
	for {
		message, err := readFrame(input)
		if err != nil {
			break
		}
		h.passOn(message)
	}
	h.guest.Store(nil)
	_ = writeFrame(h.extension, []byte(`{"jev":"left"}`))
	<-h.turn
}

func (h *host) passOn(message []byte) {
	for len(message) > 0 {
		end := min(len(message), maxPart)
		for end < len(message) && end > maxPart-utf8.UTFMax && !utf8.RuneStart(message[end]) {
			end--
		}
		part, _ := json.Marshal(map[string]any{"part": string(message[:end]), "more": end < len(message)})
		_ = writeFrame(h.extension, part)
		message = message[end:]
	}
}
