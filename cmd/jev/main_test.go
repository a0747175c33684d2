package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// With this variable set, the test binary is jev. Tests that need a process of their own start it so.
const asJev = "JEV_TEST_AS_JEV"

func TestMain(m *testing.M) {
	if os.Getenv(asJev) != "" {
		main()
	}
	m.Run()
}

// shell runs jev processes that share a new JEV_HOME, and see none of the developer's own settings.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func newShell(t *testing.T, env ...string) *shell {
	s := &shell{t: t, dir: t.TempDir()}
	for _, entry := range os.Environ() {
		prefix, _, _ := strings.Cut(entry, "_")
		if !strings.Contains(" JEV JEVMCP TYPESAFE OPENROUTER TEXT ", " "+prefix+" ") || strings.HasPrefix(entry, "JEV_BROWSER=") {
			s.env = append(s.env, entry)
		}
	}
	s.env = append(append(s.env, asJev+"=1", "JEV_HOME="+s.dir), env...)
	return s
}

func (s *shell) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	command := exec.Command(program, args...)
	command.Env, command.Dir = s.env, s.dir
	return command
}

// run returns all that jev printed, and fails unless it exits with this code.
func (s *shell) run(wantExit int, args ...string) string {
	s.t.Helper()
	command := s.command(args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantExit {
		s.t.Fatalf("jev %q: %v, want exit %d\n%s", args, err, wantExit, output)
	}
	return string(output)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
