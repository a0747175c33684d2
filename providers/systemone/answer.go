package systemone

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
	"jev/providers/internal/rank"
)

// A passage longer than this is offered sentence by sentence.
const maxPassage = 240

var sentence = regexp.MustCompile(`.+?(?:[.!?](?:\s+|$)|[。！？]|$)`)

// finish ends the run, with an answer if the goal asks for one.
func (r *round) finish(ctx context.Context) (providers.Decision, error) {
	if !r.memo.wantsAnswer && r.request.Schema == nil {
		return providers.Decision{Ending: providers.Done}, nil
	}
	answer, err := r.answer(ctx)
	switch {
	case err != nil:
		return providers.Decision{}, err
	case answer == nil:
		return r.handOver(ctx, "no passage of this page answers the question")
	}
	return providers.Decision{Ending: providers.Done, Answer: answer}, nil
}

func (r *round) answer(ctx context.Context) (*providers.Answer, error) {
	if r.assistant != nil {
		answer, usage, err := r.assistant.Answer(ctx, r.request)
		r.usage.Add(usage)
		return answer, err
	}
	passage := &question{id: "answer", text: "Which passage of `page` answers `goal`?", fixed: []option{optionNone}, ranked: r.passages()}
	if err := r.settle(ctx, passage); err != nil {
		return nil, err
	}
	text := passage.top().op.Text
	if text == "" || !passage.sure() {
		return nil, nil
	}
	return &providers.Answer{Text: text, Evidence: text}, nil
}

// passages keeps each one's whole text in its op. A short one comes with the text before it, which is often its label.
func (r *round) passages() []option {
	var texts []string
	// cells says which cell of which row a text is.
	cells := map[int]string{}
	for _, passage := range r.page.Passages() {
		line := passage.Text
		if row := passage.Row; row != nil {
			for i, cell := range row.Cells {
				if cell != "" {
					cells[len(texts)] = fmt.Sprintf(", the %s of %s", describe.Quote(row.Collection.Columns[i]), describe.Quote(row.Subject))
					texts = append(texts, cell)
				}
			}
			continue
		}
		if len(line) <= maxPassage {
			texts = append(texts, line)
			continue
		}
		for _, part := range sentence.FindAllString(line, -1) {
			texts = append(texts, strings.TrimSpace(part))
		}
	}
	described := slices.Clone(texts)
	for i, cell := range cells {
		described[i] += cell
	}
	var options []option
	for _, i := range rank.Best(rank.Nearby(rank.Relevance(r.request.Goal, described))) {
		label := `"` + observe.Clip(texts[i], 2*maxPassage) + `"`
		if cell, inTable := cells[i]; inTable {
			label += cell
		} else if i > 0 && len(texts[i]) < maxPassage/4 {
			before := []rune(strings.Join(texts[max(0, i-3):i], " | "))
			label += ", after " + describe.Quote(string(before[max(0, len(before)-maxPassage/3):]))
		}
		options = append(options, option{name: fmt.Sprint("p", i+1), text: label, op: act.Op{Text: texts[i]}, place: i})
	}
	return options
}
