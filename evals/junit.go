package evals

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Seconds    float64         `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// WriteJUnit writes JUnit XML, with a test case for each trial.
func (r Report) WriteJUnit(w io.Writer) error {
	suite := junitSuite{
		Name: r.Suite, Tests: r.Summary.Tasks, Failures: r.Summary.Failed, Errors: r.Summary.Errors,
		Timestamp: r.Started.Format("2006-01-02T15:04:05"), Properties: []junitProperty{{"decider", r.Provider}},
	}
	if r.Ceiling {
		suite.Name += " (a ceiling, not a model's score)"
	}
	var ms int64
	for _, trial := range r.Trials {
		test := junitCase{Name: trial.Task, Class: r.Suite, Seconds: float64(trial.MS) / 1000}
		if trial.Repeat > 1 {
			test.Name += fmt.Sprintf(" #%d", trial.Repeat)
		}
		problem := &junitProblem{trial.Cause, strings.Join(trial.Faults, "; "), strings.Join(slices.Concat(trial.Steps, trial.Faults), "\n")}
		if trial.Errored {
			test.Error = problem
		} else if !trial.Passed {
			test.Failure = problem
		}
		suite.Cases, ms = append(suite.Cases, test), ms+trial.MS
	}
	suite.Seconds = float64(ms) / 1000
	data, err := xml.MarshalIndent(suite, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, data)
	}
	return err
}
