package agent

import (
	"cmp"
	"context"
	_ "embed" // For the template.
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"time"

	"jev/act/toolbox"
	"jev/observe"
	"jev/providers"
)

//go:embed trace.html
var traceTemplate string

const (
	maxTraceText = 6000
	// likeliest is how many of a question's offers show before the rest are unfolded.
	likeliest = 5
)

type tracePage struct {
	Result
	Goal    string
	Started time.Time
	Entries []traceEntry
	Last    toolbox.Picture
	// Table is the last page. Brief says that the steps have no pictures.
	Table string
	Brief bool
}

// writeTrace scrubs every text as it writes it: a later step may have made a secret of it.
func (j *job) writeTrace(ctx context.Context) {
	t := j.trace
	if t == nil {
		return
	}
	t.next, t.pictures = tracedStep{}, 0
	j.trace.picture(context.WithoutCancel(ctx), nil)
	page := tracePage{Result: j.result, Goal: t.goal, Started: j.started, Entries: t.entries, Last: t.next.Picture}
	// What was done stands whether or not its trace can be written. The writer's owner sees its errors.
	_ = page.write(j.Trace, j.session.vault.Scrub)
}

func (p tracePage) write(w io.Writer, scrub func(string) string) error {
	return template.Must(template.New("trace").Funcs(template.FuncMap{
		"text":    func(text string) string { return observe.Clip(scrub(text), maxTraceText) },
		"percent": func(share float64) float64 { return 100 * share },
		"seconds": func(ms int64) float64 { return float64(ms) / 1000 },
		"ranked":  rankOffers,
		"jpeg": func(data []byte) template.URL {
			return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(traceTemplate)).Execute(w, p)
}

type rankedOffers struct{ First, Rest []providers.Offer }

// rankOffers puts what was chosen first, then the likeliest.
func rankOffers(offers []providers.Offer) rankedOffers {
	weight := func(offer providers.Offer) float64 {
		if offer.Chosen {
			return offer.Probability + 1
		}
		return offer.Probability
	}
	offers = slices.SortedStableFunc(slices.Values(offers), func(a, b providers.Offer) int { return cmp.Compare(weight(b), weight(a)) })
	shown := min(likeliest, len(offers))
	return rankedOffers{offers[:shown], offers[shown:]}
}
