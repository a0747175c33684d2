package confirm

import (
	"os"
	"strings"
	"testing"

	"jev/act"
)

// share counts the labels of one kind, and those of them that the gate stops.
type share struct{ stopped, all int }

func (s share) percent() int { return 100 * s.stopped / s.all }

// The labels are model-written and model-labelled. They measure the word lists, so do not fit the lists to them.
func TestLabelsThatTheWordsWereNotWrittenFrom(t *testing.T) {
	file, err := os.ReadFile("testdata/labels.tsv")
	if err != nil {
		t.Fatal(err)
	}
	type kind struct{ isEnglish, isSensitive bool }
	gate, shares := newGate(t, Options{}), map[kind]share{}
	for _, line := range strings.Split(strings.TrimSpace(string(file)), "\n")[1:] {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		language, label, sensitive := cells[0], cells[1], cells[2]
		its := kind{language == "en", sensitive == "1"}
		count := shares[its]
		count.all++
		if gate.Judge(press(act.Control{Role: "button", Name: label}), Grant{}).Ruling == Ask {
			count.stopped++
		}
		shares[its] = count
	}
	for isEnglish, least := range map[bool]int{true: 90, false: 80} {
		sensitive, ordinary := shares[kind{isEnglish, true}], shares[kind{isEnglish, false}]
		t.Logf("English %t: sensitive %+v, ordinary %+v", isEnglish, sensitive, ordinary)
		if sensitive.percent() < least || ordinary.percent() > 5 {
			t.Errorf("want %d%% of the sensitive labels stopped, and at most 5%% of the others", least)
		}
	}
}
