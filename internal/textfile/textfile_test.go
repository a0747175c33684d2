package textfile

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"
)

func TestMarksAndLineEndsGiveTheSameText(t *testing.T) {
	for _, file := range []string{"é\n\nb\n", "\ufeffé\r\n\r\nb\r\n", "é\r\rb\r", "\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00\n\x00"} {
		got, err := ReadAll(iotest.OneByteReader(strings.NewReader(file)), 100)
		if string(got) != "é\n\nb\n" {
			t.Errorf("%q gave %q, %v", file, got, err)
		}
	}
}

func TestAnotherEncodingAndAnOversizedFileAreRefused(t *testing.T) {
	for _, file := range []string{"Zo\xeb", "a\x00b\x00"} {
		if _, err := ReadAll(strings.NewReader(file), 100); !errors.Is(err, ErrNotUTF8) {
			t.Errorf("%q gave %v", file, err)
		}
	}
	if _, err := ReadAll(strings.NewReader(strings.Repeat("a", 1<<20+1)), 1<<20); err == nil {
		t.Error("a file over the limit was read")
	}
}
