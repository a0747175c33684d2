package daemon

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"jev/internal/fault"
)

// counter is a host whose commands are: "echo" its input, "wait" to be interrupted, or a time to stay alive.
type counter struct{ calls int }

func (c *counter) Run(ctx context.Context, call Call) Outcome {
	c.calls++
	keep := time.Minute
	switch call.Args[0] {
	case "echo":
		io.Copy(call.Stdout, call.Stdin) //nolint:errcheck // The test reads what arrived.
	case "wait":
		fmt.Fprint(call.Stdout, "waiting")
		<-ctx.Done()
	default:
		keep, _ = time.ParseDuration(call.Args[0])
	}
	return Outcome{Exit: c.calls, URL: "about:blank", Keep: keep}
}

func (*counter) Close() {}

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		place, _ := At(os.Args[2], "work")
		if err := Serve(context.Background(), place, &counter{}); err != nil {
			panic(err)
		}
		return
	}
	m.Run()
}

type fixture struct {
	Place
	home string
}

// newFixture's home is too long for a socket's path.
func newFixture(t *testing.T) fixture {
	home := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	place, err := At(home, "Work")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = place.Ask(context.Background(), Close) })
	return fixture{place, home}
}

func (f fixture) run(ctx context.Context, command, input string, stdout io.Writer) (int, error) {
	return f.Run(ctx, Command{Args: []string{command}}, Streams{strings.NewReader(input), stdout, io.Discard}, []string{os.Args[0], "serve", f.home})
}

func TestCommandsStartedTogetherShareOneSession(t *testing.T) {
	f := newFixture(t)
	var exits sync.Map
	var clients sync.WaitGroup
	for i := range 4 {
		clients.Go(func() {
			var out strings.Builder
			input := strings.Repeat(fmt.Sprint(i), 100_000)
			exit, err := f.run(t.Context(), "echo", input, &out)
			if _, twice := exits.LoadOrStore(exit, true); err != nil || twice || out.String() != input {
				t.Errorf("call %d, %d bytes, %v", exit, out.Len(), err)
			}
		})
	}
	clients.Wait()
	if info, err := os.Stat(f.dir); err != nil || info.Mode().Perm() != 0o700 || len(Places(f.home)) != 1 {
		t.Errorf("folder %v, %v, places %v", info, err, Places(f.home))
	}
}

func TestPauseRefusesCommandsUntilResume(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		verb        Verb
		state, code string
	}{{Resume, "idle", ""}, {Pause, "paused", fault.NeedsPerson}, {Resume, "idle", ""}} {
		_, _ = f.run(t.Context(), "1m", "", nil)
		status, _ := f.Ask(t.Context(), step.verb)
		_, err := f.run(t.Context(), "1m", "", nil)
		if status.State != step.state || (err == nil) != (step.code == "") || err != nil && !fault.Is(err, step.code) {
			t.Errorf("%s: %+v, %v", step.verb, status, err)
		}
	}
}

func TestAnInterruptedCommandStillAnswers(t *testing.T) {
	f := newFixture(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if exit, err := f.run(ctx, "wait", "", output(func([]byte) error { interrupt(); return nil })); exit != 1 || err != nil {
		t.Errorf("%d, %v", exit, err)
	}
}

func TestASessionThatEndedStartsAfresh(t *testing.T) {
	f := newFixture(t)
	for name, end := range map[string]func(Status){
		"idle":   func(Status) { _, _ = f.run(t.Context(), "1ms", "", nil) },
		"closed": func(Status) { _, _ = f.Ask(t.Context(), Close) },
		"killed": func(status Status) {
			process, _ := os.FindProcess(status.PID)
			_ = process.Kill()
		},
	} {
		if exit, err := f.run(t.Context(), "1m", "", nil); exit != 1 || err != nil {
			t.Fatalf("before %s: call %d, %v", name, exit, err)
		}
		status, err := f.Ask(t.Context(), Describe)
		if err != nil {
			t.Fatal(err)
		}
		end(status)
		for deadline := time.Now().Add(20 * time.Second); !fault.Is(err, fault.NotFound); time.Sleep(pollEvery) {
			if _, err = f.Ask(t.Context(), Describe); time.Now().After(deadline) {
				t.Fatalf("%s: still running", name)
			}
		}
	}
}

func TestNamesStayInTheFolder(t *testing.T) {
	for _, name := range []string{"", "../x", "a/b", ".a", strings.Repeat("a", 41)} {
		if _, err := At("home", name); !fault.Is(err, fault.BadInput) {
			t.Errorf("%q: %v", name, err)
		}
	}
}
