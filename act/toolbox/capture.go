package toolbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
)

// frameLimit keeps a page that does not answer from holding up a run for its video.
const frameLimit = 5 * time.Second

// Capture gathers the HAR file and the video of all the sessions of a run. It is safe for concurrent use.
type Capture struct {
	har, video string

	mu      sync.Mutex
	entries []harEntry
	film    film
}

// NewCapture fails now for a file that could not be written at the end. With neither path it returns nil.
func NewCapture(har, video string) (*Capture, error) {
	if har == "" && video == "" {
		return nil, nil
	}
	c := &Capture{}
	var err error
	if c.har, err = checkOutput("--har", har, ".har"); err != nil {
		return nil, err
	}
	if c.video, err = checkOutput("--video", video, ".webm", ".mp4", ".gif"); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil && video != "" {
		return nil, fault.New(fault.BadInput, "--video needs ffmpeg, which is not on the PATH").WithHint("install it, or use --trace")
	}
	return c, nil
}

// checkOutput returns the absolute path. The extension keeps a slip of the hand from replacing another kind of file.
func checkOutput(flag, path string, extensions ...string) (string, error) {
	if path == "" {
		return "", nil
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return "", fault.New(fault.BadInput, "the file of %s must end in %s", flag, strings.Join(extensions, ", ")).
			WithHint("write %s run%s", flag, extensions[0])
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".jev-*")
	if err != nil {
		return "", fault.New(fault.BadInput, "%s cannot be written: %v", path, errors.Unwrap(err)).
			WithHint("give %s a file in a folder that you can write to", flag)
	}
	_, _ = probe.Close(), os.Remove(probe.Name())
	return filepath.Abs(path)
}

// Finish writes the files.
func (c *Capture) Finish() error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.film.discard()
	return errors.Join(
		replaceFile(c.har, func(path string) error { return writeHAR(path, c.entries) }),
		replaceFile(c.video, c.film.encode))
}

// replaceFile has write fill a private file, which takes the place of path once it is whole.
func replaceFile(path string, write func(path string) error) error {
	if path == "" {
		return nil
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".jev-*"+filepath.Ext(path))
	if err == nil {
		defer os.Remove(draft.Name())
		err = errors.Join(draft.Close(), write(draft.Name()))
	}
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return fault.New(fault.StorageError, "%s was not written: %v", path, err)
	}
	return nil
}

// CaptureOp adds what an op has left on the screen and sent to the network.
func (t *Toolbox) CaptureOp(ctx context.Context) {
	if t.Capture == nil {
		return
	}
	t.noteExchanges()
	if t.Capture.video == "" || origin.Of(t.tabs.Address()) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	// A page that cannot be masked gives no frame.
	if picture, err := t.Picture(ctx, nil); err == nil {
		t.Capture.mu.Lock()
		defer t.Capture.mu.Unlock()
		t.Capture.film.add(picture.JPEG)
	}
}

type exchangeKey struct {
	id  string
	hop int
}

// noteExchanges keeps what the journal will forget.
func (t *Toolbox) noteExchanges() {
	journal, err := tabs.Extra[browser.Journal](t.tabs, "logs")
	if err != nil || t.Capture.har == "" {
		return
	}
	for _, x := range journal.Exchanges() {
		t.exchanges[exchangeKey{x.ID, x.Hop}] = x
	}
}

// EndCapture hands over the session's requests. Only now are all its secrets known.
func (t *Toolbox) EndCapture() {
	if t.Capture == nil || t.Capture.har == "" {
		return
	}
	t.noteExchanges()
	redact := newRedactor()
	t.Capture.mu.Lock()
	defer t.Capture.mu.Unlock()
	for _, x := range t.exchanges {
		t.Capture.entries = append(t.Capture.entries, entryOf(x, func(text string) string { return redact(t.Secrets.Scrub(text)) }))
	}
	clear(t.exchanges)
}
