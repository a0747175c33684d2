package toolbox

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"jev/act"
	"jev/internal/fault"
)

// shadeNoise is how far a colour channel, of 65,535, may be off before its pixel differs. Smoothing of text varies that much.
const shadeNoise = 6000

// compare fails with check_failed unless a PNG matches the baseline. It then leaves the picture and
// the difference beside the baseline, in place of those of an earlier comparison.
func (t *Toolbox) compare(taken []byte, name string, tolerance float64) (string, error) {
	if err := act.CheckFileName(name); err != nil {
		return "", fault.New(fault.BadInput, "the baseline: %v", err)
	}
	stem, _ := filepath.Abs(filepath.Join(t.Folder, strings.TrimSuffix(safeName(name), ".png")))
	baseline, err := readBaseline(stem + ".png")
	if err != nil {
		return "", err
	}
	actual, err := png.Decode(bytes.NewReader(taken))
	if err != nil {
		return "", err
	}
	marked, count := difference(baseline, actual)
	share := 100 * float64(count) / float64(marked.Rect.Dx()*marked.Rect.Dy())
	detail := fmt.Sprintf("%d pixels (%.2f%%) differ from %s.png", count, share, stem)
	if baseline.Bounds() != actual.Bounds() {
		detail += fmt.Sprintf(", whose size is %v and not %v", baseline.Bounds().Size(), actual.Bounds().Size())
	} else if share <= tolerance {
		_, _ = os.Remove(stem+".diff.png"), os.Remove(stem+".actual.png")
		return detail, nil
	}
	var drawn bytes.Buffer
	err = errors.Join(png.Encode(&drawn, marked), os.WriteFile(stem+".diff.png", drawn.Bytes(), 0o600), os.WriteFile(stem+".actual.png", taken, 0o600))
	if err != nil {
		return "", fault.New(fault.StorageError, "%s, and the difference cannot be written: %v", detail, err)
	}
	return "", fault.New(fault.CheckFailed, "%s; see %s.diff.png", detail, stem).
		WithHint("if the change is right, put %s.actual.png in the baseline's place", stem)
}

func readBaseline(path string) (image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.NotFound, "there is no baseline %s: save one with the screenshot op", path)
	}
	const maxPixels = 100_000_000
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && size.Width*size.Height <= maxPixels {
		if baseline, err := png.Decode(bytes.NewReader(data)); err == nil {
			return baseline, nil
		}
	}
	return nil, fault.New(fault.NotFound, "the baseline %s is no PNG that can be read: save one with the screenshot op", path)
}

// difference draws the pixels that differ in red, on a faded copy of the rest.
func difference(baseline, actual image.Image) (marked *image.RGBA, count int) {
	marked = image.NewRGBA(baseline.Bounds().Union(actual.Bounds()))
	shared := baseline.Bounds().Intersect(actual.Bounds())
	far := func(a, b uint32) bool { return max(a, b)-min(a, b) > shadeNoise }
	for y := range marked.Rect.Dy() {
		for x := range marked.Rect.Dx() {
			r1, g1, b1, _ := baseline.At(x, y).RGBA()
			r2, g2, b2, _ := actual.At(x, y).RGBA()
			if !image.Pt(x, y).In(shared) || far(r1, r2) || far(g1, g2) || far(b1, b2) {
				marked.SetRGBA(x, y, color.RGBA{R: 255, A: 255})
				count++
				continue
			}
			faded := uint8(192 + (r2+g2+b2)/3>>10)
			marked.SetRGBA(x, y, color.RGBA{R: faded, G: faded, B: faded, A: 255})
		}
	}
	return marked, count
}
