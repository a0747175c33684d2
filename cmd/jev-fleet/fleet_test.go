package main

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"jev/cmd/internal/fleet"
	"jev/internal/testsite"
	"jev/macros"
)

var (
	trialRows = flag.Int("trial-rows", 16, "how many rows the kill test runs")
	trialJobs = flag.Int("trial-jobs", 1, "how many rows each worker runs at once")
)

// With this variable set, the test binary is jev-fleet.
const asFleet = "JEV_TEST_AS_FLEET"

func TestMain(m *testing.M) {
	if os.Getenv(asFleet) != "" {
		main()
	}
	m.Run()
}

// testFleet is a Temporal dev server of its own, a site, and a folder with the macro and the rows.
type testFleet struct {
	*testing.T
	dir, address string
	site         *testsite.Register
	server       *exec.Cmd
}

func newFleet(t *testing.T, rows int) *testFleet {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	f := &testFleet{T: t, dir: t.TempDir(), address: listener.Addr().String(), site: testsite.ServeRegister(t)}
	testsite.WriteRows(t, f.dir, rows)
	f.save(testsite.RegisterMacro)
	f.startServer()
	return f
}

func (f *testFleet) save(file string) {
	macro, importErr := macros.Import(strings.NewReader(file))
	store, err := macros.OpenStore(f.Context(), f.dir)
	if err != nil || importErr != nil {
		f.Fatal(err, importErr)
	}
	defer store.Close()
	if _, err := store.Save(f.Context(), macro); err != nil {
		f.Fatal(err)
	}
}

func (f *testFleet) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TEMPORAL_") })
	command.Env = append(command.Env, asFleet+"=1", "JEV_HOME="+f.dir, "TEMPORAL_ADDRESS="+f.address,
		"TEMPORAL_CONFIG_FILE="+filepath.Join(f.dir, "none.toml"), "TEMPORAL_VERSION_CHECK_DISABLED=1", "PIN="+testsite.RegisterPIN,
		"JEV_FLEET_KEY="+strings.Repeat("0123", 8))
	command.Dir = f.dir
	return command
}

// start runs a program until the test ends, and shows what it printed if the test fails.
func (f *testFleet) start(program string, args ...string) *exec.Cmd {
	command := f.command(program, args...)
	log, err := os.CreateTemp(f.dir, "*.log")
	if err == nil {
		defer log.Close()
		command.Stdout, command.Stderr = log, log
		err = command.Start()
	}
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() {
		if kill(command); f.Failed() {
			f.Logf("%v printed:\n%.3000s", args, printedBy(command))
		}
	})
	return command
}

func printedBy(command *exec.Cmd) string {
	text, _ := os.ReadFile(command.Stdout.(*os.File).Name())
	return string(text)
}

func kill(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

// startServer suggests continue-as-new after a few rows, where a real server would after some hundred.
func (f *testFleet) startServer() {
	_, port, _ := net.SplitHostPort(f.address)
	f.server = f.start("temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless", "--db-filename", "temporal.db",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		"--dynamic-config-value", fmt.Sprint("limit.historyCount.suggestContinueAsNew=", max(30, *trialRows)))
	// It answers before it has fully started, and on a busy machine it may still give up.
	f.until("the server is up", func() bool {
		printed := printedBy(f.server)
		return strings.Contains(printed, "Server:") || strings.Contains(printed, "failed starting")
	})
	if printed := printedBy(f.server); strings.Contains(printed, "deadline exceeded") {
		kill(f.server)
		f.startServer()
	} else if !strings.Contains(printed, "Server:") {
		f.Fatal(printed)
	}
}

func self() string {
	program, _ := os.Executable()
	return program
}

func (f *testFleet) until(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("it never came to be that", what)
		}
	}
}

func (f *testFleet) startWorker() *exec.Cmd {
	return f.start(self(), "worker", "--jobs", fmt.Sprint(*trialJobs), "--secret", "pin=PIN")
}

func (f *testFleet) runArgs(more ...string) []string {
	return append([]string{"run", "enter", "--url", f.site.URL, "--rows", "rows.csv", "--out", "out.jsonl"}, more...)
}

func (f *testFleet) output(wantExit int, program string, args ...string) string {
	f.Helper()
	command := f.command(program, args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantExit {
		f.Fatalf("%q: %v, want exit %d\n%s", args, err, wantExit, output)
	}
	return string(output)
}

func (f *testFleet) newestJob() (job fleet.Job) {
	var jobs []fleet.Job
	if json.Unmarshal([]byte(f.output(0, self(), "status", "--json")), &jobs) != nil || len(jobs) == 0 {
		return job
	}
	return slices.MaxFunc(jobs, func(a, b fleet.Job) int { return strings.Compare(a.Name, b.Name) })
}

func (f *testFleet) audit(rows int) map[string][]string {
	f.Helper()
	return f.site.Audit(f, filepath.Join(f.dir, "out.jsonl"), rows)
}

func TestNoRowIsEnteredTwiceWhenAWorkerAndTheServerAreKilled(t *testing.T) {
	t.Parallel()
	n := *trialRows
	f := newFleet(t, n)
	args := f.runArgs("--jobs", fmt.Sprint(3**trialJobs), "--part-rows", fmt.Sprint(min(n*3/8, fleet.MaxPartRows)), "--lost-after", "12s")
	workers := []*exec.Cmd{f.startWorker(), f.startWorker()}
	submitter := f.start(self(), args...)
	f.site.AwaitHeld(t, 2*time.Minute+time.Duration(n)*time.Second)
	var holder int
	f.until("the holder is known", func() bool {
		holder = slices.IndexFunc(workers, func(worker *exec.Cmd) bool { return f.holdsRow(worker, n/2) })
		return holder >= 0
	})
	kill(workers[holder])
	kill(f.server)
	kill(submitter)
	f.startServer()

	f.output(1, self(), args...)
	rows := f.audit(n)
	t.Logf("%d done, %d unknown", len(rows["done"]), len(rows["unknown"]))
	if !slices.Contains(rows["unknown"], fmt.Sprint("hold", n/2)) || len(rows["unknown"]) > 2**trialJobs || len(rows["done"])+len(rows["unknown"]) != n {
		t.Errorf("statuses: %v", rows)
	}
	if listed := f.output(0, "temporal", "workflow", "list"); !strings.Contains(listed, "ContinuedAsNew") {
		t.Errorf("no workflow continued as new:\n%s", listed)
	}
}

// holdsRow reports whether the worker has the oldest activity that is running in the part of a row.
func (f *testFleet) holdsRow(worker *exec.Cmd, row int) bool {
	id := fmt.Sprintf("%s/%06d", f.newestJob().Name, 1+row/min(*trialRows*3/8, fleet.MaxPartRows))
	var described struct {
		PendingActivities []struct{ LastStartedTime, LastWorkerIdentity string }
	}
	output, _ := f.command("temporal", "workflow", "describe", "--workflow-id", id, "--output", "json").Output()
	_ = json.Unmarshal(output, &described)
	oldest, identity := time.Now().Add(-2*time.Second), ""
	for _, pending := range described.PendingActivities {
		if started, err := time.Parse(time.RFC3339, pending.LastStartedTime); err == nil && started.Before(oldest) {
			oldest, identity = started, pending.LastWorkerIdentity
		}
	}
	return strings.HasPrefix(identity, fmt.Sprint(worker.Process.Pid, "@"))
}

func TestCancelApproveAndSecrets(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	testsite.Write(t, f.dir, "rows.csv", "name,button\nann,Pay now\nbo,Save\ncy,Pay now\ndi,Save\n")
	args := f.runArgs("--part-rows", "2")

	// With no worker, nothing of a job starts before it is canceled.
	submitter := f.start(self(), args...)
	f.until("the job is listed", func() bool { return f.newestJob().Rows == 4 })
	f.output(0, self(), "cancel", f.newestJob().Name)
	f.startWorker()
	if _ = submitter.Wait(); submitter.ProcessState.ExitCode() != 1 || f.site.Times("bo") > 0 {
		t.Fatalf("after cancel: %v, and bo was entered %d times", submitter.ProcessState, f.site.Times("bo"))
	}

	f.output(3, self(), args...)
	if rows := f.audit(4); len(rows["done"]) != 2 || len(rows["needs_confirmation"]) != 2 {
		t.Fatalf("statuses: %v", rows)
	}
	f.until("both waiting rows are listed", func() bool { return f.newestJob().Waiting == 2 })
	job := f.newestJob().Name
	if status := f.output(0, self(), "status", job); !strings.Contains(status, `row 4 waits before "Pay now"`) {
		t.Errorf("status: %s", status)
	}
	f.output(0, self(), "approve", job, "--row", "4")
	f.output(3, self(), args...)
	if rows := f.audit(4); !slices.Equal(rows["needs_confirmation"], []string{"ann"}) || len(rows["done"]) != 3 {
		t.Errorf("statuses: %v", rows)
	}

	history := f.history(job)
	if !strings.Contains(history, "{{pin}}") || strings.Contains(history, testsite.RegisterPIN) {
		t.Error("the history must hold the secret's name, and not its value")
	}
}

func TestARowWhoseWorkerIsLostBeforeInputRunsAgain(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	testsite.Write(t, f.dir, "rows.csv", "name,button\nann,Save\n")
	asked, first := make(chan struct{}), true
	f.site.Mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		if first {
			first = false
			close(asked)
			<-r.Context().Done()
		}
		http.Redirect(w, r, "/", http.StatusFound)
	})
	worker, submitter := f.startWorker(), f.start(self(), f.runArgs("--url", f.site.URL+"slow", "--lost-after", "12s")...)
	<-asked
	kill(worker)
	f.startWorker()
	if err := submitter.Wait(); err != nil || len(f.audit(1)["done"]) != 1 {
		t.Errorf("the row did not run again: %v", err)
	}
}

// history is that of a job's first part, with its payloads decoded.
func (f *testFleet) history(job string) string {
	history := f.output(0, "temporal", "workflow", "show", "--workflow-id", job+"/000001", "--output", "json")
	for _, payload := range regexp.MustCompile(`"data": *"([^"]+)"`).FindAllStringSubmatch(history, -1) {
		plain, _ := base64.StdEncoding.DecodeString(payload[1])
		history += string(plain)
	}
	return history
}

func TestALargeMacroFitsAndARowsSecretIsSealed(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	notice := fmt.Sprintf(`{"type": "text_absent", "text": %q},`, strings.Repeat("never shown ", 250))
	f.save(strings.Replace(testsite.RegisterMacro, `"checks": [`, `"checks": [`+strings.Repeat(notice, 10), 1))
	rows := "name,button,pin\n"
	for i := range 160 {
		rows += fmt.Sprintf("row%d,Save,%s\n", i, testsite.RegisterPIN)
	}
	testsite.Write(t, f.dir, "rows.csv", rows)
	f.start(self(), "worker", "--jobs", "1")
	submitter := f.start(self(), f.runArgs("--jobs", "150", "--secret-column", "pin")...)
	f.until("rows arrive", func() bool { return f.newestJob().Done >= 2 })
	job := f.newestJob().Name
	if strings.Contains(f.history(job), testsite.RegisterPIN) {
		t.Error("the history holds a row's secret")
	}
	f.output(0, "temporal", "workflow", "terminate", "--workflow-id", job+"/000001")
	_ = submitter.Wait()
	results, _ := os.ReadFile(filepath.Join(f.dir, "out.jsonl"))
	if unknown := strings.Count(string(results), `"unknown"`); unknown > 1 || !strings.Contains(string(results), `"done"`) {
		t.Errorf("one worker had one row when the job was terminated:\n%.2000s", results)
	}
}

func TestAWorkerRunsAFlowWhoseFilesItDoesNotHave(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	testsite.Write(t, f.dir, "rows.csv", "name\nann\n")
	testsite.Write(t, f.dir, "main.yaml", `steps:
  - {op: call, macro: ./enter.json, params: {button: Save}}
  - {op: get, pattern: 'Entered (\w+)', as: entered}`)
	submitter := f.start(self(), "run", "./main.yaml", "--url", f.site.URL, "--rows", "rows.csv", "--out", "out.csv")
	f.until("the job is listed", func() bool { return f.newestJob().Rows == 1 })
	testsite.Write(t, f.dir, "enter.json", "")
	f.startWorker()
	err := submitter.Wait()
	if results, _ := os.ReadFile(filepath.Join(f.dir, "out.csv")); err != nil || !strings.HasSuffix(string(results), ",ann,ann\n") {
		t.Errorf("%v:\n%s", err, results)
	}
}
