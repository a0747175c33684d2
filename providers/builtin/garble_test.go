package builtin_test

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"jev/agent"
	"jev/observe"
	"jev/providers"
	"jev/providers/builtin"
)

// garble drops, repeats or moves a few words of a goal, or splices another goal into it.
func garble(random *rand.Rand, goal, other string) string {
	words, others := strings.Fields(goal), strings.Fields(other)
	for range 1 + random.IntN(3) {
		at := random.IntN(len(words))
		switch random.IntN(4) {
		case 0:
			words = words[:at+1]
		case 1:
			words = words[at:]
		case 2:
			words = slices.Insert(words, at, others[random.IntN(len(others))])
		default:
			words = slices.Concat(words[:at], others[random.IntN(len(others)):])
		}
	}
	return strings.Join(words, " ")
}

func TestAGarbledGoalEndsWithValidOps(t *testing.T) {
	session, err := launch(t).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	random := rand.New(rand.NewPCG(1, 2))
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, s := range readSites(t, path) {
			url, _ := s.serve(t)
			var seen firstPage
			session.Run(t.Context(), agent.Task{URL: url, Goal: "look", Decider: &seen})
			pick := func() string {
				goal, _, _ := strings.Cut(s.goals[random.IntN(len(s.goals))][1:], " =>")
				return goal
			}
			for range 3 * len(s.goals) {
				endsWithValidOps(t, providers.Request{Goal: garble(random, pick(), pick()), Page: seen.page})
			}
		}
	}
}

// endsWithValidOps plays a goal, and names it if it panics.
func endsWithValidOps(t *testing.T, request providers.Request) {
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("%q panics: %v\n%s", request.Goal, failure, debug.Stack())
		}
	}()
	play(t, builtin.New(), request)
}

// firstPage is a decider that only keeps the page.
type firstPage struct{ page *observe.Snapshot }

func (f *firstPage) Decide(_ context.Context, request providers.Request) (providers.Decision, error) {
	f.page = request.Page
	return providers.Decision{Ending: providers.Done}, nil
}
