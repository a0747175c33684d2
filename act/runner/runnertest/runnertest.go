// Package runnertest performs ops with no session, for tests of what lies below one.
package runnertest

import (
	"context"
	"maps"
	"testing"
	"time"

	"jev/act"
	"jev/act/input"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/act/toolbox"
	"jev/internal/browser"
	"jev/internal/secret"
	"jev/observe"
)

// Rig is a runner on a context, under a gate that the test sets.
type Rig struct {
	*tabs.Set
	// Refusal, if set, is the gate's answer to every intent.
	Refusal error

	runner *runner.Runner
}

// New has the executors that a session has, and any that are given.
func New(t testing.TB, group browser.Context, more runner.Executors) *Rig {
	set := tabs.New(group, tabs.Hooks{LoadFailure: func(string, time.Time) error { return nil }, OnRead: func(*observe.Snapshot) {}})
	executors := input.Executors()
	maps.Copy(executors, more)
	box := toolbox.New(set, toolbox.Options{Folder: t.TempDir(), Secrets: secret.NewVault()})
	return &Rig{Set: set, runner: runner.New(set, box.Executors(executors))}
}

// Do performs one op.
func (r *Rig) Do(ctx context.Context, op act.Op) (runner.Outcome, error) {
	return r.runner.Do(ctx, runner.Call{Op: op, Supervisor: supervisor{op, r.Refusal}})
}

type supervisor struct {
	op      act.Op
	refusal error
}

func (s supervisor) Find(_ context.Context, snap *observe.Snapshot) (observe.Match, error) {
	return s.op.Find(snap)
}

func (s supervisor) FindTo(_ context.Context, snap *observe.Snapshot) (observe.Match, error) {
	return s.op.To.Find(snap)
}

func (s supervisor) Judge(context.Context, act.Intent) error        { return s.refusal }
func (supervisor) Reveal(_ act.Intent, text string) (string, error) { return text, nil }
func (supervisor) RevealAddress(address string) (string, error)     { return address, nil }
func (supervisor) IsSecret(string) bool                             { return false }

func (supervisor) KeepSecret(string) {}

func (supervisor) Hide(snap *observe.Snapshot, text string) (*observe.Snapshot, string) {
	return snap, text
}
