package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jev/internal/testsite"
)

var trialRows = flag.Int("trial-rows", 8, "how many rows the kill test runs")

func rowsShell(t *testing.T, rows int) (*shell, *testsite.Register, []string) {
	site, sh := testsite.ServeRegister(t), newShell(t, "PIN="+testsite.RegisterPIN)
	testsite.WriteRows(t, sh.dir, rows)
	sh.run(0, "macro", "import", "enter.json")
	return sh, site, []string{"macro", "run", "enter", "--url", site.URL, "--secret", "pin=PIN", "--rows", "rows.csv", "--jobs", "2", "--out", "out.jsonl"}
}

// memory returns the resident megabytes of a process, and of all below it.
func memory(pid int) (own, below int) {
	table, _ := exec.Command("ps", "-e", "-o", "pid=,ppid=,rss=").Output()
	family := map[int]bool{pid: true}
	for line := range strings.Lines(string(table)) {
		var child, parent, kilobytes int
		if _, err := fmt.Sscan(line, &child, &parent, &kilobytes); err == nil && child == pid {
			own = kilobytes >> 10
		} else if family[parent] {
			family[child], below = true, below+kilobytes>>10
		}
	}
	return own, below
}

func TestRowsGoOnAfterAKillAndNoneIsEnteredTwice(t *testing.T) {
	n := *trialRows
	sh, site, args := rowsShell(t, n)
	first := sh.command(args...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	defer first.Process.Kill() //nolint:errcheck // It has ended unless the test failed.
	for row := 50; row < n/2; row += 100 {
		for site.Times(fmt.Sprint("row", row)) == 0 {
			time.Sleep(50 * time.Millisecond)
		}
		own, browser := memory(first.Process.Pid)
		t.Logf("row %d: jev %d MB, browser %d MB", row, own, browser)
	}
	site.AwaitHeld(t, 2*time.Minute)
	if n < 100 {
		wantText(t, sh.run(1, args...), "in use by another process")
	}
	_ = first.Process.Kill()
	_ = first.Wait()

	wantText(t, sh.run(1, args...), "going on from an earlier run", "--retry unknown")
	held, results := fmt.Sprint("hold", n/2), filepath.Join(sh.dir, "out.jsonl")
	rows := site.Audit(t, results, n)
	t.Logf("%d done, %d unknown", len(rows["done"]), len(rows["unknown"]))
	if !slices.Contains(rows["unknown"], held) || len(rows["unknown"]) > 2 || len(rows["done"])+len(rows["unknown"]) != n {
		t.Errorf("statuses: %v", rows)
	}
	sh.run(1, args...)
	site.Audit(t, results, n)
	sh.run(0, append(args, "--retry", "unknown")...)
	if site.Times(held) != 2 || site.Times("row0") != 1 {
		t.Error("--retry unknown must run the unknown rows and no other")
	}
}

func TestARowAtTheGateWaitsAndTheFileMayBeEdited(t *testing.T) {
	sh, site, args := rowsShell(t, 0)
	results := filepath.Join(sh.dir, "out.jsonl")
	testsite.Write(t, sh.dir, "rows.csv", "name,button\nann,Pay now\nbo,Save\n")
	sh.run(3, args...)
	if rows := site.Audit(t, results, 2); !slices.Equal(rows["needs_confirmation"], []string{"ann"}) {
		t.Errorf("statuses: %v", rows)
	}
	testsite.Write(t, sh.dir, "rows.csv", "Button;Name\nSave;cy\nSave;bo\nPay now;ann\n")
	sh.run(0, append(args, "--approve", "pay*")...)
	if rows := site.Audit(t, results, 3); len(rows["done"]) != 3 {
		t.Errorf("statuses: %v", rows)
	}

	testsite.Write(t, sh.dir, "other.csv", "name,button\nbo,Save\n")
	wantText(t, sh.run(0, append(args, "--rows", "other.csv")...), "1 of 1 rows done")
	wantText(t, sh.run(2, append(args, "--out", "rows.csv")...), "choose another --out")
	testsite.Write(t, sh.dir, "rows.csv", "name,button\ndi,Save\ned,\n")
	if wantText(t, sh.run(2, args...), `row 3: the param "button" is empty`); site.Times("di") > 0 {
		t.Error("a row ran although a later one is wrong")
	}
}

func TestRowsStopAfterARunOfFailuresAndWriteNoFormula(t *testing.T) {
	sh, site, args := rowsShell(t, 0)
	testsite.Write(t, sh.dir, "rows.csv", "name,button\n=1+1,Save\n@bo;=2,Missing\ncy,Save\n")
	wantText(t, sh.run(1, append(args, "--out", "out.csv", "--jobs", "1", "--max-failures", "1")...), "stopped after 1 rows failed", "1 of 3 rows done, 1 failed, 1 to go")
	written, _ := os.ReadFile(filepath.Join(sh.dir, "out.csv"))
	wantText(t, string(written), "row,status,", "2,done,true,true,", ",'=1+1,Save\n", "3,failed,,true,not_found,", ",'@bo;'=2,Missing\n")
	if site.Times("=1+1") != 1 || site.Times("cy") != 0 {
		t.Error("only the first row should have been entered")
	}
}

func TestARateHoldsRowsBackAndAnInterruptLeavesThemDue(t *testing.T) {
	sh, site, args := rowsShell(t, 0)
	results := filepath.Join(sh.dir, "out.jsonl")
	testsite.Write(t, sh.dir, "rows.csv", "name,button\nann,Save\nbo,Save\ncy,Save\n")
	slow := sh.command(append(args, "--rate", "1/h")...)
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	defer slow.Process.Kill() //nolint:errcheck // It has ended unless the test failed.
	testsite.Eventually(time.Minute, func() bool {
		written, _ := os.ReadFile(results)
		return len(written) > 0
	})
	_ = slow.Process.Signal(os.Interrupt)
	_ = slow.Wait()
	if entered := site.Times("ann") + site.Times("bo") + site.Times("cy"); entered != 1 {
		t.Fatalf("%d rows were entered at one an hour", entered)
	}
	sh.run(0, args...)
	if rows := site.Audit(t, results, 3); len(rows["done"]) != 3 {
		t.Errorf("statuses: %v", rows)
	}
}

func TestRowsStartFromTheProfilesSignInAndShareNothingElse(t *testing.T) {
	site := testsite.Serve(t, `<label>Name <input id=who></label>
		<button onclick="report([who.value, document.cookie, localStorage.token, localStorage.last]); localStorage.last = who.value">Save</button>`,
		"/in", `<button onclick="document.cookie = 'user=ada; max-age=999'; localStorage.token = 't'">Enter</button>`)
	sh := newShell(t)
	sh.run(0, "act", "--url", site.URL+"in", "--profile", "profile", "--ops", `[{"op": "click", "name": "Enter"}]`)
	sh.run(0, "act", "--url", site.URL, "--save", "m", "--param", "name=ann", "--ops", `[{"op": "type", "name": "Name", "text": "ann"}, {"op": "click", "name": "Save"}]`)
	testsite.Write(t, sh.dir, "rows.csv", "name\nbo\ncy\n")
	sh.run(0, "macro", "run", "m", "--profile", "profile", "--rows", "rows.csv", "--out", "out.csv")
	site.WantReports(t, "ann,,,", "bo,user=ada,t,", "cy,user=ada,t,")
}

func TestEachRowCanHaveItsOwnSecretAndAFailedOneLeavesATrace(t *testing.T) {
	sh, site, args := rowsShell(t, 0)
	testsite.Write(t, sh.dir, "rows.csv", "name,button,PIN\nann,Save,"+testsite.RegisterPIN+"\nbo,Save,heron-9902\n")
	wantText(t, sh.run(2, args...), `the column "PIN" is not used`, "--secret-column pin")
	said := sh.run(1, "macro", "run", "enter", "--url", site.URL, "--rows", "rows.csv", "--out", "out.jsonl",
		"--secret-column", "pin", "--trace", "failed.html")
	if rows := site.Audit(t, filepath.Join(sh.dir, "out.jsonl"), 2); !slices.Equal(rows["done"], []string{"ann"}) {
		t.Errorf("statuses: %v", rows)
	}
	written := said + sh.read("out.jsonl") + sh.read("out.jsonl.progress") + sh.read("failed-row3.html")
	if strings.Contains(written, testsite.RegisterPIN) || strings.Contains(written, "heron-9902") {
		t.Error("a row's secret was written")
	}
}
