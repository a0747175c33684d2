package toolbox

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
)

const (
	downloadWait = 2 * time.Minute
	downloadPoll = 10 * time.Millisecond
)

// withDownloads runs an op, and saves the downloads that it started. A page that
// was only opened or read gets no file into the folder by starting one by itself.
func (t *Toolbox) withDownloads(ctx context.Context, s *runner.Step, execute runner.Executor) error {
	if err := execute(ctx, s); err != nil {
		return err
	}
	// An address that is a file leaves the tab where it was.
	now := s.Tracker().State()
	isFile := s.Op.URL != "" && s.Op.Effect() == act.Navigates && now.Destination != "" && !strings.HasPrefix(now.URL, now.Destination) && now.URL == s.Before.URL
	if !s.Sent || !isFile && s.Op.Effect() != act.Presses && s.Op.Effect() != act.Types && s.Op.Effect() != act.RunsCode {
		return nil
	}
	t.askedAt = cmp.Or(t.askedAt, s.Started)
	saved, err := t.saveDownloads(ctx, s.Limit(downloadWait))
	t.lastSaved = saved
	if len(saved) > 0 {
		s.Output = strings.TrimSpace(s.Output + "\n" + describeAll(saved))
	}
	// A tab that opened only to fetch a file stays blank.
	if opener := t.tabs.ByID(now.Opener); opener != nil && (len(saved) > 0 || err != nil) && origin.Of(now.URL) == "" {
		t.tabs.Switch(opener)
		_ = browser.Within(ctx, browser.AnswerWait, s.Page.Tab.Close)
	}
	return err
}

func (t *Toolbox) waitForDownload(ctx context.Context, s *runner.Step) error {
	downloader, err := tabs.Extra[browser.Downloader](t.tabs, "downloads")
	if err == nil {
		err = s.MayRead(ctx, "")
	}
	if err != nil {
		return err
	}
	// The last input may have had its download already.
	saved := t.lastSaved
	t.lastSaved = nil
	for limit := s.Limit(tabs.NavigationWait); len(saved) == 0 && err == nil; {
		if list, _ := downloader.Downloads(); len(list) > 0 {
			t.askedAt = list[0].Started
			saved, err = t.saveDownloads(ctx, s.Limit(downloadWait))
		} else if time.Since(s.Started) > limit {
			err = fault.New(fault.Timeout, "no download began in %s", limit).WithHint("check that the last op starts one, or raise timeout_ms")
		} else {
			err = browser.Sleep(ctx, downloadPoll)
		}
	}
	if err == nil && s.Op.Path != "" {
		err = t.rename(s, saved)
	}
	s.Output = describeAll(saved)
	return err
}

// rename gives the one download the name that the op asks for.
func (t *Toolbox) rename(s *runner.Step, saved []savedDownload) error {
	if len(saved) != 1 {
		return fault.New(fault.Ambiguous, "%d files were downloaded, and one name is given", len(saved)).WithHint(`leave out "path"`)
	}
	from := saved[0].path
	if from == "" {
		return fault.New(fault.Unsupported, "the attached browser keeps the file itself").WithHint("let jev start the browser")
	}
	if filepath.Base(from) == safeName(s.Op.Path) {
		return nil
	}
	file, err := os.Open(from)
	if err != nil {
		return fault.From(err, fault.StorageError)
	}
	to, err := t.saveFile(s.Op.Path, file)
	_ = file.Close()
	if err != nil {
		return err
	}
	saved[0].path = to
	return os.Remove(from)
}

// savedDownload has no path when an attached browser keeps the file.
type savedDownload struct{ name, path, size string }

func (d savedDownload) String() string {
	if d.path == "" {
		return "downloaded " + d.name + " (" + d.size + ") to the attached browser's own folder"
	}
	return "downloaded " + d.path + " (" + d.size + ")"
}

func describeAll(saved []savedDownload) string {
	var lines []string
	for _, download := range saved {
		lines = append(lines, download.String())
	}
	return strings.Join(lines, "\n")
}

// FinishDownloads saves those that began after the last op, before the browser closes.
func (t *Toolbox) FinishDownloads() {
	if !t.askedAt.IsZero() {
		_, _ = t.saveDownloads(context.Background(), downloadWait)
	}
}

// saveDownloads waits for those that are under way, and returns those that it saved.
func (t *Toolbox) saveDownloads(ctx context.Context, limit time.Duration) (saved []savedDownload, failure error) {
	downloader, unsupported := tabs.Extra[browser.Downloader](t.tabs, "downloads")
	for deadline := time.Now().Add(limit); unsupported == nil; {
		late := ctx.Err() != nil || time.Now().After(deadline)
		list, waiting := downloader.Downloads()
		for _, download := range list {
			wanted := !download.Started.Before(t.askedAt)
			if wanted && download.State == browser.Running && !late {
				waiting = true
				continue
			}
			if wanted {
				kept, err := t.keep(download)
				failure = cmp.Or(failure, err)
				if err == nil {
					saved = append(saved, kept)
					t.tabs.Note(kept.String())
				}
			}
			downloader.Release(download.ID)
		}
		if !waiting || late {
			break
		}
		_ = browser.Sleep(ctx, downloadPoll)
	}
	return saved, failure
}

func (t *Toolbox) keep(download browser.Download) (savedDownload, error) {
	name, size := safeName(t.Secrets.Scrub(download.Name)), humanize.Bytes(uint64(download.Bytes))
	kept := savedDownload{name: name, size: size}
	switch {
	case download.State == browser.TooLarge:
		return kept, fault.New(fault.LimitReached, "the download %s was stopped: at %s or more it is over the limit", name, size).WithHint("raise --max-download")
	case download.State == browser.Running:
		return kept, fault.New(fault.Timeout, "the download %s was stopped before it had finished", name).WithHint("raise timeout_ms")
	case download.State == browser.Broken:
		return kept, fault.New(fault.NavigationFailed, "the download %s failed", name).WithHint("check that the site still has the file")
	case download.Path == "":
		return kept, nil
	}
	file, err := os.Open(download.Path)
	if err != nil {
		return kept, fault.New(fault.StorageError, "the download %s is not on this machine", name).WithHint("use a browser that runs here")
	}
	defer file.Close()
	kept.path, err = t.saveFile(name, file)
	return kept, err
}
