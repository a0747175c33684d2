package evals

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
)

//go:embed report.html.tmpl
var reportTemplate string

type htmlReport struct {
	Report
	Figures  []figure
	Causes   []htmlCause
	Tasks    []htmlTask
	Failures []htmlFailure
}

type htmlCause struct {
	Name  string
	Count int
	Share float64
}

type htmlTask struct {
	Name, Verdict, Score string
	Summary
	// Model and Page are shares of the slowest task's time.
	Model, Page float64
	// Failure numbers its first failure, or is 0.
	Failure int
}

type htmlFailure struct {
	Trial
	Number    int
	AllFaults []string
	Trace     string
}

// WriteHTML writes one page that needs no other file.
func (r Report) WriteHTML(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"duration": duration, "lower": strings.ToLower, "percent": func(share float64) float64 { return 100 * share },
		"minus": func(a, b float64) float64 { return a - b },
	}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	view := htmlReport{Report: r, Figures: r.figures()}
	causes := mostFirst(r.Summary.Causes)
	for _, name := range causes {
		view.Causes = append(view.Causes, htmlCause{name, r.Summary.Causes[name], float64(r.Summary.Causes[name]) / float64(r.Summary.Causes[causes[0]])})
	}
	slowest := 1.0
	for _, t := range tallies(r.Trials) {
		task := htmlTask{Name: t.name, Verdict: t.worst().Verdict(), Score: t.score(), Summary: summarize(t.trials)}
		for _, trial := range t.trials {
			if faults := trial.allFaults(); len(faults) > 0 {
				view.Failures = append(view.Failures, htmlFailure{trial, len(view.Failures) + 1, faults, trial.trace})
				if task.Failure == 0 {
					task.Failure = len(view.Failures)
				}
			}
		}
		view.Tasks, slowest = append(view.Tasks, task), max(slowest, float64(task.ModelTime.P50+task.PageTime.P50))
	}
	for i, task := range view.Tasks {
		view.Tasks[i].Model, view.Tasks[i].Page = float64(task.ModelTime.P50)/slowest, float64(task.PageTime.P50)/slowest
	}
	return page.Execute(w, view)
}
