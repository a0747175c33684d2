package cli

import (
	"io"
	"os"
	"path/filepath"

	"jev/internal/fault"
	"jev/internal/spec"
	"jev/internal/textfile"
)

// ReadFile returns a text file that a flag names.
func ReadFile(path string) ([]byte, error) {
	text, err := textfile.Read(path, spec.MaxBytes)
	return text, unreadable(path, err)
}

// ReadText is ReadFile for a stream, which name words for a message.
func ReadText(reader io.Reader, name string) ([]byte, error) {
	text, err := textfile.ReadAll(reader, spec.MaxBytes)
	return text, unreadable(name, err)
}

func unreadable(name string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.BadInput, "%s cannot be read: %v", name, err).WithHint("give a text file in UTF-8")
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
