package browser

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"jev/internal/fault"
)

const (
	scratchPrefix = "jev-browser-"
	ownerLock     = "owner.lock"
	// maxChromiumTemp leaves room for the socket that Chromium makes in there, whose path is limited.
	maxChromiumTemp = 60
)

// Process is a browser's program, with a scratch folder that goes when it does.
type Process struct {
	*exec.Cmd
	// Profile is the user's folder, or one in the scratch folder.
	Profile string
	// Log is the file that gets the browser's stderr.
	Log string

	scratch string
	// shortTemp is the browser's TMPDIR when the path of scratch is too long.
	shortTemp string
	locks     []*flock.Flock
	exited    chan struct{}
	// lastWords is what Log says about the end, kept by Stop.
	lastWords string
}

// NewProcess prepares the command; the engine adds its arguments.
func NewProcess(options Options) (*Process, error) {
	temp, kept := reachableFolders(options.Path, options.Profile)
	go sweepScratch(temp)
	scratch, err := os.MkdirTemp(temp, scratchPrefix)
	if err != nil {
		return nil, fault.New(fault.BrowserUnavailable, "no temporary folder for the browser: %v", err).
			WithHint("free some disk space, or point TMPDIR at a folder that you can write to")
	}
	p := &Process{
		Cmd: exec.Command(options.Path), scratch: scratch,
		Profile: filepath.Join(scratch, "profile"), Log: filepath.Join(scratch, "stderr.log"),
	}
	if kept != "" {
		p.Profile = kept
	}
	if err = errors.Join(os.MkdirAll(p.Profile, 0o700), p.lock(scratch)); err == nil {
		err = p.lock(p.Profile)
	}
	if err != nil {
		p.Stop(0)
		return nil, fault.New(fault.BrowserUnavailable, "the profile %s cannot be used: %v", p.Profile, err).
			WithHint("close the other jev that uses it, or give another folder to --profile")
	}
	if runtime.GOOS == "linux" && len(scratch) > maxChromiumTemp && !IsFirefox(options.Path) && snapOf(options.Path) == "" {
		// If this fails, the headless shell still starts, and the whole Chromium says why it cannot.
		p.shortTemp, _ = os.MkdirTemp("/tmp", scratchPrefix)
	}
	// The browser's own temporary files then go with our folders, even if it is killed.
	p.Env = append(inheritable(p.Environ()), "TMPDIR="+cmp.Or(p.shortTemp, scratch))
	p.SysProcAttr = diesWithUs()
	return p, nil
}

func (p *Process) lock(folder string) error {
	lock := flock.New(filepath.Join(folder, ownerLock))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return errors.New("it is in use")
	}
	p.locks = append(p.locks, lock)
	return err
}

// Start runs the program.
func (p *Process) Start() error {
	log, err := os.Create(p.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	p.Stderr = log
	if err := p.Cmd.Start(); err != nil {
		return err
	}
	p.exited = make(chan struct{})
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	return nil
}

// Exited is closed when a started program has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop gives the program some time to exit, then kills it with its children, and cleans up.
func (p *Process) Stop(grace time.Duration) {
	if p.exited != nil {
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
		killGroup(p.Process)
		<-p.exited
	}
	if log, err := os.ReadFile(p.Log); err == nil {
		p.lastWords = causeIn(string(log))
	}
	for _, lock := range p.locks {
		_ = lock.Close()
	}
	// Children that are still dying may write one more file.
	for try := 0; errors.Join(os.RemoveAll(p.scratch), os.RemoveAll(p.shortTemp)) != nil && try < 50; try++ {
		time.Sleep(20 * time.Millisecond)
	}
}

// causeIn prefers Chromium's fatal line, which its crash reporter's lines follow.
func causeIn(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	isCause := func(line string) bool {
		return strings.Contains(line, ":FATAL:") || strings.Contains(line, "No usable sandbox")
	}
	if i := slices.IndexFunc(lines, isCause); i >= 0 {
		return lines[i]
	}
	return strings.Join(lines[max(0, len(lines)-2):], " ")
}

// Explain words a failure to start, after Stop.
func (p *Process) Explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	reason := err.Error()
	if p.lastWords != "" {
		reason = p.lastWords
	}
	failure := fault.New(fault.BrowserUnavailable, "%s did not start: %s", p.Path, reason)
	if strings.Contains(reason, "sandbox") {
		return failure.WithHint("this system gives the browser no sandbox: allow user namespaces, " +
			"or give --no-sandbox if you trust the pages or jev runs in a container")
	}
	return failure.WithHint("run jev doctor; --headed needs a display, and JEV_BROWSER picks another browser")
}

// sweepScratch removes the folders of jev processes that were killed outright.
func sweepScratch(temp string) {
	locks, _ := filepath.Glob(filepath.Join(temp, scratchPrefix+"*", ownerLock))
	for _, path := range locks {
		// A new lock file may not be locked yet.
		if info, err := os.Lstat(path); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := flock.New(path)
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = lock.Close()
			_ = os.RemoveAll(filepath.Dir(path))
		}
	}
}
