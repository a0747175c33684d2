package confirm

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"jev/internal/fault"
)

//go:embed words/*.txt
var wordFiles embed.FS

// builtinWords is shared by the gates that add no words of their own.
var builtinWords = sync.OnceValues(func() (*words, error) { return loadWords(nil) })

// words holds the sections of the files in words/, whose README says what each is for.
type words struct {
	languages                                       list
	always, pays, movesMoney, destroys, endsService list
	mayPay, priced, deletes, removes                list
	revokes, handsOver, overwrites, finalizes       list
	joins, weighty                                  list
	harmless, explains, trivial, recoverable        list
	agrees, concludes, declines, neutral, ordinary  list
	warns, asks, bill, amountField, holdings, also  list
	loses                                           list
	secretField, cardField, notSecret               list
	codeDeletes, codeCommits, codeSlight, codeReads list

	groups map[string][]choice
}

func (w *words) sections() map[string]*list {
	return map[string]*list{
		"languages": &w.languages, "always": &w.always,
		"pays": &w.pays, "moves-money": &w.movesMoney, "destroys": &w.destroys, "ends-service": &w.endsService,
		"may-pay": &w.mayPay, "priced": &w.priced, "deletes": &w.deletes, "removes": &w.removes,
		"revokes": &w.revokes, "hands-over": &w.handsOver, "overwrites": &w.overwrites,
		"finalizes": &w.finalizes, "joins": &w.joins, "weighty": &w.weighty,
		"harmless": &w.harmless, "explains": &w.explains, "trivial": &w.trivial, "recoverable": &w.recoverable,
		"agrees": &w.agrees, "concludes": &w.concludes, "declines": &w.declines,
		"neutral": &w.neutral, "ordinary": &w.ordinary, "warns": &w.warns, "loses": &w.loses, "asks": &w.asks,
		"bill": &w.bill, "amount-field": &w.amountField, "holdings": &w.holdings, "also": &w.also,
		"secret-field": &w.secretField, "card-field": &w.cardField, "not-secret": &w.notSecret,
		"code-deletes": &w.codeDeletes, "code-commits": &w.codeCommits,
		"code-slight": &w.codeSlight, "code-reads": &w.codeReads,
	}
}

func loadWords(extra []byte) (*words, error) {
	w := &words{groups: map[string][]choice{}}
	for _, section := range w.sections() {
		*section = list{}
	}
	paths, _ := fs.Glob(wordFiles, "words/*.txt")
	for _, path := range paths {
		file, _ := wordFiles.ReadFile(path)
		if err := w.addFile(string(file)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return w, w.addFile(strings.TrimPrefix(string(extra), "\ufeff"))
}

func (w *words) addFile(file string) error {
	section := &w.always
	for i, line := range strings.Split(file, "\n") {
		var err error
		section, err = w.addLine(section, line)
		if err != nil {
			return fault.New(fault.BadInput, "line %d of the gate's words: %v", i+1, err).
				WithHint("save the file as UTF-8, with one phrase a line; docs/security.md has the format")
		}
	}
	return nil
}

// addLine returns the section that the next line belongs to.
func (w *words) addLine(section *list, line string) (*list, error) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		return nil, errors.New("it is not UTF-8 text")
	case strings.HasPrefix(line, "["):
		sections := w.sections()
		if next := sections[strings.ToLower(strings.Trim(line, "[] "))]; next != nil {
			return next, nil
		}
		return nil, fmt.Errorf("%s is not one of the sections %s", line, strings.Join(slices.Sorted(maps.Keys(sections)), ", "))
	case strings.HasPrefix(line, "@") && strings.Contains(line, "="):
		name, members, _ := strings.Cut(line[1:], "=")
		name = strings.TrimSpace(name)
		choices, err := parseChoices(strings.Join(strings.Fields(members), "|"), w.groups)
		w.groups[name] = append(w.groups[name], choices...)
		return section, err
	}
	for source := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' || r == ';' }) {
		p, err := parsePhrase(source, w.groups)
		if err != nil {
			return nil, err
		}
		section.add(p)
	}
	return section, nil
}
