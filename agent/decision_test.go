package agent_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jev/act"
	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
	"jev/observe"
	"jev/providers"
)

// bidder presses Hold while it reads a price of 10. The page changes while it thinks.
type bidder struct {
	think    func()
	readings int
}

func (b *bidder) Decide(_ context.Context, request providers.Request) (providers.Decision, error) {
	b.readings++
	if len(request.History) > 0 {
		return providers.Decision{Ending: providers.Done}, nil
	}
	if !strings.Contains(request.Page.PageText(), "Price 10") {
		return providers.Decision{Ending: providers.GaveUp, Reason: "too dear"}, nil
	}
	b.think()
	match, err := observe.Target{Name: "Hold", Within: "Lamp"}.Find(request.Page)
	if err != nil {
		return providers.Decision{}, err
	}
	return providers.Decision{Ops: []act.Op{{Op: "click", Target: observe.Target{Ref: match.Element.Ref}}}}, nil
}

func TestNothingIsPressedOnAReadingThatHasChanged(t *testing.T) {
	for row, want := range map[string][]string{"lamp": {"changed"}, "desk": {"changed", "held"}} {
		t.Run(row, func(t *testing.T) {
			var due atomic.Bool
			clock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Access-Control-Allow-Origin", "*")
				if !due.Load() {
					w.WriteHeader(http.StatusNoContent)
				}
			}))
			defer clock.Close()
			site := testsite.Serve(t, `<table>
				<tr><td>Lamp<td id="lamp">Price 10<td><button onclick="report('held')">Hold</button>
				<tr><td>Desk<td id="desk">Price 70<td><button onclick="report('desk')">Hold</button></table>
				<script>const poll = setInterval(async () => {
					if ((await fetch("`+clock.URL+`")).status !== 200 || window.changed) return;
					window.changed = true; clearInterval(poll); `+row+`.textContent = "Price 99"; report("changed");
				}, 100)</script>`)
			decider := &bidder{think: func() {
				due.Store(true)
				testsite.Eventually(10*time.Second, func() bool { return len(site.Reports()) > 0 })
			}}
			session := agenttest.Open(t, agent.Options{})
			result := session.Run(t.Context(), agent.Task{URL: site.URL, Goal: "Hold the lamp at 10", Decider: decider})
			site.WantReports(t, want...)
			if done := result.Status == agent.Done; done != (row == "desk") || decider.readings < 2 {
				t.Errorf("%s (%v) after %d readings", result.Status, result.Error, decider.readings)
			}
		})
	}
}
