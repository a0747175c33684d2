// Package rank orders a page's controls and lines by how much they bear on a goal.
package rank

import (
	"cmp"
	"math"
	"slices"

	"jev/internal/text/stem"
	"jev/observe"
)

// Relevance scores each text by the words that it shares with the goal, rare ones counting most.
func Relevance(goal string, texts []string) []float64 {
	wanted := map[string]bool{}
	for _, word := range stems(goal) {
		wanted[word] = true
	}
	shared := make([][]string, len(texts))
	frequency := map[string]int{}
	for i, text := range texts {
		for _, word := range stems(text) {
			if wanted[word] && !slices.Contains(shared[i], word) {
				shared[i] = append(shared[i], word)
				frequency[word]++
			}
		}
	}
	scores := make([]float64, len(texts))
	for i, words := range shared {
		for _, word := range words {
			scores[i] += math.Log(1 + float64(len(texts))/float64(frequency[word]))
		}
	}
	return scores
}

func stems(text string) []string { return stem.All(observe.Fold(text)) }

// Best returns the indexes of scores from the highest down; equals keep their order.
func Best(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// Elements returns the indexes of the page's elements, the likeliest to matter first.
// Previous, if set, is the page before the last steps.
func Elements(goal string, previous, page *observe.Snapshot) []int {
	texts := make([]string, len(page.Elements))
	for i, el := range page.Elements {
		texts[i] = el.Name + " " + el.Alias + " " + el.Context
		if el.Field != nil {
			texts[i] += " " + el.Field.Group + " " + el.Field.Placeholder
		}
	}
	appeared := Appeared(previous, page)
	scores := Relevance(goal, texts)
	for i := range page.Elements {
		el := &page.Elements[i]
		scores[i] += Weight(el.InDialog, 8) + Weight(appeared[el.Ref], 4) + Weight(el.Submits, 3) + Weight(!el.Offscreen, 2) +
			Weight(el.Field != nil, 1) + Weight(el.Role != "link", 0.5) + Weight(!el.InChrome, 0.5) - Weight(el.Covered, 8)
	}
	return Best(scores)
}

// Appeared returns the refs of the controls that the last steps brought to the same page.
func Appeared(previous, page *observe.Snapshot) map[string]bool {
	if previous == nil || previous.Document != page.Document || previous.URL != page.URL {
		return nil
	}
	appeared := make(map[string]bool, len(page.Elements))
	for _, el := range page.Elements {
		appeared[el.Ref] = true
	}
	for _, el := range previous.Elements {
		delete(appeared, el.Ref)
	}
	return appeared
}

// Nearby shares each line's score with its neighbours, since a value stands beside its label.
func Nearby(scores []float64) []float64 {
	spread := slices.Clone(scores)
	for i, score := range scores {
		for j := max(0, i-1); j < min(len(scores), i+4); j++ {
			spread[j] = max(spread[j], 0.8*score)
		}
	}
	return spread
}

// Weight is points if a fact holds, and otherwise 0.
func Weight(holds bool, points float64) float64 {
	if holds {
		return points
	}
	return 0
}
