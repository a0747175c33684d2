package agent

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strconv"

	"jev/act"
	"jev/observe"
	"jev/providers"
)

// progress withdraws steps that lead nowhere: those with no effect, and those that go round in a cycle.
type progress struct {
	// reviewed is how much of the history has been judged.
	reviewed int
	// idle counts the times in a row that a step changed nothing.
	idle map[string]int
	// arrivals counts the times that a step led to the very same page.
	arrivals map[string]int
	seed     maphash.Seed
}

// stepKey ignores the ref, which changes when a page is redrawn.
func stepKey(step providers.Step) string {
	step.Op.Ref = ""
	op, _ := json.Marshal(step.Op)
	return step.URL + string(op)
}

// review judges the steps of the last batch, now that the page after them is known.
func (p *progress) review(request *providers.Request, changed bool) {
	if p.idle == nil {
		p.idle, p.arrivals, p.seed = map[string]int{}, map[string]int{}, maphash.MakeSeed()
	}
	page := p.fingerprint(request.Page)
	for ; p.reviewed < len(request.History); p.reviewed++ {
		step := &request.History[p.reviewed]
		step.Changed = changed
		key, patience := stepKey(*step), 2
		if step.Op.Is(act.Waits) {
			patience = 4
		}
		if p.idle[key]++; changed && step.OK {
			p.idle[key] = 0
		}
		if p.arrivals[key+page]++; (p.idle[key] >= patience || p.arrivals[key+page] > patience) && !p.isWithdrawn(request, *step) {
			request.Withdrawn = append(request.Withdrawn, *step)
		}
	}
}

func (p *progress) isWithdrawn(request *providers.Request, step providers.Step) bool {
	key := stepKey(step)
	return slices.ContainsFunc(request.Withdrawn, func(withdrawn providers.Step) bool { return stepKey(withdrawn) == key })
}

func (p *progress) fingerprint(snap *observe.Snapshot) string {
	var hash maphash.Hash
	hash.SetSeed(p.seed)
	maphash.WriteComparable(&hash, snap.URL)
	for _, piece := range snap.Text {
		maphash.WriteComparable(&hash, piece)
	}
	for _, el := range snap.Elements {
		maphash.WriteComparable(&hash, [2]string{el.Name, el.Value})
		maphash.WriteComparable(&hash, el.State)
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
