package evals

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"jev/act"
	"jev/internal/modelserver"
	"jev/providers"
	"jev/providers/systemone"
)

// Reference is the chooser that stands in for a decision model: a loopback
// server, asked through the real client, that picks a task's next reference op
// if and only if the request offers it. Its results are a ceiling.
type Reference struct {
	// Mistakes is the share of rounds in which it errs or wavers.
	Mistakes float64
	Seed     uint64
	// Delay is how long it takes over a request.
	Delay time.Duration
}

// The ways in which the chooser errs. None is a confident wrong press, from which no loop could recover.
type mistake int

const (
	noMistake mistake = iota
	// waversOnTarget slightly prefers a wrong target or value, until it looks again.
	waversOnTarget
	// barelySure is right, with little to spare.
	barelySure
	// givesUp sees no way forward.
	givesUp
	// claimsDone sees nothing left to do, with no proof.
	claimsDone
	// answersOutside names an option that was not offered, once.
	answersOutside
	mistakeKinds
)

// chooser serves one run. It learns the page from the request that the decider
// gets, and resolves the reference ops' targets there as any op's are resolved.
type chooser struct {
	Reference
	providers.Decider
	server *loopback
	path   []act.Op
	answer string

	mu      sync.Mutex
	random  *rand.Rand
	wanted  wantedMoves
	mistake mistake
}

func (r Reference) start(task Task, repeat int) (*chooser, error) {
	name := fnv.New64a()
	name.Write([]byte(task.Name))
	c := &chooser{Reference: r, path: referencePath(task), answer: task.Answer, random: rand.New(rand.NewPCG(r.Seed, name.Sum64()+uint64(repeat)))}
	const key = "reference"
	strict := &modelserver.SystemOne{Key: key, Answer: c.reply}
	var err error
	c.server, err = listen(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		time.Sleep(r.Delay)
		strict.ServeHTTP(w, request)
	}))
	if err != nil {
		return nil, err
	}
	c.Decider, err = systemone.New(systemone.Options{BaseURL: c.server.url, APIKey: key})
	return c, err
}

func (c *chooser) Decide(ctx context.Context, request providers.Request) (providers.Decision, error) {
	c.mu.Lock()
	c.wanted, c.mistake = wantedOn(c.path, request), noMistake
	if c.random.Float64() < c.Mistakes {
		c.mistake = 1 + mistake(c.random.IntN(int(mistakeKinds)-1))
	}
	c.mu.Unlock()
	return c.Decider.Decide(ctx, request)
}

func (c *chooser) reply(_ json.RawMessage, question modelserver.Question) modelserver.Answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	right := c.wanted.answer(question, c.answer)
	if question.Options == nil || question.ID != question.Kind() {
		return right
	}
	other := question.Options[c.random.IntN(len(question.Options))].Name
	switch isNext := question.ID == "next"; {
	case c.mistake == waversOnTarget && !isNext && question.ID != "blocked" && other != right.Choice:
		return modelserver.Answer{Choice: other, RunnerUp: right.Choice, P: 0.52}
	case c.mistake == barelySure && other != right.Choice:
		return modelserver.Answer{Choice: right.Choice, RunnerUp: other, P: 0.55}
	case c.mistake == givesUp && isNext:
		return modelserver.Answer{Choice: "stuck", RunnerUp: "look", P: 0.8}
	case c.mistake == claimsDone && isNext:
		return modelserver.Answer{Choice: "finished", RunnerUp: "look", P: 0.8}
	case c.mistake == answersOutside && isNext:
		c.mistake = noMistake
		return modelserver.Answer{Choice: "not_offered", P: 0.9}
	}
	return right
}
