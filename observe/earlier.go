package observe

import (
	"slices"
	"strings"
)

// WithEarlier returns a copy that knows of messages which the page may have taken away again.
func (s *Snapshot) WithEarlier(messages []Message) *Snapshot {
	copied := *s
	copied.Earlier = messages
	return &copied
}

// Showed reports whether an earlier message held the text.
func (s *Snapshot) Showed(text string) bool {
	return slices.ContainsFunc(s.Earlier, func(m Message) bool { return strings.Contains(Fold(m.Text), Fold(text)) })
}
