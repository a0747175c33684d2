package main

import (
	"cmp"
	"fmt"

	"jev/act"
	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/bundle"
)

const dryRunNote = "dry run: nothing is sent, so a target that an earlier op would bring is not found"

// checkRecords returns the file that records go to, which is none in a dry run.
func (a *app) checkRecords(path string, flow bundle.Bundle, dryRun bool) (string, error) {
	var err error
	if path != "" {
		err = batch.CheckRecords(path, flow)
	}
	if dryRun && err == nil {
		fmt.Fprintln(a.stderr, dryRunNote)
		return "", nil
	}
	a.recordsToFile = path != ""
	return path, err
}

// writingRecords has the records that work emits through inputs written to a file, if there is a path.
func writingRecords(path string, flow bundle.Bundle, goesOn bool, inputs *agent.Inputs, work func() agent.Result) agent.Result {
	if path == "" {
		return work()
	}
	records, err := batch.OpenRecords(path, flow.RecordColumns(), goesOn)
	if err != nil {
		return agent.Failure(err)
	}
	inputs.OnRecord = func(record act.Record) error {
		records.Write(record)
		return records.Err()
	}
	result := work()
	if err := records.Close(); err != nil {
		result.Error = cmp.Or(result.Error, agent.Failure(err).Error)
		result.Status, result.Proof = agent.Failed, ""
	}
	return result
}
