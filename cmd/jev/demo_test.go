package main

import (
	"os"
	"strings"
	"testing"
)

func TestDemoBooksTwiceAndKeepsNothing(t *testing.T) {
	s := newShell(t)
	output := s.run(0, "demo")
	wantText(t, output, "Ada Brandt Ticket sent to ada@example.org", "Kofi Mensah Ticket sent to kofi@example.org", "and the replay")
	if n := strings.Count(output, "done, verified"); n != 2 {
		t.Errorf("%d verified runs, want 2:\n%s", n, output)
	}
	if left, err := os.ReadDir(s.dir); err != nil || len(left) > 0 {
		t.Errorf("left behind in JEV_HOME: %v (%v)", left, err)
	}
}
