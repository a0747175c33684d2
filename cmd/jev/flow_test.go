package main

import (
	"os"
	"path/filepath"
	"testing"

	"jev/internal/testsite"
)

const (
	invoicesPage = `<table><caption>Invoices</caption><tr><th>Number<th>Note<th>Actions
		<tr><td>A-1<td>=SUM(A1)<td><button onclick="report('remind A-1')">Remind</button>
		<tr><td>A-2<td>late<td><button onclick="report('remind A-2')">Remind</button> <button onclick="report('delete A-2')">Delete</button>
		</table>`
	chaseFlow = `name: chase
steps:
  - op: each
    as: invoice
    do:
      - {op: click, name: Remind}
      - {op: click, name: Delete, optional: true}
      - {op: emit, values: {number: '{{invoice}}', note: '{{invoice.Note}}'}}
`
)

func TestAFlowGoesOnInItsSessionAndKeepsItsRecords(t *testing.T) {
	t.Parallel()
	site, sh := testsite.Serve(t, invoicesPage), newSessionShell(t)
	testsite.Write(t, sh.dir, "chase.yaml", "url: "+site.URL+"\n"+chaseFlow)
	args := []string{"macro", "run", "./chase.yaml", "--session", "s", "--records", "sent.csv"}
	sh.run(3, append(args, "--dry-run")...)
	if _, err := os.Stat(filepath.Join(sh.dir, "sent.csv")); err == nil {
		t.Error("a dry run wrote records")
	}
	wantText(t, sh.run(3, args...), "add --resume")
	sh.run(0, append(args, "--resume", "--approve", "Delete")...)
	site.WantReports(t, "remind A-1", "remind A-2", "delete A-2")
	if got := sh.read("sent.csv"); got != "number,note\nA-1,'=SUM(A1)\nA-2,late\n" {
		t.Errorf("records:\n%s", got)
	}
}

func TestMCPResumesAFlowAndCallsNoFile(t *testing.T) {
	t.Parallel()
	site, sh := testsite.Serve(t, invoicesPage), newShell(t)
	testsite.Write(t, sh.dir, "chase.yaml", "url: "+site.URL+"\n"+chaseFlow)
	sh.run(0, "macro", "import", "chase.yaml")
	client := connect(sh, nil)
	client.fails("act", `{"flow": "[{op: call, macro: ./chase.yaml}]"}`)
	client.fails("macro", `{"action": "run", "name": "chase", "sign_in": "./chase.yaml"}`)
	wantText(t, client.fails("macro", `{"action": "run", "name": "chase"}`), `{"number":"A-1","note":"=SUM(A1)"}`, `"resume": true`)
	client.ok("macro", `{"action": "run", "name": "chase", "resume": true, "approve": ["Delete"]}`)
	site.WantReports(t, "remind A-1", "remind A-2", "delete A-2")

	strict := connect(newShell(t), func(string) bool { return false }, "--ask-person")
	strict.ok("open", `{"url": %q}`, site.URL)
	strict.fails("act", `{"flow": "[{op: each, do: [{op: click, name: Delete, optional: true, confirm: true}]}]"}`)
	site.WantReports(t, "remind A-1", "remind A-2", "delete A-2")
}
