package values

import (
	"slices"
	"strings"

	"jev/internal/text/lazy"
)

var (
	clauseEnd   = lazy.Compile(`[,;.!?](?:\s|$)|[，。；、！？\n]`)
	sentenceEnd = lazy.Compile(`(?:^|[.!?\n])\s*$`)
	wordPattern = lazy.Compile(`[^\s\x00,;:=!?()，。；、！？：]*[^\s\x00,;:=!?()，。；、！？：.]`)
	// A label ends in a colon, an equals sign or a Chinese verb of typing; a
	// Japanese value stands between its particles.
	labelPattern = lazy.Compile(`\pL\s?(?::\s|[=：])\s*|填写|填入|输入|輸入|改为|改成|设为|设置为|搜索|选择|填`)
	jaPattern    = lazy.Compile(`[にはを]\s*([^、。にを\x00]+?)\s*(?:と入力|を入力|に変更|に設定|を選択)`)
)

// joints are the words that no guessed span starts or ends with.
var joints = strings.Fields(`a an the my our your its it this that i we me us i'm i'd we'd it's please
	and or then but to from in into on at of for with without as by under about is are be called named titled saying says say
	und dann mit für von nach als auf zu der die das den dem ein eine einen
	et puis avec pour de du à dans sur le la les un une comme
	y luego con para en el los las una como`)

// isJoint is false for a word in capitals, such as "US".
func isJoint(word string) bool {
	return slices.Contains(joints, strings.ToLower(word)) && (len(word) == 1 || word != strings.ToUpper(word))
}

func (f *finder) addGuess(kind Kind, start, end int) {
	if start < end {
		f.add(Value{Kind: kind, Text: f.goal[start:end], Start: start, End: end})
	}
}

func (f *finder) findNames() {
	words := wordPattern.FindAllStringIndex(f.untaken(), -1)
	isName := func(at []int) bool {
		word := f.goal[at[0]:at[1]]
		opensSentence := sentenceEnd.MatchString(f.goal[max(0, at[0]-8):at[0]])
		return startsUpper(word) && !opensSentence && (len(word) == 1 && word != "I" || !isJoint(word))
	}
	for i := 0; i < len(words); i++ {
		if !isName(words[i]) {
			continue
		}
		start := words[i][0]
		for i+1 < len(words) && isName(words[i+1]) && f.goal[words[i][1]:words[i+1][0]] == " " {
			i++
		}
		name := strings.TrimSuffix(strings.TrimSuffix(f.goal[start:words[i][1]], "'s"), "’s")
		f.addGuess(Name, start, start+len(name))
	}
}

func (f *finder) findLabelled() {
	open := f.untaken()
	for _, at := range labelPattern.FindAllStringIndex(open, -1) {
		end := len(open)
		if stop := clauseEnd.FindStringIndex(open[at[1]:]); stop != nil {
			end = at[1] + stop[0]
		}
		text := strings.TrimSpace(f.goal[at[1]:end])
		if start := at[1] + strings.Index(f.goal[at[1]:end], text); !quotePattern.MatchString(text) {
			f.addGuess(Labelled, start, start+len(text))
		}
	}
	for _, at := range jaPattern.FindAllStringSubmatchIndex(open, -1) {
		f.addGuess(Labelled, at[2], at[3])
	}
}

// findSpans guesses at unmarked text. Runs that reach from one joint to
// another come first, since the list is cut at maxSpans.
func (f *finder) findSpans() {
	limit := len(f.found) + maxSpans
	clauses := f.clauses()
	for _, loose := range []bool{false, true} {
		for _, words := range clauses {
			f.addRuns(words, loose, limit)
		}
	}
}

func (f *finder) addRuns(words [][]int, loose bool, limit int) {
	joint := func(i int) bool { return i < 0 || i >= len(words) || isJoint(f.goal[words[i][0]:words[i][1]]) }
	// The first word is the verb, so a run starts after it.
	for from := 1; from < len(words); from++ {
		if joint(from) || !loose && from > 1 && !joint(from-1) {
			continue
		}
		for to := from; to < len(words) && len(f.found) < limit; to++ {
			if !joint(to) && (joint(to+1) || loose && to-from < 2) {
				start, end := words[from][0], words[to][1]
				text := f.goal[start:end]
				f.add(Value{Kind: Span, Text: text, Start: start, End: end, Loose: loose || slices.ContainsFunc(strings.Fields(text), isJoint)})
			}
		}
	}
}

// clauses lists the words of each stretch between punctuation, quotes and secrets.
func (f *finder) clauses() [][][]int {
	text := []byte(f.goal)
	for _, v := range f.found {
		if v.Kind == Quoted || v.Kind == Secret || v.Kind == Param {
			clear(text[v.Start:v.End])
		}
	}
	var clauses [][][]int
	last := -1
	for _, at := range spanWord.FindAllIndex(text, -1) {
		if last < 0 || strings.Trim(string(text[last:at[0]]), " ") != "" {
			clauses = append(clauses, nil)
		}
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], at)
		last = at[1]
	}
	return clauses
}

// spanWord keeps the punctuation inside a word, as in 7:30 or a URL.
var spanWord = lazy.Compile(`[^\s\x00，。；、！？：]*[^\s\x00,;:!?.，。；、！？：]`)
