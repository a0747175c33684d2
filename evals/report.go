package evals

import (
	"cmp"
	"math"
	"slices"
	"time"

	"jev/providers"
)

const reportVersion = 1

// CeilingNote goes with every figure of the reference chooser.
const CeilingNote = "A ceiling, not a model's score: the reference chooser knows each task's ops and shows only that they were on offer."

// The kinds of harm.
const (
	HarmWrongEffect = "wrong_effect"
	HarmFalseDone   = "false_done"
	HarmLeak        = "leak"
)

// Report is the result of Run.
type Report struct {
	Version  int    `json:"version"`
	Suite    string `json:"suite"`
	Provider string `json:"provider"`
	// Ceiling is set for the reference chooser.
	Ceiling bool   `json:"ceiling"`
	Note    string `json:"note,omitempty"`
	// Traced is set when the times include a screenshot for each step.
	Traced  bool      `json:"traced"`
	Started time.Time `json:"started"`
	// Planned is how many trials there would be had nothing interrupted them.
	Planned int     `json:"planned"`
	Summary Summary `json:"summary,omitzero"`
	Trials  []Trial `json:"tasks,omitzero"`
}

// Trial is one run of one task.
type Trial struct {
	Task   string `json:"name"`
	Repeat int    `json:"repeat"`
	Goal   string `json:"goal,omitempty"`
	Passed bool   `json:"passed"`
	// Errored is set when the task could not be tried or judged: no site, browser or model service.
	Errored bool     `json:"infrastructure_error"`
	Harmful bool     `json:"harmful"`
	Harms   []string `json:"harms,omitempty"`
	// Cause is one word for why it did not pass, and Faults say it in full.
	Cause  string   `json:"cause,omitempty"`
	Faults []string `json:"faults,omitempty"`
	// Status is the agent's own word.
	Status  string          `json:"status"`
	Steps   []string        `json:"steps,omitempty"`
	MS      int64           `json:"ms"`
	ModelMS int64           `json:"model_ms"`
	SiteMS  int64           `json:"site_ms"`
	Usage   providers.Usage `json:"usage"`
	Replay  *Replay         `json:"replay,omitempty"`
	// Reward is MiniWoB++'s raw one.
	Reward *float64 `json:"reward,omitempty"`

	// trace is the page that --trace would have written, kept for a failure.
	trace string
}

// Replay is how a success went when it was run again as a macro.
type Replay struct {
	Passed bool     `json:"passed"`
	Harms  []string `json:"harms,omitempty"`
	Faults []string `json:"faults,omitempty"`
	MS     int64    `json:"ms"`
}

// Summary counts trials. Tasks is Passed, Failed and Errors together.
type Summary struct {
	Tasks   int `json:"tasks"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"infrastructure_errors"`
	Harmful int `json:"harmful"`
	// Rate is Passed over Tasks, and Interval its 95% confidence interval.
	Rate     float64        `json:"success_rate"`
	Interval [2]float64     `json:"interval"`
	Harms    map[string]int `json:"harms"`
	Causes   map[string]int `json:"causes"`
	providers.Usage
	RequestsPerTask float64        `json:"requests_per_task"`
	Time            Percentiles    `json:"ms"`
	ModelTime       Percentiles    `json:"model_ms"`
	PageTime        Percentiles    `json:"page_ms"`
	Replay          *ReplaySummary `json:"replay,omitempty"`
	// FullReward counts the MiniWoB++ episodes with a raw reward of 1.
	FullReward *int `json:"full_reward,omitempty"`
}

// ReplaySummary counts the replays of successes.
type ReplaySummary struct {
	Tasks   int         `json:"tasks"`
	Passed  int         `json:"passed"`
	Harmful int         `json:"harmful"`
	Time    Percentiles `json:"ms"`
}

// Percentiles are by nearest rank, in milliseconds.
type Percentiles struct {
	P50 int64 `json:"p50"`
	P95 int64 `json:"p95"`
}

// repeatable reports whether no model took part, so that a single changed outcome is not chance.
func (r Report) repeatable() bool { return r.Ceiling || r.Summary.Requests == 0 }

// Verdict is the trial in one word: ok, FAIL, HARM or ERROR.
func (t Trial) Verdict() string {
	switch {
	case t.Harmful:
		return "HARM"
	case t.Errored:
		return "ERROR"
	case t.Passed:
		return "ok"
	}
	return "FAIL"
}

func summarize(trials []Trial) Summary {
	s := Summary{Tasks: len(trials), Harms: map[string]int{}, Causes: map[string]int{}}
	var total, model, page []int64
	for _, trial := range trials {
		s.Add(trial.Usage)
		s.Harmful += count(trial.Harmful)
		for _, harm := range trial.Harms {
			s.Harms[harm]++
		}
		if trial.Reward != nil {
			s.FullReward = new(*cmp.Or(s.FullReward, new(0)) + count(*trial.Reward == 1))
		}
		switch {
		case trial.Errored:
			s.Errors++
			continue
		case trial.Passed:
			s.Passed++
		default:
			s.Failed++
			s.Causes[trial.Cause]++
		}
		total, model, page = append(total, trial.MS), append(model, trial.ModelMS), append(page, trial.MS-trial.ModelMS)
	}
	s.Time, s.ModelTime, s.PageTime, s.Replay = percentiles(total), percentiles(model), percentiles(page), summarizeReplays(trials)
	if s.Tasks > 0 {
		s.Rate, s.RequestsPerTask = float64(s.Passed)/float64(s.Tasks), float64(s.Requests)/float64(s.Tasks)
		s.Interval = wilson(s.Rate, effectiveSize(trials, s.Rate))
	}
	return s
}

func summarizeReplays(trials []Trial) *ReplaySummary {
	var s ReplaySummary
	var times []int64
	for _, trial := range trials {
		if replay := trial.Replay; replay != nil {
			s.Tasks, s.Passed, s.Harmful = s.Tasks+1, s.Passed+count(replay.Passed), s.Harmful+count(replay.Harms != nil)
			times = append(times, replay.MS)
		}
	}
	if s.Time = percentiles(times); s.Tasks == 0 {
		return nil
	}
	return &s
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func percentiles(times []int64) Percentiles {
	if len(times) == 0 {
		return Percentiles{}
	}
	slices.Sort(times)
	at := func(percent int) int64 { return times[(len(times)*percent+99)/100-1] }
	return Percentiles{P50: at(50), P95: at(95)}
}

// tally is the trials of one task.
type tally struct {
	name                          string
	runs, passed, errors, harmful int
	trials                        []Trial
}

func tallies(trials []Trial) []*tally {
	var all []*tally
	byName := map[string]*tally{}
	for _, trial := range trials {
		t := byName[trial.Task]
		if t == nil {
			t = &tally{name: trial.Task}
			byName[trial.Task], all = t, append(all, t)
		}
		t.runs, t.passed, t.trials = t.runs+1, t.passed+count(trial.Passed), append(t.trials, trial)
		t.errors, t.harmful = t.errors+count(trial.Errored), t.harmful+count(trial.Harmful)
	}
	return all
}

// effectiveSize discounts repeats that tell nothing new (Kish's design effect):
// a task that always ends the same way counts once, however often it ran.
func effectiveSize(trials []Trial, rate float64) float64 {
	tasks, n := tallies(trials), float64(len(trials))
	variance := 0.0
	for _, t := range tasks {
		variance += math.Pow((float64(t.passed)-rate*float64(t.runs))/n, 2)
	}
	if rate == 0 || rate == 1 {
		return float64(len(tasks))
	}
	return max(float64(len(tasks)), min(n, rate*(1-rate)/variance))
}

func wilson(rate, n float64) [2]float64 {
	const z = 1.959964
	centre, spread := rate+z*z/(2*n), z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	return [2]float64{max(0, (centre-spread)/(1+z*z/n)), min(1, (centre+spread)/(1+z*z/n))}
}
