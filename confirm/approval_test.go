package confirm

import (
	"testing"

	"jev/act"
)

func TestAnApprovalCoversTheQuestionAboutTheSameAct(t *testing.T) {
	g := newGate(t, Options{})
	for _, c := range []struct {
		approved, question string
		want               Ruling
	}{
		{"Delete repository", "Delete this repository? This cannot be undone.", Allow},
		{"Delete", "Are you sure?", Allow},
		{"Удалить", "Вы действительно хотите удалить этот ключ?", Allow},
		{"Remove", "Remove this key? Whoever holds it loses the way into your account.", Allow},
		{"Pay $20", "Pay $20 now?", Allow},
		{"Pay $20", "Pay $2,000 now?", Ask},
		{"Delete comment", "Permanently delete your account?", Ask},
		{"Delete comment", "Your card will be charged $49. Continue?", Ask},
		{"Delete folder", "Also delete its backups?", Ask},
		{"Save", "Permanently delete all photos?", Ask},
	} {
		standing := g.Follow(nil, press(act.Control{Role: "button", Name: c.approved}), true)
		yes := act.Control{Role: "button", Name: "OK", InDialog: true, Around: c.question, Structure: act.Structure{OnlyAsks: true}}
		if got := g.Judge(press(yes), Grant{Standing: standing}); got.Ruling != c.want {
			t.Errorf("%q, then %q: ruling %d, want %d", c.approved, c.question, got.Ruling, c.want)
		}
		if g.Follow(standing, press(yes), false) != nil {
			t.Errorf("%q still stands after its question was answered", c.approved)
		}
	}
}

func TestAnApprovalDoesNotCoverTheNextRow(t *testing.T) {
	g := newGate(t, Options{})
	standing := g.Follow(nil, press(act.Control{Role: "button", Name: "Delete", Near: "Ann", Submits: true}), true)
	wanted := press(act.Control{Role: "button", Name: "Delete", Near: "Bob", Around: "Bob", Submits: true})
	if got := g.Judge(wanted, Grant{Standing: standing}); got.Ruling != Ask {
		t.Errorf("ruling %d", got.Ruling)
	}
}

func TestAnApprovalCoversItsVerbUnderAQuestion(t *testing.T) {
	g := newGate(t, Options{})
	standing := g.Follow(nil, press(act.Control{Role: "menuitem", Name: "Remove from list…"}), true)
	for heading, want := range map[string]Ruling{"Remove alpha?": Allow, "Members": Ask} {
		if got := g.Judge(press(act.Control{Role: "link", Name: "Remove", Heading: heading}), Grant{Standing: standing}); got.Ruling != want {
			t.Errorf("under %q: ruling %d, want %d", heading, got.Ruling, want)
		}
	}
}
