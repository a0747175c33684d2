package main

import (
	"os"
	"strings"
	"testing"
)

func TestDemoBooksTwiceRunsAFlowAndKeepsNothing(t *testing.T) {
	s := newShell(t)
	output := s.run(0, "demo")
	wantText(t, output, "Ada Brandt Ticket sent to ada@example.org", "Kofi Mensah Ticket sent to kofi@example.org", "and the replay")
	wantText(t, output, `{"leaves":"09:40","reference":"HL-2043"}`, `{"leaves":"17:45","reference":"HL-2044"}`)
	if n := strings.Count(output, "done, checks passed"); n != 3 {
		t.Errorf("%d verified runs, want 3:\n%s", n, output)
	}
	if left, err := os.ReadDir(s.dir); err != nil || len(left) > 0 {
		t.Errorf("left behind in JEV_HOME: %v (%v)", left, err)
	}
}
