package toolbox_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"jev/agent"
	"jev/internal/fault"
	"jev/internal/testsite"
)

var key = agent.Secret{Name: "KEY", Value: "corr_al*1horse"}

func TestReadGivesVisibleTextAsMarkdown(t *testing.T) {
	site := testsite.Serve(t, `<nav><a href="/home">Home</a></nav><main><h1>Tea <em>guide</em></h1>
		<p>Steep <b>three</b> minutes. <a href="/more?k=corr_al*1horse">More</a> <a href="javascript:go()">Run</a></p>
		<ol><li>Boil</li> <li>Pour</li><li hidden>unseen</li></ol><pre>a
  b</pre><p>Key: corr_<b>al*1</b>horse</p><button>Yes</button><button>No</button>
		<p style="display:none">unseen</p><p style="opacity:0">unseen</p><p style="color:white">unseen</p>
		<p style="position:absolute;left:-9999px">unseen</p><details><summary>Shut</summary>unseen</details><!-- unseen -->
		<p><label>Town <input value="Oslo"></label> <label>Password <input type="password" value="ab"></label><input type="hidden" value="unseen"></p>
		<table><tr><th>Tea<th>Price<tr><td>Green | mild<td>4</table>
		<div id="host"><i>slotted</i></div><script>host.attachShadow({ mode: "closed" }).innerHTML = "<h2>Shadow <slot></slot></h2>"</script>
		<iframe src="OTHER/inner"></iframe><iframe src="/inner?" style="visibility:hidden"></iframe></main>`, "/inner", "<h3>Framed</h3>")
	b := open(t, site.URL, key)
	page := b.do(`{"op": "read"}`)
	wantAll(t, page, "[Home]("+site.URL+"home)", "# Tea *guide*", "Steep **three** minutes.", "1. Boil\n2. Pour", "```\na\n  b\n```", "Yes No",
		"Town Oslo Password «hidden»", "| Tea | Price |", `| Green \| mild | 4 |`, "## Shadow *slotted*", "### Framed")
	wantNone(t, page, "unseen", "horse", "corr", "javascript:")
	if strings.Count(page, "Framed") != 1 {
		t.Error("a hidden frame was read")
	}
	main := b.do(`{"op": "read", "role": "main"}`)
	wantAll(t, main, "# Tea")
	wantNone(t, main, "Home")
}

func TestLongOutputComesInPartsThatLoseNothing(t *testing.T) {
	const rows = 600
	var page strings.Builder
	for i := range rows {
		fmt.Fprintf(&page, "<tr><td>row%d.<td>%s", i, strings.Repeat("é", 30))
	}
	b := open(t, testsite.Serve(t, "<table>"+page.String()).URL)
	var text string
	for offset := "0"; offset != ""; {
		part, rest, _ := strings.Cut(b.do(`{"op": "read", "offset": `+offset+`}`), "\n\n(")
		if text, offset = text+part, strings.Trim(regexp.MustCompile(`\d+\)`).FindString(rest), ")"); len([]rune(part)) > 20_000 {
			t.Fatalf("a part has %d characters", len([]rune(part)))
		}
	}
	if got := len(regexp.MustCompile(`row\d+\.`).FindAllString(text, -1)); got != rows {
		t.Errorf("read %d rows", got)
	}
	listed, parts := 0, 0
	for more := true; more; parts++ {
		var listing struct {
			Tables []struct{ Rows [][]string }
			Next   int `json:"next_offset"`
		}
		if err := json.Unmarshal([]byte(b.do(fmt.Sprintf(`{"op": "table", "offset": %d}`, listed))), &listing); err != nil {
			t.Fatal(err)
		}
		if first := listing.Tables[0].Rows[0][0]; first != fmt.Sprintf("row%d.", listed) {
			t.Fatalf("offset %d starts at %s", listed, first)
		}
		listed, more = listed+len(listing.Tables[0].Rows), listing.Next != 0
	}
	if listed != rows || parts < 2 {
		t.Errorf("listed %d rows in %d parts", listed, parts)
	}
}

func TestTableGivesRows(t *testing.T) {
	b := open(t, testsite.Serve(t, `<table><caption>Orders</caption><thead><tr><th>Who<th>Item<th>Qty</thead>
		<tr><td rowspan="2">Kim<td>Tea<b>pot</b><br>large<td><input aria-label="Qty" value="3">
		<tr><td><td>1<span hidden>unseen</span><tr hidden><td>unseen<tr><td colspan="2">corr_al*1horse<td>&lt;4></table>
		<div role="grid" aria-label="Stock"><div><div role="row"><div><span role="columnheader">A</span></div><span role="columnheader">B</span></div></div>
		<div role="row"><span role="gridcell">1</span><span role="gridcell">2</span></div></div>
		<table role="presentation"><tr><td>Layout</table><h2>Prose</h2>`).URL, key)
	grid := `{"rows":[["A","B"],["1","2"]]}`
	want := `{"tables":[{"caption":"Orders","rows":[["Who","Item","Qty"],["Kim","Teapot large","3"],["Kim","","1"],["«hidden»","«hidden»","<4>"]]},` + grid + `]}`
	if got := b.do(`{"op": "table"}`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := b.do(`{"op": "table", "role": "grid", "name": "Stock"}`); got != `{"tables":[`+grid+`]}` {
		t.Errorf("the grid is %s", got)
	}
	b.refuses(fault.NotFound, `{"op": "table", "role": "heading"}`)
}

func TestFindGivesRefsThatWork(t *testing.T) {
	site := testsite.Serve(t, `<a href="/next">Next</a>`, "/next", `<h2>Invoices</h2><p>Your INVOICE is late. corr_al*1horse</p>
		<button onclick="report('other')">Other</button><br><button onclick="report('open')">Open invoice</button>`)
	b := open(t, site.URL, key)
	found := b.do(`{"op": "click", "name": "Next"}, {"op": "find", "text": "invoice"}`)
	wantAll(t, found, "3 found", `button "Open invoice"`, `text "Your INVOICE is late. «hidden»"`)
	b.do(`{"op": "click", "ref": "` + regexp.MustCompile(`e\d+`).FindString(found) + `"}`)
	site.WantReports(t, "open")
	wantAll(t, b.do(`{"op": "find", "role": "heading"}`), "1 found\nheading \"Invoices\"")
	wantAll(t, b.do(`{"op": "find", "text": "corr_"}`), "0 found")
}

func TestLogsAreRedactedAndBounded(t *testing.T) {
	site := testsite.Serve(t, `<button onclick="for (let i = 0; i < 2000; i++) console.log('line', i, 'x'.repeat(2000))">Flood</button><script>
		console.warn("careful", 3, { town: "Oslo", apiKey: "unseen" }, "\x1b[2J corr_al*1horse", "Bearer unseenunseen");
		fetch("/missing?page=2&access_token=unseen&x=a1b2c3unseend4e5f6a7b8c9d0", { method: "POST", body: "unseen", headers: { "X-Key": "unseen" } });
		null.x</script>`)
	b := open(t, site.URL, key)
	console, network := b.do(`{"op": "wait_for_network", "ms": 50}, {"op": "logs"}`), b.do(`{"op": "logs", "kind": "network"}`)
	wantAll(t, console, "warning careful 3 {town: Oslo", "error Uncaught TypeError")
	wantAll(t, network, "GET 200 document "+site.URL, "POST 404 fetch "+site.URL+"missing?page=2&access_token=«hidden»")
	wantNone(t, console+network, "unseen", "horse", "\x1b")
	wantNone(t, b.do(`{"op": "logs", "kind": "network", "text": "post"}`), "document")
	flood := b.do(`{"op": "click", "name": "Flood"}, {"op": "logs"}`)
	if wantAll(t, flood, "earlier lines", "line 1999"); len(flood) > 21_000 {
		t.Errorf("the log has %d bytes", len(flood))
	}
}

func TestAMacroReadsAPartWhoseTextHasChanged(t *testing.T) {
	site := testsite.Serve(t, "<h1>Shop</h1><main>Three orders</main>", "/later", "<h1>Shop</h1><main>Nothing to ship</main>")
	b := open(t, site.URL)
	b.StartRecording()
	b.do(`{"op": "read", "role": "main"}`)
	draft, err := b.StopRecording("orders", "")
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, quote(b.Replay(t.Context(), agent.Replay{Macro: draft.Macro, URL: site.URL + "later"})), `"output":"Nothing to ship"`)
}

func TestTableJoinsAGridAndSaysThatRowsAreMissing(t *testing.T) {
	half := func(head, cell string) string {
		return `<div role=rowgroup><div role=row aria-rowindex=1><span role=columnheader>` + head +
			`</span></div><div role=row aria-rowindex=2><span role=gridcell>` + cell + `</span></div></div>`
	}
	b := open(t, testsite.Serve(t, `<div role=grid aria-rowcount=900 style="display: flex">`+half("Part", "Awl")+half("Bin", "A1")).URL)
	want := `{"tables":[{"rows":[["Part","Bin"],["Awl","A1"]],"partial":true,"total_rows":900}]}`
	if got := b.do(`{"op": "table"}`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
