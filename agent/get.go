package agent

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
)

// maxRivals bounds the elements of one role whose text a pattern is tried on.
const maxRivals = 20

// get keeps a value. It waits for one as an op waits for its target.
func (f *flow) get(ctx context.Context, s step, _ *position, report *Step) error {
	op := s.op.MapText(f.fill)
	var pattern *regexp.Regexp
	if op.Pattern != "" {
		var err error
		if pattern, err = regexp.Compile(op.Pattern); err != nil {
			return fault.New(fault.BadInput, "get: %v", err).WithHint("write the pattern in RE2 syntax")
		}
	}
	limit := s.patience(runner.TargetWait)
	if op.Optional || f.dryRun {
		limit = s.patience(0)
	}
	var value string
	var missing error
	err := f.poll(ctx, limit, func() (bool, error) {
		snap, err := f.session.read(ctx, s.visit.query(op.Query()))
		if err != nil {
			return false, err
		}
		value, missing = f.readValue(ctx, s, op, pattern, snap)
		return !fault.Is(missing, fault.NotFound), nil
	})
	if (op.Optional || f.dryRun) && fault.Is(missing, fault.NotFound) {
		value, missing, report.Skipped = "", nil, true
	}
	if err := cmp.Or(err, missing); err != nil {
		cause := fault.From(err, fault.BrowserError)
		return fault.New(cause.Code, "get %s: %s", op.As, cause.Message).WithHint("%s", cause.Hint)
	}
	f.values.keep(op.As, value)
	if !s.inLoop {
		f.result.Outputs = append(slices.DeleteFunc(f.result.Outputs, func(c act.Cell) bool { return c.Name == op.As }),
			act.Cell{Name: op.As, Text: value})
	}
	report.Value = &value
	return nil
}

func (f *flow) readValue(ctx context.Context, s step, op act.Op, pattern *regexp.Regexp, snap *observe.Snapshot) (string, error) {
	texts, err := f.textsFor(ctx, s, op, snap)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return "", err
	}
	found := picked(texts, pattern)
	// A message may have gone already, or stand beside older ones.
	if mayBeMessage := op.Column == "" && op.Name == "" && slices.Contains([]string{"", "status", "alert"}, op.Role); len(found) != 1 && mayBeMessage {
		var said []string
		for _, message := range f.session.runner.LastMessages(ctx) {
			said = append(said, f.session.vault.Scrub(message.Text))
		}
		if fresh := picked(said, pattern); len(fresh) == 1 {
			found = fresh
		}
	}
	switch {
	case len(found) > 1:
		return "", fault.New(fault.Ambiguous, "%d values fit, such as %q and %q", len(found), found[0], found[1]).
			WithHint("name the element, or make the pattern stricter")
	case len(found) == 0 && err != nil:
		return "", err
	case len(found) == 0:
		return "", fault.New(fault.NotFound, "the pattern %s does not match %q", pattern, observe.Clip(strings.Join(texts, " "), 200)).
			WithHint("observe the page to see its text")
	case strings.Contains(found[0], observe.Hidden):
		return "", errSecretValue
	}
	return found[0], nil
}

var errSecretValue = fault.New(fault.BlockedByPolicy, "it holds a secret").WithHint("give a secret with --secret, and type it as {{NAME}}")

// picked returns the different values that a pattern takes from the texts, or with none the texts.
func picked(texts []string, pattern *regexp.Regexp) (found []string) {
	for _, text := range texts {
		matches := [][]string{{text}}
		if pattern != nil {
			matches = pattern.FindAllStringSubmatch(text, 1)
		}
		for _, match := range matches {
			if value := match[min(1, len(match)-1)]; !slices.Contains(found, value) {
				found = append(found, value)
			}
		}
	}
	return found
}

// textsFor returns the texts that a get may take its value from, with secrets hidden.
func (f *flow) textsFor(ctx context.Context, s step, op act.Op, snap *observe.Snapshot) ([]string, error) {
	page := f.session.redact(snap)
	switch {
	case op.Column != "":
		return cellFor(s, op, page)
	case op.Ref == "" && op.Role == "" && op.Name == "" && op.Within != "":
		record, err := page.FindRecord(op.Within, "")
		if err != nil {
			return nil, err
		}
		return record.Lines(), nil
	case !op.HasTarget():
		return s.visit.linesOn(page), nil
	}
	elements, err := f.elementsFor(s, op, snap)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, el := range elements[:min(len(elements), maxRivals)] {
		text, err := f.textOf(ctx, el)
		if err != nil {
			return nil, err
		}
		texts = append(texts, f.session.vault.Scrub(text))
	}
	return texts, nil
}

// elementsFor returns the target. With a role and a pattern alone, the pattern chooses among all of that role.
func (f *flow) elementsFor(s step, op act.Op, snap *observe.Snapshot) ([]*observe.Element, error) {
	if op.Ref == "" && op.Name == "" && op.Pattern != "" {
		for _, area := range s.visit.areas(snap, op.Target) {
			fits := func(el *observe.Element) bool { return el.Role == op.Role && (area == nil || area(el)) }
			if elements := snap.Within(op.Within, fits); elements != nil {
				return elements, nil
			}
		}
	}
	found, err := f.finder(s, s.recorded())(snap)
	if fault.Is(err, fault.Ambiguous) && op.Name == "" && (op.Role == "status" || op.Role == "alert") {
		return nil, fault.New(fault.NotFound, "several messages show, and the last input brought none of them").WithHint("add a pattern")
	}
	if err != nil {
		return nil, err
	}
	return []*observe.Element{found.Element}, nil
}

func cellFor(s step, op act.Op, page *observe.Snapshot) ([]string, error) {
	record, err := s.visit.recordOn(page), error(nil)
	if op.Within != "" {
		record, err = page.FindRecord(op.Within, op.Column)
	} else if record == nil {
		err = fault.New(fault.NotFound, "no record is named").WithHint(`give "within" the record's subject`)
	}
	if err != nil {
		return nil, err
	}
	cell, err := record.Cell(op.Column)
	if err != nil {
		return nil, err
	}
	return []string{cell}, nil
}

func (f *flow) textOf(ctx context.Context, el *observe.Element) (string, error) {
	switch {
	case el.Field != nil && el.Field.Secret:
		return "", errSecretValue
	case el.Checkable:
		return strconv.FormatBool(el.Checked), nil
	case el.Field != nil:
		return el.Value, nil
	}
	text, err := runner.TextOf(ctx, el)
	return cmp.Or(text, el.Name), err
}
