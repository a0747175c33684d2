package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"jev/evals"
	"jev/internal/fault"
	"jev/observe"
)

// evalOutputs are the files that an eval writes.
type evalOutputs struct{ log, junit, html string }

func (o *evalOutputs) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.log, "out", "", "write each result as it comes to this new `FILE.jsonl` (default: one under JEV_HOME/evals)")
	flags.StringVar(&o.junit, "junit", "", "write JUnit XML to this `FILE.xml`")
	flags.StringVar(&o.html, "html", "", "write a report with charts and each failure's trace to this `FILE.html`")
}

// open returns the log, having made sure before a long run that the reports have somewhere to go.
func (o evalOutputs) open(home string) (log *os.File, err error) {
	refuse := func(err error) error {
		return fault.New(fault.BadInput, "the results cannot be written: %v", err).WithHint("give a path in a folder that exists; --out takes a new file")
	}
	for _, path := range []string{o.junit, o.html} {
		if _, err := os.ReadDir(filepath.Dir(path)); path != "" && err != nil {
			return nil, refuse(err)
		}
	}
	folder := filepath.Join(home, "evals")
	if o.log != "" {
		// Earlier results may have cost hours and money.
		log, err = os.OpenFile(o.log, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	} else if err = os.MkdirAll(folder, 0o700); err == nil {
		log, err = os.CreateTemp(folder, time.Now().Format("2006-01-02-150405-*.jsonl"))
	}
	if err != nil {
		return nil, refuse(err)
	}
	return log, nil
}

func (a *app) writeReport(report evals.Report, outputs evalOutputs) (err error) {
	if a.json {
		err = a.printJSON(report)
	} else {
		err = report.WriteTable(a.stdout)
	}
	save := func(path string, write func(io.Writer) error) {
		var content bytes.Buffer
		if path != "" && err == nil {
			if err = write(&content); err == nil {
				err = os.WriteFile(path, content.Bytes(), 0o600)
			}
		}
	}
	save(outputs.junit, report.WriteJUnit)
	save(outputs.html, report.WriteHTML)
	if err != nil {
		printLines(a.stderr, "a report cannot be written: "+err.Error())
		return exitCode(1)
	}
	return nil
}

// evalProgress is a bar on a terminal, and a line for each trial elsewhere.
type evalProgress struct {
	*app
	planned, done, passed int
	ceiling               bool
}

func (p *evalProgress) add(trial evals.Trial) {
	if p.done++; trial.Passed {
		p.passed++
	}
	p.erase()
	if !p.colour || !trial.Passed {
		fmt.Fprintf(p.stderr, "[%d/%d] %-5s %s %.1fs\n", p.done, p.planned, trial.Verdict(), observe.Printable(trial.Task), float64(trial.MS)/1000)
	}
	p.draw()
}

func (p *evalProgress) draw() {
	const width = 30
	if !p.colour {
		return
	}
	filled := width * p.done / p.planned
	fmt.Fprintf(p.stderr, "%s%s %d/%d, %d passed", p.paint(green, strings.Repeat("█", filled)), strings.Repeat("░", width-filled), p.done, p.planned, p.passed)
	if p.ceiling {
		fmt.Fprint(p.stderr, " (a ceiling)")
	}
}

func (p *evalProgress) erase() {
	if p.colour {
		fmt.Fprint(p.stderr, "\r\x1b[K")
	}
}
