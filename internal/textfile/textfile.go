// Package textfile is the one reader of the text files that users give.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is for a file that has no byte-order mark and is in another encoding, which is never guessed.
var ErrNotUTF8 = errors.New("it is not UTF-8 text; save it as UTF-8")

// Read returns a file as UTF-8 whose lines end in "\n". Its errors leave the file's name to the caller.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return ReadAll(file, limit)
}

// ReadAll is Read for a stream.
func ReadAll(source io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(source, encoding.Nop), limit+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(text)) > limit:
		return nil, fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	case !Valid(text):
		return nil, ErrNotUTF8
	}
	return text, nil
}

// NewReader decodes a stream as its byte-order mark says, or else from the given encoding, and ends its lines in "\n".
// The caller checks what it reads with Valid.
func NewReader(source io.Reader, from encoding.Encoding) io.Reader {
	return &lineEnds{source: transform.NewReader(source, unicode.BOMOverride(from.NewDecoder()))}
}

// Valid reports whether text is UTF-8. A zero byte is the sign of UTF-16 without a byte-order mark.
func Valid(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }

// lineEnds turns "\r\n" and a lone "\r" into "\n".
type lineEnds struct {
	source      io.Reader
	afterReturn bool
}

func (l *lineEnds) Read(into []byte) (int, error) {
	n, err := l.source.Read(into)
	kept := into[:0]
	for _, b := range into[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !l.afterReturn:
			kept = append(kept, b)
		}
		l.afterReturn = b == '\r'
	}
	return len(kept), err
}
