package toolbox

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
)

func (t *Toolbox) readVitals(ctx context.Context, s *runner.Step) error {
	if _, err := t.subject(ctx, s); err != nil {
		return err
	}
	// A paint is measured some time after its frame.
	if err := s.Top().NextFrames(ctx, 4); err != nil {
		return err
	}
	vitals, err := s.Top().Vitals(ctx)
	s.Output = string(vitals)
	return err
}

func (t *Toolbox) tracePerformance(ctx context.Context, s *runner.Step) error {
	profiler, err := tabs.ExtraOf[browser.Profiler](s.Page.Tab, "performance traces")
	if err == nil {
		_, err = t.subject(ctx, s)
	}
	starts := s.Op.Action == "start"
	switch {
	case err != nil:
		return err
	case starts && t.profiled != nil:
		return fault.New(fault.BadInput, "a trace is running already").WithHint("stop it first")
	case !starts && t.profiled == nil:
		return fault.New(fault.BadInput, "no trace is running").WithHint("start one first")
	case starts:
		err = browser.Within(ctx, tabs.NavigationWait, profiler.StartProfile)
		if err == nil {
			t.profiled = profiler
		}
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.Limit(downloadWait))
	defer cancel()
	trace, err := t.profiled.StopProfile(ctx)
	t.profiled = nil
	if err == nil {
		s.Output, err = t.saveFile(outputName(s, "performance", ".json"), bytes.NewReader(t.scrubStrings(trace)))
	}
	return err
}

// scrubStrings hides secrets, and the credentials in addresses, and leaves the JSON valid.
func (t *Toolbox) scrubStrings(document []byte) []byte {
	redact, done := newRedactor(), map[string][]byte{}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(document, func(quoted []byte) []byte {
		if known, found := done[string(quoted)]; found {
			return known
		}
		var text string
		_ = json.Unmarshal(quoted, &text)
		text = t.Secrets.Scrub(text)
		if strings.ContainsAny(text, "/=") {
			text = redact(text)
		}
		done[string(quoted)], _ = json.Marshal(text)
		return done[string(quoted)]
	})
}
