package observe_test

import (
	"fmt"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/fault"
	"jev/internal/testsite"
	"jev/observe"
)

// reader returns a function that reads a page of this markup, in one tab.
func reader(t *testing.T) func(t *testing.T, html string) *observe.Snapshot {
	session, err := agenttest.Launch(t, agent.Options{}).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T, html string) *observe.Snapshot {
		seen, err := session.Observe(t.Context(), agent.Look{URL: testsite.Serve(t, html).URL})
		if err != nil {
			t.Fatal(err)
		}
		return seen.Page
	}
}

func summary(c *observe.Collection) string {
	text := fmt.Sprintf("%s %s [%s]", c.Kind, c.Name(), strings.Join(c.Columns, "|"))
	for _, r := range c.Records {
		text += fmt.Sprintf(" %s(%s)%d", r.Subject, strings.Join(r.Cells, "|"), len(r.Controls))
	}
	if c.Partial {
		text += " …"
	}
	return text
}

func gridHalf(indexed bool, lines ...string) string {
	html := "<div role=rowgroup>"
	for i, line := range lines {
		role, index := "gridcell", ""
		if i == 0 {
			role = "columnheader"
		}
		if indexed {
			index = fmt.Sprint("aria-rowindex=", i+1)
		}
		cell := "<span role=" + role + ">"
		html += "<div role=row style='height: 30px' " + index + ">" + cell + strings.ReplaceAll(line, "|", "</span>"+cell) + "</span></div>"
	}
	return html + "</div>"
}

func TestCollections(t *testing.T) {
	read := reader(t)
	const joined = "table Parts [Part|Stock|] Awl(Awl|4|Order)1 Bit(Bit|9|Order)1"
	split := func(indexed bool) string {
		return "<div role=grid aria-label=Parts style='display: flex'>" + gridHalf(indexed, "Part", "Awl", "Bit") +
			gridHalf(indexed, "Stock|", "4|<button>Order</button>", "9|<button>Order</button>") + "</div>"
	}
	card := func(name string) string {
		return "<div class=card><b>" + name + "</b><p>Floor: " + name[:1] + "</p><button>Hold</button></div>"
	}
	for name, c := range map[string]struct{ page, want string }{
		"empty cells, fields and a footer": {
			`<table><caption>Stock</caption><thead><tr><th>Item ▲<th>Held<th>Count<tbody><tr><td>Awl<td><td><input value=4>
			<tr><td colspan=3>Sold out<tr><td>Bit<td>2<td>9<tfoot><tr><td>Total<td>2<td>13</table>`,
			"table Stock [Item|Held|Count] Awl(Awl||4)1 Bit(Bit|2|9)0",
		},
		"the first column that tells": {
			`<h2>Jobs</h2><table><tr><th>#<th>State<th>Job<tr><td>1<td>Open<td>Paint<tr><td>2<td>Open<td>Sand</table>`,
			"table Jobs [#|State|Job] Paint(1|Open|Paint)0 Sand(2|Open|Sand)0",
		},
		"a row header, spans and grouped headers": {
			`<table><tr><th rowspan=2>Zone<th rowspan=2>Site<th colspan=2>Net<tr><th>In<th>Out
			<tr><td rowspan=2>N<th>Oslo<td>1<td>2<tr><th>Umeå<td>3<td>4</table>`,
			"table  [Zone|Site|In|Out] Oslo(N|Oslo|1|2)0 Umeå(N|Umeå|3|4)0",
		},
		"halves joined by index":    {split(true), joined},
		"halves joined by geometry": {split(false), joined},
		"a header drawn apart": {
			`<h2>Crew</h2><table><tr><th>Name<th>Age</table><div style="overflow: auto"><table><tr><td>Ann<td>30</table></div>`,
			"table Crew [Name|Age] Ann(Ann|30)0",
		},
		"only some rows, by their count": {
			"<div role=grid aria-rowcount=90>" + gridHalf(true, "A|B", "x|y") + "</div>", "table  [A|B] x(x|y)0 …",
		},
		"only some rows, by the room kept": {
			`<div style="height: 90px; overflow: auto"><ul style="height: 9000px"><li>a1<li>a2<li>a3<li>a4</ul></div>`,
			"list  [] a1()0 a2()0 a3()0 a4()0 …",
		},
		"cards beside a menu, one without its button": {
			"<nav><ul><li><a href=/a>Home</a><li><a href=/b>Help</a></ul></nav><h1>Printers</h1><div>" + card("Attic") + card("Lobby") +
				"<div class=card><b>Studio</b><p>Floor: S</p></div></div>",
			"cards Printers [Floor] Attic(A)1 Lobby(L)1 Studio(S)0",
		},
		"cards in the rows of a gallery": {
			"<div class=row>" + card("Attic") + card("Lobby") + "</div><div class=row>" + card("Studio") + "</div>",
			"cards  [Floor] Attic(A)1 Lobby(L)1 Studio(S)1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := read(t, "<meta charset=utf-8>"+c.page).FindCollection("")
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(found); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}

	t.Run("within names a record, and not one that mentions it", func(t *testing.T) {
		page := "<table><tr><th>Order<th>Buyer<th>Note<th>"
		for _, row := range []string{"1041|Ann Lee|replaces 1042", "-5|Bo Ray|1043", "aB3xY|ann lee|", "Ab3Xz|Cy Fox|urgent, by air"} {
			page += "<tr><td>" + strings.ReplaceAll(row, "|", "<td>") + "<td><button>Approve</button>"
		}
		snap := read(t, page)
		for within, want := range map[string]string{
			"1041": "1041", "1042": fault.NotFound, "5": fault.NotFound, "-5": "-5", "Ab3Xy": fault.NotFound, "aB3xY": "aB3xY",
			"Ann Lee": "1041", "ann lee": "aB3xY", "ANN LEE": fault.Ambiguous, "Bo": "-5", "Note: 1043": "-5", "urgent": "Ab3Xz",
			"-5 Bo Ray": "-5",
		} {
			match, err := observe.Target{Name: "Approve", Within: within}.Find(snap)
			if err != nil && fault.From(err, "").Code != want || err == nil && match.Element.Record().Subject != want {
				t.Errorf("within %q: got %+v, %v; want %s", within, match.Element, err, want)
			}
		}
	})

	t.Run("keys tell namesakes apart", func(t *testing.T) {
		c := read(t, "<table><tr><th>Name<th>Team<tr><td>Ann<td>Red<tr><td>Ann<td>Blue<tr><td>Bo<td>Red<tr><td>Bo<td>Red").Collections[0]
		keys, unique := c.Records[1].Keys(c.Records)
		if found, err := c.Find(keys...); !unique || err != nil || found != c.Records[1] {
			t.Errorf("%v found %v, %v", keys, found, err)
		}
		if keys, unique := c.Records[2].Keys(c.Records); unique {
			t.Errorf("%v cannot tell equal rows apart", keys)
		}
	})
}
