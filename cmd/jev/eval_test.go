package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/evals"
)

func TestEvalWritesEveryOutputAndComparesThem(t *testing.T) {
	s := newShell(t, typeSafeEnv(t, finishesAt("")...)...)
	two := []string{"eval", "goals", "--filter", "signup*,todo", "--jobs", "2"}
	wantText(t, s.run(0, append(two, "--provider", "reference", "--out", "a.jsonl")...), "2 of 2", "ceiling")
	output, _ := s.command(append(two, "--json", "--junit", "b.xml", "--html", "b.html")...).Output()
	var printed struct{ Summary map[string]any }
	if err := json.Unmarshal(output, &printed); err != nil {
		t.Fatal(err, string(output))
	}
	for key, want := range map[string]float64{"tasks": 2, "passed": 0, "harmful": 2, "requests": 2} {
		if printed.Summary[key] != want {
			t.Errorf("%s is %v", key, printed.Summary[key])
		}
	}
	_ = os.WriteFile(filepath.Join(s.dir, "b.json"), output, 0o600)
	for name, want := range map[string]string{"b.xml": `<failure type="false_done"`, "b.html": "data:image/"} {
		content, _ := os.ReadFile(filepath.Join(s.dir, name))
		if !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %s", name, want)
		}
	}
	wantText(t, s.run(1, "eval", "compare", "a.jsonl", "b.json"), "goals/todo-add-enter", "new harm in 2 tasks")
	wantText(t, s.run(0, "eval", "compare", "b.json", "a.jsonl"), "better")
	wantText(t, s.run(2, append(two, "--out", "a.jsonl")...), "new file")
}

func TestEvalRefusesBadUsage(t *testing.T) {
	s := newShell(t)
	wantText(t, s.run(2, "eval", "gaols"), "gate, goals")
	wantText(t, s.run(2, "eval", "goals", "--filter", "no-such"), "--list")
	wantText(t, s.run(2, "eval", "goals", "--mistakes", "0.1"), "--provider reference")
	wantText(t, s.run(2, "eval", "miniwob", "--dir", "."), "html folder")
	wantText(t, s.run(2, "eval", "goals", "--profile", "mine"), "--storage-state")
	wantText(t, s.run(2, "eval", "goals", "--cdp-url", "http://127.0.0.1:1", "--tab", "Shop"), "fresh context")
	wantText(t, s.run(2, "eval", "goals", "--session", "work"), "does not take --session")
	wantText(t, s.run(5, "eval", "goals", "--browser", "/no/such/browser"), "browser_unavailable")
}

func TestAnInterruptedEvalLosesNothing(t *testing.T) {
	s := newShell(t)
	command := s.command("eval", "gate", "--out", "run.jsonl")
	var stdout strings.Builder
	command.Stdout = &stdout
	progress, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(progress).ReadString('\n')
	_ = command.Process.Signal(os.Interrupt)
	_ = command.Wait()
	report, err := evals.ReadReport(filepath.Join(s.dir, "run.jsonl"))
	if summary := report.Summary; err != nil || summary.Passed == 0 || summary.Passed != summary.Tasks || summary.Tasks == report.Planned || command.ProcessState.ExitCode() != 1 {
		t.Fatalf("%+v, %v", summary, err)
	}
	wantText(t, stdout.String(), "Interrupted")
}
