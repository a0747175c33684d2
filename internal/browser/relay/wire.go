// Package relay reaches a tab that a person lends through jev's extension. The browser starts a
// host by native messaging, and the host listens on a socket in a folder that only its user can open.
package relay

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
)

const (
	socketSuffix = ".sock"
	// maxFrame is the most that a browser sends to a native host at once.
	maxFrame = 64 << 20
	// macOS has room for 104 bytes of a socket's path, Linux and Windows for 108.
	maxSocketPath = 100
)

// offer is what the extension says of the tab that it lends.
type offer struct {
	// Name stays the same for one profile of one browser.
	Name    string `json:"name"`
	Title   string `json:"title"`
	Version string `json:"version"`
}

// readFrame reads a message in the form of native messaging, which the socket has too.
func readFrame(from io.Reader) ([]byte, error) {
	var size uint32
	if err := binary.Read(from, binary.NativeEndian, &size); err != nil {
		return nil, err
	}
	if size > maxFrame {
		return nil, errors.New("a message is too long")
	}
	message := make([]byte, size)
	_, err := io.ReadFull(from, message)
	return message, err
}

// writeFrame makes one Write, so that goroutines may share a file or a connection.
func writeFrame(to io.Writer, message []byte) error {
	_, err := to.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(message))), message...))
	return err
}

// viaShortPath calls use with a path to a socket that is short enough to bind or dial.
func viaShortPath[T any](path string, use func(path string) (T, error)) (result T, err error) {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	shortcut, err := os.MkdirTemp("", "jev")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(shortcut)
	if err := os.Symlink(filepath.Dir(path), filepath.Join(shortcut, "s")); err != nil {
		return result, err
	}
	return use(filepath.Join(shortcut, "s", filepath.Base(path)))
}
