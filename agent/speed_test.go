package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
)

func rowsPage(count int) string {
	var page strings.Builder
	page.WriteString(`<button onclick="out.textContent = Math.random()">Count</button><p id="out"></p><table>`)
	for n := range count {
		fmt.Fprintf(&page, `<tr><td>Customer %d<td>c%[1]d@example.org<td><button>Edit</button> <button>Archive</button>`, n)
	}
	return page.String()
}

func openAt(b testing.TB, page string) *agent.Session {
	session := agenttest.Open(b, agent.Options{})
	if _, err := session.Observe(b.Context(), agent.Look{URL: testsite.Serve(b, page).URL}); err != nil {
		b.Fatal(err)
	}
	return session
}

func BenchmarkWholeSnapshot(b *testing.B) {
	for _, rows := range []int{200, 2000, 20_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			session := openAt(b, rowsPage(rows))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := session.Observe(b.Context(), agent.Look{Full: true, Budget: -1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func benchmarkOps(b *testing.B, page, ops string) {
	session, batch := openAt(b, page), agent.Batch{Ops: agenttest.Ops(b, ops)}
	for b.Loop() {
		if result := session.Act(b.Context(), batch); result.Error != nil {
			b.Fatal(result.Error)
		}
		if _, err := session.Observe(b.Context(), agent.Look{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkClickAndSee(b *testing.B) {
	for _, rows := range []int{200, 2000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) { benchmarkOps(b, rowsPage(rows), `[{"op": "click", "ref": "e1"}]`) })
	}
}

func BenchmarkTenFields(b *testing.B) {
	page, ops := `<form onsubmit="event.preventDefault(); this.reset()">`, "["
	for n := range 10 {
		page += fmt.Sprintf(`<p><label>Field %d <input></label>`, n)
		ops += fmt.Sprintf(`{"op": "type", "name": "Field %d", "text": "some text"},`, n)
	}
	benchmarkOps(b, page+"<button>Save</button></form>", ops+`{"op": "click", "name": "Save"}]`)
}
