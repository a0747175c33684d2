package agent

import (
	"context"
	"time"

	"jev/providers"
)

type trace struct{}

func (j *job) traceStep(context.Context, Step)                 {}
func (j *job) writeTrace(context.Context)                      {}
func (j *job) traceDelta(string)                               {}
func (j *job) traceDecision(providers.Decision, time.Duration) {}
