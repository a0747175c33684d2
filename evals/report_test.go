package evals

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// reportOf takes a word for each task, and in it a letter for each trial: passed, failed, harmful or error.
func reportOf(outcomes string) Report {
	report := Report{Version: reportVersion}
	for i, task := range strings.Fields(outcomes) {
		for n, letter := range task {
			report.Trials = append(report.Trials, Trial{
				Task: fmt.Sprint("t", i), Repeat: n + 1, Passed: letter == 'p', Harmful: letter == 'h', Errored: letter == 'e', MS: int64(100 * (i + 1)), Cause: "why",
			})
		}
	}
	report.Summary = summarize(report.Trials)
	return report
}

func TestIntervals(t *testing.T) {
	// Wilson's intervals for 8 of 10, 0 of 4, 2 of 4 and 6 of 12.
	for outcomes, want := range map[string]string{
		"p p p p p p p p f e": "[0.490 0.943]",
		"f f f f":             "[0.000 0.490]",
		"ppp ppp fff fff":     "[0.150 0.850]",
		"ppff pfpf ffpp":      "[0.254 0.746]",
	} {
		if got := fmt.Sprintf("%.3f", reportOf(outcomes).Summary.Interval); got != want {
			t.Errorf("%s: %s", outcomes, got)
		}
	}
}

func TestErrorsAreCountedApartAndNotDropped(t *testing.T) {
	s := reportOf("p p f h e").Summary
	if got := fmt.Sprint(s.Tasks, s.Passed, s.Failed, s.Errors, s.Harmful, s.Rate, s.Causes, s.Time); got != "5 2 2 1 1 0.4 map[why:2] {200 400}" {
		t.Fatal(got)
	}
}

func TestOnlyARealRegressionCounts(t *testing.T) {
	for _, c := range []struct {
		before, after     string
		repeatable, worse bool
	}{
		{"p p f", "p p f", true, false},
		{"p p f", "p f p", true, true},
		{"p p f", "p f f", false, false},
		{"p f", "p h", false, true},
		{"ppp p", "fff p", false, true},
		{"ppp p", "pff p", false, false},
		{"p p p p p", "f f f f f", false, true},
		{"p p p p p f f", "f f f f f p p", false, false},
		{"p p", "p e", true, false},
		{"p p", "p", true, false},
	} {
		before, after := reportOf(c.before), reportOf(c.after)
		after.Summary.Requests = count(!c.repeatable)
		got, err := Compare(before, after, false)
		if err != nil || (len(got.Regressions) > 0) != c.worse || (len(got.Changes) > 0) != (c.before != c.after) {
			t.Errorf("%+v: %+v, %v", c, got.Changes, err)
		}
	}
	if _, err := Compare(reportOf("p p"), reportOf("e e"), false); err == nil {
		t.Error("a run of nothing but errors was compared")
	}
}

func TestAKilledRunIsReadUpToItsLastWholeLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	_ = os.WriteFile(path, []byte("{\"version\":1,\"planned\":3}\n{\"name\":\"a\",\"passed\":true}\n{\"name\":\"b\",\"pas"), 0o600)
	if report, err := ReadReport(path); err != nil || report.Summary.Tasks != 1 || report.Summary.Passed != 1 {
		t.Fatal(report, err)
	}
}

func TestEveryOutputKeepsTextAsTextAndLabelsTheCeiling(t *testing.T) {
	const hostile = "<script>x</script>\x1b[2J"
	report := reportOf("p f e")
	report.Ceiling, report.Note = true, CeilingNote
	report.Trials[1].Faults, report.Trials[1].trace = []string{hostile}, `"><script>y</script>`
	var table, junit, html strings.Builder
	if report.WriteTable(&table) != nil || report.WriteJUnit(&junit) != nil || report.WriteHTML(&html) != nil {
		t.Fatal("not written")
	}
	var parsed struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(junit.String()), &parsed); err != nil || parsed.Suite.Cases[1].Failure == nil || parsed.Suite.Cases[2].Error == nil {
		t.Errorf("%v in %s", err, junit.String())
	}
	if strings.Contains(table.String(), "\x1b") || strings.Contains(html.String(), "<script") || strings.Contains(html.String(), "ZgotmplZ") {
		t.Error("text was not escaped")
	}
	for _, output := range []string{table.String(), junit.String(), html.String()} {
		if !strings.Contains(output, "ceiling, not a model") {
			t.Errorf("no label in %s", output)
		}
	}
}
