package act

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"jev/internal/browser"
	"jev/internal/fault"
)

const (
	downloadWait = 2 * time.Minute
	downloadPoll = 10 * time.Millisecond
)

// withDownloads runs an op, and saves the downloads that it started. A page that
// was only opened or read gets no file into the folder by starting one by itself.
func (s *step) withDownloads(ctx context.Context, run func(*step, context.Context) error) error {
	if err := run(s, ctx); err != nil {
		return err
	}
	// An address that is a file leaves the tab where it was.
	now := s.page.Tab.Tracker().State()
	isFile := s.Op.URL != "" && s.effect == Navigates && now.Destination != "" && !strings.HasPrefix(now.URL, now.Destination) && now.URL == s.before.URL
	if !s.Sent || !isFile && s.effect != Presses && s.effect != Types && s.effect != RunsCode {
		return nil
	}
	s.Tools.askedAt = cmp.Or(s.Tools.askedAt, s.started)
	saved, err := s.saveDownloads(ctx, s.wait(downloadWait))
	if s.Tools.lastSaved = saved; len(saved) > 0 {
		s.Output = strings.TrimSpace(s.Output + "\n" + strings.Join(saved, "\n"))
	}
	// A tab that opened only to fetch a file stays blank.
	if opener := s.pages[now.Opener]; opener != nil && (len(saved) > 0 || err != nil) && webOrigin(now.URL) == "" {
		s.current = opener
		_ = within(ctx, answerWait, s.page.Tab.Close)
	}
	return err
}

func (s *step) waitForDownload(ctx context.Context) error {
	downloader, err := extra[browser.Downloader](s.Context, "downloads")
	if err == nil {
		err = s.permit(ctx, Intent{})
	}
	if err != nil {
		return err
	}
	// The last input may have had its download already.
	saved := s.Tools.lastSaved
	s.Tools.lastSaved = nil
	for limit := s.wait(navigationWait); len(saved) == 0 && err == nil; {
		if list, _ := downloader.Downloads(); len(list) > 0 {
			s.Tools.askedAt = list[0].Started
			saved, err = s.saveDownloads(ctx, s.wait(downloadWait))
		} else if time.Since(s.started) > limit {
			err = fault.New(fault.Timeout, "no download began in %s", limit).WithHint("check that the last op starts one, or raise timeout_ms")
		} else {
			err = sleep(ctx, downloadPoll)
		}
	}
	s.Output = strings.Join(saved, "\n")
	return err
}

// FinishDownloads saves those that began after the last op, before the browser closes.
func (r *Runner) FinishDownloads() {
	if !r.Tools.askedAt.IsZero() {
		_, _ = r.saveDownloads(context.Background(), downloadWait)
	}
}

// saveDownloads waits for those that are under way, and returns a line for each that it saved.
func (r *Runner) saveDownloads(ctx context.Context, limit time.Duration) (saved []string, failure error) {
	downloader, takesDownloads := r.Context.(browser.Downloader)
	for deadline := time.Now().Add(limit); takesDownloads; {
		late := ctx.Err() != nil || time.Now().After(deadline)
		list, waiting := downloader.Downloads()
		for _, download := range list {
			wanted := !download.Started.Before(r.Tools.askedAt)
			if wanted && download.State == browser.Running && !late {
				waiting = true
				continue
			}
			if wanted {
				line, err := r.Tools.keep(download)
				if failure = cmp.Or(failure, err); err == nil {
					saved = append(saved, line)
					r.Note(line)
				}
			}
			downloader.Release(download.ID)
		}
		if !waiting || late {
			break
		}
		_ = sleep(ctx, downloadPoll)
	}
	return saved, failure
}

func (t *Tools) keep(download browser.Download) (string, error) {
	name, size := safeName(t.Secrets.Scrub(download.Name)), humanize.Bytes(uint64(download.Bytes))
	switch {
	case download.State == browser.TooLarge:
		return "", fault.New(fault.LimitReached, "the download %s was stopped: at %s or more it is over the limit", name, size).WithHint("raise --max-download")
	case download.State == browser.Running:
		return "", fault.New(fault.Timeout, "the download %s was stopped before it had finished", name).WithHint("raise timeout_ms")
	case download.State == browser.Broken:
		return "", fault.New(fault.NavigationFailed, "the download %s failed", name).WithHint("check that the site still has the file")
	case download.Path == "":
		return "downloaded " + name + " (" + size + ") to the attached browser's own folder", nil
	}
	file, err := os.Open(download.Path)
	if err != nil {
		return "", fault.New(fault.StorageError, "the download %s is not on this machine", name).WithHint("use a browser that runs here")
	}
	defer file.Close()
	path, err := t.saveFile(name, file)
	return "downloaded " + path + " (" + size + ")", err
}
