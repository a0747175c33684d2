package scene

import (
	"cmp"
	"math"
	"slices"
	"strings"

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

// Rank returns the indexes of the page's elements, the likeliest to matter first.
func Rank(goal, delta string, page *observe.Snapshot) []int {
	texts := make([]string, len(page.Elements))
	for i, el := range page.Elements {
		texts[i] = el.Name + " " + el.Alias + " " + el.Context
		if el.Field != nil {
			texts[i] += " " + el.Field.Group + " " + el.Field.Placeholder
		}
	}
	appeared := map[string]bool{}
	for line := range strings.Lines(delta) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "+" {
			appeared[words[1]] = true
		}
	}
	scores := Relevance(goal, texts)
	for i := range page.Elements {
		el := &page.Elements[i]
		scores[i] += weight(el.InDialog, 8) + weight(appeared[el.Ref], 4) + weight(el.Submits, 3) + weight(!el.Offscreen, 2) +
			weight(el.Field != nil, 1) + weight(el.Role != "link", 0.5) + weight(!el.InChrome, 0.5) - weight(el.Covered, 8)
	}
	return Best(scores)
}

func weight(holds bool, points float64) float64 {
	if holds {
		return points
	}
	return 0
}
