package agent

import (
	"context"

	"jev/act"
)

// equipped gives a new session's runner what the toolbox needs.
func (s *Session) equipped(context.Context) (*Session, error) {
	s.runner.Tools = act.Tools{Folder: s.browser.options.Folder, Secrets: s.vault, MarkSecrets: s.learnSecrets}
	return s, nil
}
