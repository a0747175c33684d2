package systemone

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"jev/act"
	"jev/providers"
)

// The services allow 64k tokens in all and 32k for the state with any one
// question. A byte count stands in for their tokenizer, and dense JSON costs about 1.84 bytes a token.
const (
	maxRequestBytes  = 110_000
	maxQuestionBytes = 40_000
	// Ollama and Laya take no more.
	maxQuestions = 64
	// More options than this slow the answer down, so the rest wait for a second stage.
	firstStage   = 120
	maxShards    = 24
	maxFinalists = 3
)

// option is one answer on offer. The model sees its name and its text.
type option struct {
	name, text string
	op         act.Op
	// place orders the options that are shown.
	place int
}

var (
	optionMore = option{name: "unlisted", text: "Another one, which is not in this list"}
	optionNone = option{name: "none", text: "None of these"}
)

// question is a choice, or a yes-or-no question when it has no options.
type question struct {
	id, text string
	// fixed options are always shown, and first.
	fixed []option
	// ranked options are shown from the best down, as far as they fit.
	ranked []option
	// likely, if set, is how many of ranked the first stage shows.
	likely int
	// mayBeNone adds optionNone, last: a choice always has a winner, even when nothing fits.
	mayBeNone bool

	asked bool
	yes   float64
	// picks are the shown options from the likeliest down.
	picks []pick
	// unshown are the ranked options that no stage has shown yet.
	unshown []option
	// confirmed is set when a second look agreed with the first.
	confirmed bool
}

type pick struct {
	option
	p float64
}

func (q *question) top() pick { return q.picks[0] }

// leads reports whether the top pick has at least this probability and this many times the next one's.
func (q *question) leads(least, times float64) bool {
	return q.top().p >= least && (len(q.picks) == 1 || q.top().p >= times*q.picks[1].p)
}

func (q *question) sure() bool { return q.confirmed || q.leads(0.7, 1) || q.leads(0.5, 2.5) }

// inDoubt is for a yes-or-no question.
func (q *question) inDoubt() bool { return q.yes > 1-surelyYes && q.yes < surelyYes }

// fitting counts the options from the start that one question can hold.
func fitting(options []option, most, bytes int) int {
	for i, option := range options {
		if bytes -= len(option.name) + len(option.text) + 8; i == most || bytes < 0 && i > 1 {
			return i
		}
	}
	return len(options)
}

// show chooses the options to send, and keeps the rest for narrow.
func (r *round) show(q *question) wireQuestion {
	most := min(r.maxOptions-len(q.fixed)-2, cmp.Or(q.likely, firstStage>>r.memo.shrinks))
	n := fitting(q.ranked, most, maxQuestionBytes>>r.memo.shrinks)
	shown := slices.Clone(q.ranked[:n])
	slices.SortStableFunc(shown, func(a, b option) int { return cmp.Compare(a.place, b.place) })
	if q.unshown = q.ranked[n:]; len(q.unshown) > 0 {
		shown = append(shown, optionMore)
	}
	if q.mayBeNone {
		shown = append(shown, optionNone)
	}
	return wireQuestion{id: q.id, instructions: q.text, options: slices.Concat(q.fixed, shown)}
}

// ask has the questions answered in one request, or in several at once if they do not fit.
func (r *round) ask(ctx context.Context, questions ...*question) error {
	var batches [][]wireQuestion
	room := 0
	byID := map[string]*question{}
	for _, q := range questions {
		wire := r.show(q)
		q.asked, byID[q.id] = true, q
		if len(wire.options) == 1 {
			q.picks = []pick{{wire.options[0], 1}}
			continue
		}
		size := len(wire.encode())
		if room -= size; room < 0 || len(batches[len(batches)-1]) == maxQuestions {
			batches, room = append(batches, nil), maxRequestBytes>>r.memo.shrinks-len(r.state)-size
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], wire)
	}
	type result struct {
		answers map[string]wireAnswer
		usage   providers.Usage
		err     error
	}
	results := make([]result, len(batches))
	var sent sync.WaitGroup
	for i, batch := range batches {
		sent.Go(func() { results[i].answers, results[i].usage, results[i].err = r.client.ask(ctx, r.state, batch) })
	}
	sent.Wait()
	var failure error
	for i, result := range results {
		r.usage.Add(result.usage)
		if failure = cmp.Or(failure, result.err); failure == nil {
			for _, wire := range batches[i] {
				r.asked = append(r.asked, byID[wire.id].take(wire, result.answers[wire.id]))
			}
		}
	}
	return failure
}

// take stores an answer and returns it as the trace shows it.
func (q *question) take(wire wireQuestion, answer wireAnswer) providers.Question {
	traced := providers.Question{Text: q.text}
	if len(wire.options) == 0 {
		q.yes = *answer.Noul
		traced.Offers = []providers.Offer{
			{Label: "yes", Probability: q.yes, Chosen: q.yes > 0.5}, {Label: "no", Probability: 1 - q.yes, Chosen: q.yes <= 0.5},
		}
		return traced
	}
	q.picks = make([]pick, 1, len(wire.options))
	for _, option := range wire.options {
		offered, chosen := pick{option, answer.probability(option.name, len(wire.options))}, option.name == answer.Choice
		if chosen {
			q.picks[0] = offered
		} else {
			q.picks = append(q.picks, offered)
		}
		traced.Offers = append(traced.Offers, providers.Offer{Label: option.text, Probability: offered.p, Chosen: chosen})
	}
	slices.SortStableFunc(q.picks[1:], func(a, b pick) int { return cmp.Compare(b.p, a.p) })
	return traced
}

// settle takes questions as far as the model can: it asks those that wait,
// searches the options that were not shown, and looks again where it was unsure.
func (r *round) settle(ctx context.Context, questions ...*question) error {
	where := func(keep func(*question) bool) []*question {
		return slices.DeleteFunc(slices.Clone(questions), func(q *question) bool { return !keep(q) })
	}
	if err := r.ask(ctx, where(func(q *question) bool { return !q.asked })...); err != nil {
		return err
	}
	for _, q := range where(func(q *question) bool { return q.top().name == optionMore.name }) {
		if err := r.narrow(ctx, q); err != nil {
			return err
		}
	}
	return r.lookAgain(ctx, where(func(q *question) bool { return !q.sure() }))
}

// narrow shows the rest of a long list in parts, then has the winners of the parts compared.
// If no part has one, the top pick is optionNone.
func (r *round) narrow(ctx context.Context, q *question) error {
	var shards []*question
	for rest := q.unshown; len(rest) > 0 && len(shards) < maxShards; {
		n := fitting(rest, r.maxOptions-3, maxQuestionBytes>>r.memo.shrinks)
		shards = append(shards, &question{
			id: fmt.Sprintf("%s.%d", q.id, len(shards)+1), text: q.text, fixed: []option{optionNone}, ranked: rest[:n], likely: n,
		})
		rest = rest[n:]
	}
	if err := r.ask(ctx, shards...); err != nil {
		return err
	}
	shards = slices.DeleteFunc(shards, func(shard *question) bool { return shard.top().name == optionNone.name })
	q.unshown = nil
	switch len(shards) {
	case 0:
		q.picks = []pick{{optionNone, 1}}
	case 1:
		q.picks = shards[0].picks
	default:
		slices.SortStableFunc(shards, func(a, b *question) int { return cmp.Compare(b.top().p, a.top().p) })
		final := &question{id: q.id + ".final", text: q.text, fixed: []option{optionNone}}
		for _, shard := range shards[:min(len(shards), r.maxOptions-3)] {
			final.ranked = append(final.ranked, shard.top().option)
		}
		final.likely = len(final.ranked)
		if err := r.ask(ctx, final); err != nil {
			return err
		}
		q.picks = final.picks
	}
	return nil
}

// lookAgain asks with only the finalists, in reverse: the model favours the
// first option, so a winner that survives this did not win by its place.
func (r *round) lookAgain(ctx context.Context, doubts []*question) error {
	seconds := make([]*question, len(doubts))
	for i, q := range doubts {
		seconds[i] = &question{id: q.id + ".again", text: q.text}
		for _, finalist := range slices.Backward(q.picks[:min(maxFinalists, len(q.picks))]) {
			seconds[i].fixed = append(seconds[i].fixed, finalist.option)
		}
	}
	if err := r.ask(ctx, seconds...); err != nil {
		return err
	}
	for i, q := range doubts {
		q.confirmed = seconds[i].top().name == q.top().name && seconds[i].leads(0.5, 1.5)
		q.picks = seconds[i].picks
		if q.top().name == optionMore.name {
			if err := r.narrow(ctx, q); err != nil {
				return err
			}
		}
	}
	return nil
}
