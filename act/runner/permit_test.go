package runner_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"jev/act"
	"jev/act/runner"
	"jev/act/runner/runnertest"
	"jev/internal/browser"
	"jev/internal/browser/cdp"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/internal/testsite"
	"jev/observe"
)

const listeningPage = `<title>Before</title><button>Save</button><input aria-label="Email"><input type="file" aria-label="Receipt">
	<select aria-label="Country"><option>Chile<option>Norway</select><label><input type="checkbox">Remember me</label>
	<button draggable="true">Write tests</button><button>Done</button>
	<script>for (const type of ["pointerdown", "pointermove", "keydown", "input", "change", "dragstart"])
		addEventListener(type, () => document.title = type, true)</script>`

func openRig(t *testing.T, more runner.Executors) *runnertest.Rig {
	t.Helper()
	path, err := browser.Find("chromium", false)
	if err != nil {
		t.Fatal(err)
	}
	options := browser.Options{Path: path, NoSandbox: os.Geteuid() == 0, Width: 1280, Height: 860, Scripts: pagejs.Scripts()}
	engine, err := cdp.Launch(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	group, err := engine.Context(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	rig := runnertest.New(t, group, more)
	if _, err := rig.Do(t.Context(), act.Op{Op: "nav", URL: testsite.Serve(t, listeningPage).URL}); err != nil {
		t.Fatal(err)
	}
	return rig
}

func wantUntouched(t *testing.T, rig *runnertest.Rig, after string) {
	t.Helper()
	if _, title := rig.Location(t.Context()); title != "Before" {
		t.Fatalf("after %s the page's title is %q", after, title)
	}
}

func TestAnExecutorCannotSendWithoutAPermit(t *testing.T) {
	var permitFor func(context.Context, *runner.Step) runner.Permit
	rig := openRig(t, runner.Executors{"rogue": func(ctx context.Context, s *runner.Step) error {
		return permitFor(ctx, s).Send(ctx, func(ctx context.Context, in runner.Input) error {
			return in.Press(ctx, browser.Stroke{Key: "a"})
		})
	}})
	ask := func(effect act.Effect) func(context.Context, *runner.Step) runner.Permit {
		return func(ctx context.Context, s *runner.Step) runner.Permit {
			permit, _ := s.Permit(ctx, act.Intent{Effect: effect})
			return permit
		}
	}
	for _, c := range []struct {
		name    string
		permit  func(context.Context, *runner.Step) runner.Permit
		refusal error
	}{
		{"a permit that was made up", func(context.Context, *runner.Step) runner.Permit { return runner.Permit{} }, nil},
		{"a permit to read", ask(act.Reads), nil},
		{"a refusal that was ignored", ask(act.Presses), errors.New("no")},
	} {
		permitFor, rig.Refusal = c.permit, c.refusal
		if outcome, err := rig.Do(t.Context(), act.Op{Op: "rogue"}); err == nil || outcome.Sent {
			t.Errorf("%s: %+v, %v", c.name, outcome, err)
		}
		wantUntouched(t, rig, c.name)
	}
	permitFor, rig.Refusal = ask(act.Presses), nil
	_, err := rig.Do(t.Context(), act.Op{Op: "rogue"})
	if _, title := rig.Location(t.Context()); err != nil || title != "keydown" {
		t.Errorf("with a permit the page's title is %q: %v", title, err)
	}
}

func TestEveryOpHasAnExecutorThatSendsNothingPastARefusal(t *testing.T) {
	rig := openRig(t, nil)
	rig.Refusal = fault.New(fault.BlockedByPolicy, "no")
	onThePage := map[string]string{"dblclick": "Save", "hover": "Save", "upload": "Receipt"}
	for _, def := range act.Table.Defs() {
		ops, err := act.Decode([]byte("[" + def.Example + "]"))
		if err != nil {
			t.Fatal(err)
		}
		op := ops[0]
		if op.Is(act.Composite) {
			continue
		}
		if name, renamed := onThePage[op.Op]; renamed {
			op.Target = observe.Target{Name: name}
		}
		op.TimeoutMS = 100
		outcome, err := rig.Do(t.Context(), op)
		if err == nil || outcome.Sent || strings.Contains(err.Error(), "runs by itself") {
			t.Errorf("%s: %+v, %v", op.Op, outcome, err)
		}
		wantUntouched(t, rig, op.Op)
	}
}
