package confirm

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"jev/internal/fault"
)

//go:embed words.txt
var builtinWords string

// words holds the sections of words.txt, which says what each is for.
type words struct {
	always, pays, movesMoney, destroys, endsService list
	mayPay, priced, deletes, removes                list
	harmless, explains, trivial, recoverable        list
	agrees, concludes, declines, neutral            list
	warns, asks, bill, amountField                  list
	secretField, cardField, notSecret               list

	groups map[string][]choice
}

func (w *words) sections() map[string]*list {
	return map[string]*list{
		"always": &w.always, "pays": &w.pays, "moves-money": &w.movesMoney, "destroys": &w.destroys, "ends-service": &w.endsService,
		"may-pay": &w.mayPay, "priced": &w.priced, "deletes": &w.deletes, "removes": &w.removes,
		"harmless": &w.harmless, "explains": &w.explains, "trivial": &w.trivial, "recoverable": &w.recoverable,
		"agrees": &w.agrees, "concludes": &w.concludes, "declines": &w.declines, "neutral": &w.neutral,
		"warns": &w.warns, "asks": &w.asks, "bill": &w.bill, "amount-field": &w.amountField,
		"secret-field": &w.secretField, "card-field": &w.cardField, "not-secret": &w.notSecret,
	}
}

func loadWords(extra []byte) (*words, error) {
	w := &words{groups: map[string][]choice{}}
	for _, section := range w.sections() {
		*section = list{}
	}
	for _, file := range []string{builtinWords, strings.TrimPrefix(string(extra), "\ufeff")} {
		section := &w.always
		for i, line := range strings.Split(file, "\n") {
			var err error
			if section, err = w.addLine(section, line); err != nil {
				return nil, fault.New(fault.BadInput, "line %d of the gate's words: %v", i+1, err).
					WithHint("save the file as UTF-8, with one phrase a line; docs/security.md has the format")
			}
		}
	}
	return w, nil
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
