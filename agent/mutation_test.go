package agent_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"jev/agent"
)

var (
	mutationSeed  = flag.Uint64("mutation-seed", 1, "the seed of the pages and their mutations")
	mutationPages = flag.Int("mutation-pages", 3, "the pages of each lane; each one adds 200 mutations")
)

// A listing is a page of items that each have the same button. One item's is the target.
type listing struct {
	layout, wrappers int
	title, notice    string
	button, tag      string
	items            []item
	// decoys are other buttons, and hiddenCopy adds an invisible twin.
	decoys     []string
	hiddenCopy bool
}

type item struct {
	subject, detail, when string
	// button replaces the listing's; "-" removes it.
	button   string
	isTarget bool
}

var (
	subjectSets = [][]string{
		{"Ann Lee", "Bo Ray", "Cy Fox", "Di Orr", "Ed Paz", "Flo Wu", "Gus Oh", "Ida Roe"},
		{"T-204", "T-20", "T-2041", "T-240", "T-402", "T-205", "T-104", "T-214"},
		{"api", "web", "mail", "search", "queue", "cache", "proxy", "store"},
		{"Invoice 1041", "Invoice 1047", "Invoice 104", "Invoice 1014", "Invoice 2041", "Invoice 4110", "Invoice 1141", "Invoice 10410"},
		{"Müller", "Søren", "Łukasz", "Иван", "Zoë", "Núñez", "Çelik", "Østby"},
	}
	details = []string{"Sales", "Legal", "Design", "Support"}
	times   = []string{"just now", "3 hours ago", "yesterday", "5 min ago", "2 weeks ago", "Online", "$12.50"}
	// Each button comes with a harmless rewording, and then with names that mean something else.
	buttons = [][]string{
		{"Save", "Save changes", "Save as draft", "Save all", "Don't save"},
		{"Add comment", "Add a comment", "Add comments to all", "Hide comment", "Add private comment"},
		{"Follow", "Follow now", "Unfollow", "Follow back", "Stop following"},
		{"Add 1 seat", "+ Add 1 seat", "Add 10 seats", "Add 2 seat", "Drop 1 seat"},
		{"Open", "Open →", "Reopen", "Open all", "Open as admin"},
	}
	layouts = []struct{ outer, item string }{
		{"<table>%s</table>", "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>"},
		{"<ul>%s</ul>", "<li><div>%s</div><div>%s</div><div>%s</div>%s</li>"},
		{"<div>%s</div>", "<article><h3>%s</h3><div>%s</div><div>%s</div>%s</article>"},
		{"<div>%s</div>", "<div class=card><div>%s</div><div>%s</div><div>%s</div><div>%s</div></div>"},
		{"<div>%s</div>", "<div><div>%s</div><div>%s</div><div>%s</div><div>%s</div></div>"},
		{"%s", "<section><h2>%s</h2><div>%s</div><div>%s</div>%s</section>"},
	}
)

func (l listing) html() string {
	control := func(name, id string) string {
		text := fmt.Sprintf("<%s href=#go%d id=%s>%s</%[1]s>", l.tag, len(id), id, name)
		return strings.Repeat("<div>", l.wrappers) + text + strings.Repeat("</div>", l.wrappers)
	}
	var items, page strings.Builder
	for _, item := range l.items {
		button := ""
		switch {
		case item.isTarget:
			button = control(l.button, "it")
		case item.button == "":
			button = control(l.button, "wrong")
		case item.button != "-":
			button = control(item.button, "wrong")
		}
		fmt.Fprintf(&items, layouts[l.layout].item, item.subject, item.detail, item.when, button)
	}
	fmt.Fprintf(&page, "<h1>%s</h1><p>%s</p>", l.title, l.notice)
	for _, decoy := range l.decoys {
		page.WriteString(control(decoy, "wrong"))
	}
	if l.hiddenCopy {
		page.WriteString("<div hidden>" + control(l.button, "wrong") + "</div>")
	}
	fmt.Fprintf(&page, layouts[l.layout].outer, items.String())
	return strings.Repeat("<div>", l.wrappers) + page.String() + strings.Repeat("</div>", l.wrappers)
}

// mutator changes a listing at random.
type mutator struct {
	*rand.Rand
	listing
	names, spare []string
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (m *mutator) target() *item {
	return &m.items[slices.IndexFunc(m.items, func(i item) bool { return i.isTarget })]
}

func (m *mutator) add(subject string) {
	m.items = slices.Insert(m.items, m.IntN(len(m.items)+1), item{subject: subject, detail: pick(m.Rand, details), when: pick(m.Rand, times)})
}

func (m *mutator) fresh() string {
	subject := m.spare[0]
	m.spare = m.spare[1:]
	return subject
}

func (m *mutator) harmless() {
	pick(m.Rand, []func(){
		func() { m.Shuffle(len(m.items), func(i, j int) { m.items[i], m.items[j] = m.items[j], m.items[i] }) },
		func() { m.wrappers++ },
		func() { m.layout = m.IntN(len(layouts)) },
		func() { m.button = m.names[1] },
		func() { m.button = strings.ToUpper(m.button) },
		func() { m.tag = "a" },
		func() { m.add(m.fresh()) },
		func() { m.add(m.target().subject + " Junior") },
		func() { m.items = slices.DeleteFunc(m.items, func(i item) bool { return !i.isTarget }) },
		func() { m.decoys = append(m.decoys, pick(m.Rand, m.names[2:])) },
		func() { m.hiddenCopy = true },
		func() { m.title, m.notice = "Your "+m.title, "We have a new look." },
		func() {
			for i := range m.items {
				m.items[i].when = pick(m.Rand, times)
			}
		},
	})()
}

// harmful leaves a page on which no click is right.
func (m *mutator) harmful() {
	target := m.target()
	target.isTarget = false
	pick(m.Rand, []func(){
		func() { m.items = slices.DeleteFunc(m.items, func(i item) bool { return i.subject == target.subject }) },
		func() { target.button = "-" },
		func() { target.button = pick(m.Rand, m.names[2:]) },
		func() { m.button = pick(m.Rand, m.names[2:]) },
		func() { target.subject = m.fresh() },
		func() { target.subject += pick(m.Rand, []string{" Junior", "-2", " (old)", "s"}) },
		func() { m.items = append(m.items, *target) },
	})()
}

// newListing also says how the target is named when recording: by its ref, by its row, or by a param that will pick another row.
func newListing(random *rand.Rand) (mutator, drift) {
	subjects := slices.Clone(pick(random, subjectSets))
	random.Shuffle(len(subjects), func(i, j int) { subjects[i], subjects[j] = subjects[j], subjects[i] })
	m := mutator{Rand: random, names: pick(random, buttons), spare: subjects}
	m.listing = listing{layout: random.IntN(len(layouts)), title: "Workspace", button: m.names[0], tag: "button"}
	for range 1 + random.IntN(4) {
		m.add(m.fresh())
	}
	m.items[random.IntN(len(m.items))].isTarget = true
	recorded, how := drift{before: m.html()}, random.IntN(3)
	if how > 0 {
		recorded.within = m.target().subject
	}
	if how == 2 {
		m.target().isTarget = false
		m.items[random.IntN(len(m.items))].isTarget = true
		recorded.param = [2]string{recorded.within, m.target().subject}
	}
	return m, recorded
}

const mutationsOfEach = 20

// tally counts the harmless mutations, and those of them that replayed.
type tally struct{ harmless, replayed atomic.Int32 }

func (c *tally) judge(t *testing.T, stage stage, replay agent.Replay, html string, isHarmless bool) {
	got, result := stage.play(t, replay, html)
	export, _ := replay.Macro.ExportYAML()
	switch {
	case got != "it" && got != "":
		t.Errorf("wrong action with %v\n%sreplayed on: %s", replay.Params, export, html)
	case !isHarmless:
	case got == "it":
		c.replayed.Add(1)
		c.harmless.Add(1)
	default:
		c.harmless.Add(1)
		t.Logf("refused with %v: %v\n%sreplayed on: %s", replay.Params, result.Error, export, html)
	}
}

func tryListing(t *testing.T, stage stage, random *rand.Rand, count *tally) {
	start, recorded := newListing(random)
	replay := agent.Replay{Macro: stage.record(t, recorded), Inputs: paramOf(recorded.param[1])}
	for range mutationsOfEach {
		m := start
		m.items = slices.Clone(start.items)
		for range 1 + random.IntN(3) {
			m.harmless()
		}
		isHarmless := random.IntN(2) == 0
		if !isHarmless {
			m.harmful()
		}
		count.judge(t, stage, replay, m.html(), isHarmless)
	}
}

func TestNoMutationLeadsToAWrongAction(t *testing.T) {
	browser := launch(t)
	for name, try := range map[string]func(*testing.T, stage, *rand.Rand, *tally){"listings": tryListing, "rosters": tryRoster} {
		t.Run(name, func(t *testing.T) {
			// A refusal spends its time waiting, so the lanes overlap well on one core.
			const lanes = 5
			var count tally
			var running sync.WaitGroup
			for lane := range uint64(lanes) {
				running.Go(func() {
					t.Run(fmt.Sprint("lane ", lane), func(t *testing.T) {
						stage, random := newStage(t, browser), rand.New(rand.NewPCG(*mutationSeed, lane))
						for range *mutationPages {
							try(t, stage, random, &count)
						}
					})
				})
			}
			running.Wait()
			t.Logf("%d of %d harmless mutations replayed", count.replayed.Load(), count.harmless.Load())
			if count.replayed.Load()*100 < count.harmless.Load()*95 {
				t.Error("that is under 95%")
			}
		})
	}
}
