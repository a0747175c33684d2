package toolbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A frame stays as long as its page did, within what a viewer can follow and will sit through.
const (
	shortestFrame = 600 * time.Millisecond
	longestFrame  = 3 * time.Second
)

// film is the frames of a video, kept as files until it is encoded.
type film struct {
	folder string
	times  []time.Time
	last   []byte
	// size is that of the first frame, which the others are fitted into.
	size    image.Config
	failure error
}

func (f *film) add(picture []byte) {
	if f.folder == "" && f.failure == nil {
		f.size, _ = jpeg.DecodeConfig(bytes.NewReader(picture))
		f.folder, f.failure = os.MkdirTemp("", "jev-video-")
	}
	if f.failure != nil || bytes.Equal(picture, f.last) {
		return
	}
	f.failure = os.WriteFile(filepath.Join(f.folder, frameName(len(f.times))), picture, 0o600)
	f.times, f.last = append(f.times, time.Now()), picture
}

func frameName(index int) string { return strconv.Itoa(index) + ".jpg" }

// encode leaves the format to ffmpeg, which goes by the extension.
func (f *film) encode(path string) error {
	if f.failure != nil || f.times == nil {
		return cmp.Or(f.failure, errors.New("no page was shown"))
	}
	var list []byte
	ends := append(slices.Clone(f.times[1:]), time.Now().Add(time.Second))
	for i, shown := range f.times {
		stays := min(max(ends[i].Sub(shown), shortestFrame), longestFrame)
		list = fmt.Appendf(list, "file %s\nduration %.3f\n", frameName(i), stays.Seconds())
	}
	// The last duration counts only if a frame follows it.
	list = fmt.Appendf(list, "file %s\n", frameName(len(f.times)-1))
	listed := filepath.Join(f.folder, "frames.txt")
	if err := os.WriteFile(listed, list, 0o600); err != nil {
		return err
	}
	fit := fmt.Sprintf("scale=%d:%d:force_original_aspect_ratio=decrease,pad=%[1]d:%[2]d:-1:-1,format=yuv420p", f.size.Width&^1, f.size.Height&^1)
	arguments := []string{"-v", "error", "-y", "-f", "concat", "-i", listed, "-vf", fit, "-r", "5"}
	if strings.EqualFold(filepath.Ext(path), ".webm") {
		arguments = append(arguments, "-deadline", "realtime", "-cpu-used", "8")
	}
	if said, err := exec.Command("ffmpeg", append(arguments, path)...).CombinedOutput(); err != nil {
		return fmt.Errorf("ffmpeg: %w: %.300s", err, said)
	}
	return nil
}

func (f *film) discard() {
	_ = os.RemoveAll(f.folder)
	*f = film{}
}
