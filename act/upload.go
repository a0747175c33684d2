package act

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"jev/internal/fault"
	"jev/observe"
)

func (s *step) upload(ctx context.Context) error {
	var paths []string
	for _, path := range s.Op.Paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		paths = append(paths, absolute)
	}
	target, err := s.locate(ctx, need{Enabled: true})
	if err != nil {
		return err
	}
	// The gate comes first, so that a model cannot learn which files exist.
	if err := s.ask(ctx, Intent{Origin: target.Origin, Paths: paths}); err != nil {
		return err
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return fault.New(fault.NotFound, "there is no file %s", path).WithHint("a relative path starts from the current folder")
		}
	}
	el := target.el
	if el.Role == "file" && len(paths) > 1 && !el.Field.Multiple {
		return fault.New(fault.WrongTarget, "it takes one file, not %d", len(paths)).WithHint("upload them one at a time")
	}
	if s.DryRun {
		return nil
	}
	if el.Role == "file" {
		frame, ref := observe.Node(el)
		err = s.send(ctx, func(ctx context.Context) error { return frame.SetFiles(ctx, paths, "element", ref) })
	} else {
		err = s.uploadByChooser(ctx, paths)
	}
	if err != nil {
		return err
	}
	// The browser looks at the files before the page hears of them.
	if err := call(ctx, s.page.Top(), nil, "nextFrames", 2); err != nil {
		return ignoreMovedOn(err)
	}
	_, err = s.settle(ctx, el, false)
	return err
}

func (s *step) uploadByChooser(ctx context.Context, paths []string) error {
	err := within(ctx, 2*targetWait, func(ctx context.Context) error {
		return s.page.Tab.Choose(ctx, paths, func() error {
			if err := s.click(ctx); err != nil {
				return err
			}
			return ignoreMovedOn(callOn(ctx, s.Element, nil, "beginOp"))
		})
	})
	if errors.Is(err, errHung) {
		return fault.New(fault.NoEffect, "it was clicked and opened no file chooser").WithHint("name the file input, or the button that opens the chooser")
	}
	return err
}
