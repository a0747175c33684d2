// Package batch replays a macro once for each row of a file, so that no row is entered twice and none is passed over.
package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jev/agent"
	"jev/cmd/internal/batch/rows"
	"jev/cmd/internal/bundle"
	"jev/internal/fault"
)

// Job is what every row has in common.
type Job struct {
	bundle.Bundle
	// SignInParams are those of the sign-in, which no row gives.
	SignInParams map[string]string `json:"sign_in_params,omitempty"`
	// URL replaces the macro's start.
	URL string `json:"url,omitempty"`
	// Approve holds globs on the names of controls that the gate may let through.
	Approve []string `json:"approve,omitempty"`
	// Timeout bounds one row.
	Timeout time.Duration `json:"timeout"`
}

// StartURL is where each row starts.
func (j Job) StartURL() string { return cmp.Or(j.URL, j.Macro.URL) }

// replay has no sign-in: the player signs in, once for all rows.
func (j Job) replay(inputs agent.Inputs) agent.Replay {
	replay := agent.Replay{Macro: j.Macro, URL: j.URL, Inputs: inputs, Load: j.Load}
	replay.Macro.SignIn = ""
	return replay
}

// Plan says which rows to run and where their results go.
type Plan struct {
	Job
	// Rows needs no Params; they follow from the macro.
	Rows rows.File
	// Key names the columns that a row is known by. Without any, it is known by all of its cells.
	Key []string
	// Params hold for every row, and GivenSecrets name those that the caller has.
	Params       map[string]string
	GivenSecrets []string
	// SecretColumns give each row a secret of its own.
	SecretColumns []string

	// Out gets a line for each row, and Records, if set, one for each record that the rows emit.
	Out, Records string
	// Home is where unfinished jobs are noted.
	Home string
	// Retry lists the statuses of rows to run again although input was sent.
	Retry []string
	// Restart starts this job although an unfinished one has entered some of its rows.
	Restart bool
	// DryRun writes no results and no progress.
	DryRun bool
	// Note tells the user of something that does not stop the job.
	Note func(string)
}

// terms are what must stay the same for a job's rows to count as done. The file's name is not among them.
type terms struct {
	Macro  string            `json:"macro"`
	URL    string            `json:"url,omitempty"`
	Params map[string]string `json:"params,omitempty"`
}

func (in *input) terms() terms {
	return terms{Macro: in.Macro.Name, URL: in.URL, Params: in.shown(in.Params)}
}

func (t terms) String() string {
	if t.URL == "" {
		return "macro " + t.Macro
	}
	return "macro " + t.Macro + " at " + t.URL
}

// checkTerms refuses results that belong to other work, since its rows would pass for these.
func (in *input) checkTerms(stored string, known []*entry) error {
	now, hint := in.terms(), "choose another --out for a new job"
	var then terms
	if json.Unmarshal([]byte(stored), &then) != nil {
		if in.continuesFirstRelease(stored) {
			return in.checkNewlyFixed(then, known)
		}
		return fault.New(fault.BadInput, "%s holds the results of %s", in.Out, stored).WithHint("%s", hint)
	}
	if then.Macro != now.Macro || then.URL != now.URL {
		return fault.New(fault.BadInput, "%s holds the results of %s", in.Out, then).WithHint("%s", hint)
	}
	for _, name := range slices.Sorted(maps.Keys(then.Params)) {
		value, fixed := now.Params[name]
		if fixed && value != then.Params[name] {
			return fault.New(fault.BadInput, "the rows of %s were sent with %s=%.80q, and now it is %.80q; nothing was sent",
				in.Out, name, then.Params[name], value).WithHint("give the same --param to go on, or %s", hint)
		}
		if !fixed && slices.Contains(in.ParamNames(), name) {
			return fault.New(fault.BadInput, "the rows of %s were sent with --param %s, which is now missing", in.Out, name).
				WithHint("give the same --param to go on, or %s", hint)
		}
	}
	return in.checkNewlyFixed(then, known)
}

// checkNewlyFixed refuses a --param that takes the place of a column which has given other values.
func (in *input) checkNewlyFixed(then terms, known []*entry) error {
	for _, name := range slices.Sorted(maps.Keys(in.Params)) {
		_, wasFixed := then.Params[name]
		differs := func(e *entry) bool {
			sent, has := e.outcome.Params[name]
			return has && e.finished() && sent != in.Params[name]
		}
		if !wasFixed && slices.ContainsFunc(known, differs) {
			return fault.New(fault.BadInput, "the rows of %s were sent with other values than --param %s gives; nothing was sent", in.Out, name).
				WithHint("give what was given then to go on, or choose another --out for a new job")
		}
	}
	return nil
}

// continuesFirstRelease reads the sentence in which the first release named a job.
func (in *input) continuesFirstRelease(stored string) bool {
	before, found := strings.CutSuffix(stored, fmt.Sprintf(" with the columns %v", slices.Sorted(maps.Keys(in.table.ParamColumn))))
	sameURL := !strings.Contains(before, " at http")
	if in.URL != "" {
		sameURL = strings.HasSuffix(before, " at "+in.URL)
	}
	return found && sameURL && strings.HasPrefix(before, "macro "+in.Macro.Name+" over ")
}
