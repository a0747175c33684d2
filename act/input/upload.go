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
	el, node := target.Element, s.Node(target.Element)
	ways := pagejs.UploadWays{HasInput: true, Multiple: el.Field != nil && el.Field.Multiple}
	if el.Role != "file" {
		ways, err = node.UploadWays(ctx)
	}
	switch {
	case err != nil:
		return err
	case ways.HasInput && len(paths) > 1 && !ways.Multiple:
		return fault.New(fault.WrongTarget, "it takes one file, not %d", len(paths)).WithHint("upload them one at a time")
	case s.DryRun:
		return nil
	case el.Role == "file":
		err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.SetFiles(ctx, node, paths) })
	case ways.HasInput:
		err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.SetFilesOver(ctx, node, paths) })
	case !ways.TakesPress:
		return uploadByDrop(ctx, s, permit, paths, ways)
	default:
		err = uploadByChooser(ctx, s, permit, paths)
		if fault.Is(err, fault.NoEffect) && (ways.TakesDrop || el.Role == "clickable") {
			return uploadByDrop(ctx, s, permit, paths, ways)
		}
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

func uploadByDrop(ctx context.Context, s *runner.Step, permit runner.Permit, paths []string, ways pagejs.UploadWays) error {
	zone, err := s.Locate(ctx, pagejs.Need{Enabled: true, Pointer: true})
	if err != nil {
		return err
	}
	watch, err := watchDrag(ctx, s, zone.Element)
	if err != nil {
		return err
	}
	defer watch.end(ctx)
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.DropFiles(ctx, zone.Point, paths) })
	if err == nil {
		err = browser.IgnoreMovedOn(s.Top().NextFrames(ctx, 2))
	}
	if err == nil {
		_, err = s.Settle(ctx, zone.Element)
	}
	if err != nil {
		return err
	}
	// A page may cancel every drop, only to keep the browser from opening the file.
	if result := watch.end(ctx); result.DropTaken && (result.Changed || ways.TakesDrop) {
		return nil
	}
	return fault.New(fault.NoEffect, "the files were dropped on it, and the page did not take them").
		WithHint("name the file input, the button that opens the chooser, or the zone that takes a drop")
}
