package batch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"jev/cmd/internal/batch/progress"
	"jev/internal/fault"
)

// unfinishedJob is a note under the home folder, by which a job with another --out finds this one's progress.
// The notes are only a guard: a job runs where they cannot be written.
type unfinishedJob struct {
	Macro string `json:"macro"`
	URL   string `json:"url"`
	Out   string `json:"out"`
	// Rows is a digest of the rows in any order, which can be compared while the job holds its progress file.
	Rows string `json:"rows"`
}

func (in *input) notesFolder() string { return filepath.Join(in.Home, "unfinished-rows") }

func (in *input) notePath() string {
	out, _ := filepath.Abs(in.Out)
	return filepath.Join(in.notesFolder(), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(out))))
}

func (in *input) asUnfinished() unfinishedJob {
	var sum [sha256.Size]byte
	for _, row := range in.table.Rows {
		for i, b := range sha256.Sum256([]byte(in.cells(row).exact())) {
			sum[i] += b
		}
	}
	out, _ := filepath.Abs(in.Out)
	return unfinishedJob{Macro: in.Macro.Name, URL: in.StartURL(), Out: out, Rows: fmt.Sprintf("%x", sum)}
}

// noteUnfinished also forgets the jobs that --restart has replaced.
func (in *input) noteUnfinished() {
	own := in.asUnfinished()
	for path, other := range in.similarJobs() {
		if in.Restart && other.Rows == own.Rows {
			_ = os.Remove(path)
		}
	}
	_ = os.MkdirAll(in.notesFolder(), 0o700)
	_ = os.WriteFile(in.notePath(), []byte(encode(own)), 0o600)
}

func (in *input) noteFinished() { _ = os.Remove(in.notePath()) }

// similarJobs returns the other unfinished jobs of this macro on this site, by the paths of their notes.
func (in *input) similarJobs() map[string]unfinishedJob {
	jobs := map[string]unfinishedJob{}
	notes, _ := os.ReadDir(in.notesFolder())
	for _, note := range notes {
		var job unfinishedJob
		path := filepath.Join(in.notesFolder(), note.Name())
		data, _ := os.ReadFile(path)
		if json.Unmarshal(data, &job) != nil || job.Macro != in.Macro.Name || job.URL != in.StartURL() || path == in.notePath() {
			continue
		}
		if _, err := os.Stat(job.Out + progressSuffix); err != nil {
			_ = os.Remove(path)
			continue
		}
		jobs[path] = job
	}
	return jobs
}

// checkUnfinishedJobs refuses a new job that would enter again what an unfinished one has entered.
func (in *input) checkUnfinishedJobs(ctx context.Context) error {
	for _, other := range in.similarJobs() {
		if in.repeats(ctx, other) {
			return fault.New(fault.BadInput, "the job of %s still has rows to run, and has entered some of these; nothing was sent", other.Out).
				WithHint("go on with --out %s, or add --restart to enter every row again", other.Out)
		}
	}
	return nil
}

func (in *input) repeats(ctx context.Context, other unfinishedJob) bool {
	sameRows := other.Rows == in.asUnfinished().Rows
	file, err := progress.Open(ctx, other.Out+progressSuffix)
	if err != nil {
		return sameRows
	}
	defer file.Close()
	_, known, err := loadEntries(ctx, file)
	if err != nil {
		return sameRows
	}
	if sameRows {
		return slices.ContainsFunc(known, (*entry).touched)
	}
	matched, _, _ := in.match(known)
	for i, e := range matched {
		if e != nil && e.finished() && !in.table.Rows[i].Skipped {
			return true
		}
	}
	return false
}
