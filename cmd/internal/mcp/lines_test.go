package mcp

import (
	"io"
	"strings"
	"testing"
)

func TestABadLineIsAnsweredAndTheNextOnePasses(t *testing.T) {
	const good = `{"jsonrpc": "2.0", "id": 8, "method": "ping"}` + "\n"
	large := `{"params": {"id": 1, "text": "}\"` + strings.Repeat("x", maxMessageBytes) + `"}, "id": "last"}`
	var answers strings.Builder
	passed, err := io.ReadAll(newLines(strings.NewReader(good+large+"\n\n{oops\n"+good), &answers))
	if string(passed) != good+good || err != nil {
		t.Errorf("passed on %.200q, %v", passed, err)
	}
	first, second, _ := strings.Cut(answers.String(), "\n")
	if !strings.Contains(first, `"id":"last"`) || !strings.Contains(first, "over the limit") || !strings.Contains(second, `"id":null`) {
		t.Errorf("answers:\n%s", &answers)
	}
}
