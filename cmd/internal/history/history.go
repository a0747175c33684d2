// Package history keeps past runs as files under the home folder: ID.json, and ID.jpg for one that failed.
package history

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"jev/agent"
	"jev/internal/fault"
)

const (
	format = 1

	// DefaultDays is how long a run is kept.
	DefaultDays = 30
	maxRuns     = 1000
	maxBytes    = 100 << 20
)

// Run is one past run.
type Run struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Kind is "goal", "ops", "macro" or "rows".
	Kind string `json:"kind"`
	agent.Report
}

// History is the runs of one home folder.
type History struct {
	Home string
	// Days is how long a run is kept. With 0, none is.
	Days int
}

// An ID is the time of its run's end in UTC and a random part, so that IDs sort by age.
const idLayout = "20060102-150405.000"

var idPattern = regexp.MustCompile(`^\d{8}-\d{6}\.\d{3}-[a-z2-7]{4}$`)

func (h History) folder() string { return filepath.Join(h.Home, "runs") }

func (h History) path(id, extension string) string { return filepath.Join(h.folder(), id+extension) }

// Keep adds a run, and drops the oldest ones that are past a bound. A run stands whether or not it can be kept,
// so nothing is reported, and nothing waits for the disk.
func (h History) Keep(kind string, report func() agent.Report) {
	if h.Days == 0 || os.MkdirAll(h.folder(), 0o700) != nil {
		return
	}
	id := time.Now().UTC().Format(idLayout) + "-" + strings.ToLower(rand.Text()[:4])
	run := Run{Format: format, ID: id, Kind: kind, Report: report()}
	data, err := json.Marshal(run)
	if err == nil && run.Picture != nil {
		err = os.WriteFile(h.path(id, ".jpg"), run.Picture, 0o600)
	}
	if err != nil || os.WriteFile(h.path(id, ".json"), data, 0o600) != nil {
		_ = h.remove(id)
	}
	h.prune(time.Now())
}

// KeepCall keeps a call that a session has just ended, unless its input was refused before anything was done.
func (h History) KeepCall(ctx context.Context, session *agent.Session, kind, what string, result agent.Result) {
	if result.Status != agent.Invalid {
		h.Keep(kind, func() agent.Report { return session.Report(ctx, what, result) })
	}
}

func (h History) remove(id string) error {
	return errors.Join(os.RemoveAll(h.path(id, ".json")), os.RemoveAll(h.path(id, ".jpg")))
}

// newestFirst returns the IDs of the runs, and the bytes that each takes. Other files are left alone.
func (h History) newestFirst() (ids []string, sizes map[string]int64) {
	files, _ := os.ReadDir(h.folder())
	sizes = map[string]int64{}
	for _, file := range slices.Backward(files) {
		id := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
		if info, err := file.Info(); err == nil && idPattern.MatchString(id) {
			ids, sizes[id] = append(ids, id), sizes[id]+info.Size()
		}
	}
	return slices.Compact(ids), sizes
}

func (h History) prune(now time.Time) {
	oldest := now.UTC().AddDate(0, 0, -h.Days).Format(idLayout)
	ids, sizes := h.newestFirst()
	var total int64
	for i, id := range ids {
		total += sizes[id]
		if id < oldest || i >= maxRuns || total > maxBytes {
			_ = h.remove(id)
		}
	}
}

// Clear deletes every run, and reports how many there were.
func (h History) Clear() (count int, err error) {
	ids, _ := h.newestFirst()
	for _, id := range ids {
		if err := h.remove(id); err != nil {
			return 0, fault.New(fault.StorageError, "the runs cannot be deleted: %v", err).WithHint("check who may write to %s", h.folder())
		}
	}
	return len(ids), nil
}

// List returns the newest runs that can be read, without their pictures. A limit of 0 is none.
func (h History) List(limit int) (runs []Run) {
	ids, _ := h.newestFirst()
	for _, id := range ids {
		if run, err := h.read(id); err == nil {
			runs = append(runs, run)
		}
		if limit > 0 && len(runs) == limit {
			break
		}
	}
	return runs
}

// Load takes an ID, a part that only one has, or "last".
func (h History) Load(given string) (Run, error) {
	ids, _ := h.newestFirst()
	if given == "last" {
		ids = ids[:min(1, len(ids))]
	} else {
		ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.Contains(id, given) })
	}
	if len(ids) != 1 {
		return Run{}, fault.New(fault.BadInput, "%d runs are known as %q", len(ids), given).WithHint("jev runs lists their IDs")
	}
	run, err := h.read(ids[0])
	run.Picture, _ = os.ReadFile(h.path(ids[0], ".jpg"))
	return run, err
}

func (h History) read(id string) (run Run, err error) {
	data, err := os.ReadFile(h.path(id, ".json"))
	if err == nil {
		err = json.Unmarshal(data, &run)
	}
	if run.Format > format {
		return run, fault.New(fault.StorageError, "the run %s was kept by a newer jev", id).WithHint("upgrade jev")
	}
	if err != nil {
		return run, fault.New(fault.StorageError, "the run %s cannot be read: %v", id, err).WithHint("jev runs lists those that can")
	}
	return run, nil
}
