package agent

// Waiting returns what the session's last run waits at, if it had this goal and the gate stopped it.
func (s *Session) Waiting(goal string) *Pending {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped == nil || s.stopped.task.Goal != goal {
		return nil
	}
	return s.stopped.result.Pending
}
