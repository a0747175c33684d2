package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/fault"
	"jev/observe"
)

func manageTabs(ctx context.Context, s *runner.Step) error {
	action := cmp.Or(s.Op.Action, "list")
	if action == "new" {
		return openTab(ctx, s)
	}
	if err := s.MayRead(ctx, ""); err != nil {
		return err
	}
	if action != "list" {
		page, err := chosenTab(s, action == "close")
		if err != nil {
			return err
		}
		if action == "switch" {
			s.Tabs.Switch(page)
		} else if err := page.Tab.Close(ctx); err != nil {
			return err
		}
	}
	return listTabs(ctx, s)
}

func openTab(ctx context.Context, s *runner.Step) error {
	address := s.Resolve(cmp.Or(s.Op.URL, "about:blank"))
	permit, err := s.Permit(ctx, act.Intent{URL: address})
	if err != nil {
		return err
	}
	if _, err := s.Tabs.Open(ctx); err != nil {
		return err
	}
	if err := errors.Join(s.Follow(ctx), load(ctx, s, permit, address)); err != nil {
		return err
	}
	return listTabs(ctx, s)
}

func chosenTab(s *runner.Step, orCurrent bool) (*observe.Page, error) {
	open := s.Tabs.List()
	index := -1
	switch {
	case strings.TrimPrefix(s.Op.TargetID, "#") != "":
		index = s.Tabs.IndexOf(s.Op.TargetID)
	case s.Op.Index != nil && *s.Op.Index >= 0:
		index = *s.Op.Index
	case orCurrent:
		return s.Page, nil
	}
	if index < 0 || index >= len(open) || s.Tabs.ByID(open[index].ID()) == nil {
		return nil, fault.New(fault.NotFound, "no such tab among %d", len(open)).WithHint(`give an index or a target_id from {"op": "tab"}`)
	}
	return s.Tabs.ByID(open[index].ID()), nil
}

func listTabs(ctx context.Context, s *runner.Step) error {
	if err := s.Follow(ctx); err != nil {
		return err
	}
	var lines []string
	for i, tab := range s.Tabs.List() {
		mark, title := " ", tabs.TitleOf(ctx, tab)
		if tab.ID() == s.Page.Tab.ID() {
			mark = "*"
		}
		lines = append(lines, fmt.Sprintf("  [%d] %s #%.8s  %s  %q", i, mark, tab.ID(), tab.Tracker().State().URL, title))
	}
	s.Output = strings.Join(lines, "\n")
	return nil
}
