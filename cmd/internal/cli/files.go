package cli

import (
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jev/internal/fault"
	"jev/internal/spec"
)

// ReadFile returns a text file that a flag names, as UTF-8.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.BadInput, "%v", err).WithHint("check the path")
	}
	defer file.Close()
	return ReadText(file, path)
}

// ReadText is ReadFile for a stream, which name words for a message.
func ReadText(reader io.Reader, name string) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), spec.MaxBytes+1))
	if err != nil {
		return nil, fault.New(fault.BadInput, "%s cannot be read: %v", name, err).WithHint("check the path")
	}
	if len(text) > spec.MaxBytes {
		return nil, fault.New(fault.BadInput, "%s is over the limit of %d MiB", name, spec.MaxBytes>>20).WithHint("split it")
	}
	return text, nil
}

func existingPaths(given []string) ([]string, error) {
	var paths []string
	for _, path := range given {
		absolute, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(absolute)
		}
		if err != nil {
			return nil, fault.New(fault.BadInput, "%v", err).WithHint("check the path")
		}
		paths = append(paths, absolute)
	}
	return paths, nil
}
