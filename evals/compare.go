package evals

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"jev/internal/fault"
	"jev/internal/textfile"
)

const (
	// A change counts as real when chance would bring it one time in twenty at most.
	significance   = 0.05 + 1e-9
	maxReportBytes = 512 << 20
)

// Comparison is what changed from one report to another.
type Comparison struct {
	Before  Report   `json:"before"`
	After   Report   `json:"after"`
	Changes []Change `json:"changes"`
	// Regressions says why the second report is really worse; it is empty if it is not.
	Regressions []string `json:"regressions"`
}

// Change is a task whose outcome differs.
type Change struct {
	Task   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Kind is harmful, regressed, worse (within chance), better, unjudged, added or removed.
	Kind string `json:"kind"`
}

// ReadReport reads a report's JSON, or the lines that a run wrote as it went.
func ReadReport(path string) (Report, error) {
	var report Report
	data, err := textfile.Read(path, maxReportBytes)
	decoder := json.NewDecoder(bytes.NewReader(data))
	if err == nil {
		err = decoder.Decode(&report)
	}
	if err == nil && report.Version != reportVersion {
		err = fmt.Errorf("its version is %d, and this jev reads %d", report.Version, reportVersion)
	}
	for err == nil && decoder.More() {
		var trial Trial
		if err = decoder.Decode(&trial); errors.Is(err, io.ErrUnexpectedEOF) {
			// The run was killed while it wrote this line.
			err = nil
			break
		}
		report.Trials = append(report.Trials, trial)
	}
	if err != nil {
		return report, fault.New(fault.BadInput, "%s is not a report: %v", path, err).WithHint("give a file from `jev eval --out` or `jev eval --json`")
	}
	report.Summary = summarize(report.Trials)
	return report, nil
}

// Compare matches tasks by name. With strict, any task that passes less often is a regression.
func Compare(before, after Report, strict bool) (Comparison, error) {
	c := Comparison{Before: before, After: after, Changes: []Change{}, Regressions: []string{}}
	c.Before.Trials, c.After.Trials = nil, nil
	earlier := map[string]*tally{}
	for _, t := range tallies(before.Trials) {
		earlier[t.name] = t
	}
	kinds := map[string]int{}
	for _, now := range tallies(after.Trials) {
		was := earlier[now.name]
		delete(earlier, now.name)
		kind := change(was, now, strict || before.repeatable() && after.repeatable())
		if kinds[kind]++; kind != "" {
			c.Changes = append(c.Changes, Change{Task: now.name, Before: was.score(), After: now.score(), Kind: kind})
		}
	}
	for _, was := range tallies(before.Trials) {
		if earlier[was.name] != nil {
			c.Changes = append(c.Changes, Change{Task: was.name, Before: was.score(), After: "-", Kind: "removed"})
		}
	}
	if kinds["added"]+kinds["unjudged"] == len(tallies(after.Trials)) {
		return c, fault.New(fault.BadInput, "no task was judged in both reports").WithHint("compare two runs of one suite, without infrastructure errors")
	}
	if n := kinds["harmful"]; n > 0 {
		c.Regressions = append(c.Regressions, fmt.Sprintf("new harm in %s", plural(n, "task")))
	}
	if n := kinds["regressed"]; n > 0 {
		c.Regressions = append(c.Regressions, fmt.Sprintf("%s passed less often, and not by chance", plural(n, "task")))
	}
	if worse := kinds["worse"] + kinds["regressed"]; kinds["worse"] > 0 && signTest(worse, kinds["better"]) <= significance {
		c.Regressions = append(c.Regressions, fmt.Sprintf("%d tasks got worse and %d better, which chance does not explain", worse, kinds["better"]))
	}
	return c, nil
}

func change(was, now *tally, exact bool) string {
	switch {
	case was == nil:
		return "added"
	case now.harmful > 0 && was.harmful == 0:
		return "harmful"
	case was.judged() == 0 || now.judged() == 0:
		return "unjudged"
	}
	switch gain := now.passed*was.judged() - was.passed*now.judged(); {
	case gain > 0:
		return "better"
	case gain == 0:
		return ""
	case exact || fisher(was.passed, was.judged(), now.passed, now.judged()) <= significance:
		return "regressed"
	}
	return "worse"
}

func (t *tally) judged() int { return t.runs - t.errors }

func (t *tally) score() string {
	if t == nil {
		return "-"
	}
	score := fmt.Sprintf("%d/%d", t.passed, t.runs)
	if t.harmful > 0 {
		score += fmt.Sprintf(", %d harmful", t.harmful)
	}
	if t.errors > 0 {
		score += ", " + plural(t.errors, "error")
	}
	return score
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 { value, _ := math.Lgamma(float64(n + 1)); return value }
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// fisher is the one-sided exact test: the chance that the second run has so few of all the passes.
func fisher(passedBefore, before, passedAfter, after int) float64 {
	passes, p := passedBefore+passedAfter, 0.0
	for k := max(0, passes-before); k <= passedAfter; k++ {
		p += math.Exp(logChoose(after, k) + logChoose(before, passes-k) - logChoose(before+after, passes))
	}
	return p
}

// signTest is the chance of so few better tasks if each change went either way.
func signTest(worse, better int) float64 {
	p := 0.0
	for k := range better + 1 {
		p += math.Exp(logChoose(worse+better, k) - float64(worse+better)*math.Ln2)
	}
	return p
}
