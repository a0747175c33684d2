package input

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
)

func upload(ctx context.Context, s *runner.Step) error {
	var paths []string
	for _, path := range s.Op.Paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		paths = append(paths, absolute)
	}
	target, err := s.Locate(ctx, pagejs.Need{Enabled: true})
	if err != nil {
		return err
	}
	// The gate comes first, so that a model cannot learn which files exist.
	permit, err := s.PermitAhead(ctx, act.Intent{Origin: target.Origin, Paths: paths})
	if err != nil {
		return err
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return fault.New(fault.NotFound, "there is no file %s", path).WithHint("a relative path starts from the current folder")
		}
	}
	el := target.Element
	if el.Role == "file" && len(paths) > 1 && !el.Field.Multiple {
		return fault.New(fault.WrongTarget, "it takes one file, not %d", len(paths)).WithHint("upload them one at a time")
	}
	if s.DryRun {
		return nil
	}
	if el.Role == "file" {
		err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.SetFiles(ctx, s.Node(el), paths) })
	} else {
		err = uploadByChooser(ctx, s, permit, paths)
	}
	if err != nil {
		return err
	}
	// The browser looks at the files before the page hears of them.
	if err := s.Top().NextFrames(ctx, 2); err != nil {
		return browser.IgnoreMovedOn(err)
	}
	_, err = s.Settle(ctx, el)
	return err
}

func uploadByChooser(ctx context.Context, s *runner.Step, permit runner.Permit, paths []string) error {
	err := permit.SendWithin(ctx, 2*runner.TargetWait, func(ctx context.Context, in runner.Input) error {
		// Nothing reaches the page before the click, which has its own permit.
		s.Sent = false
		return in.Choose(ctx, paths, func() error {
			if err := click(ctx, s); err != nil {
				return err
			}
			return browser.IgnoreMovedOn(s.Node(s.Element).BeginOp(ctx))
		})
	})
	if errors.Is(err, browser.ErrHung) {
		return fault.New(fault.NoEffect, "it was clicked and opened no file chooser").WithHint("name the file input, or the button that opens the chooser")
	}
	return err
}
