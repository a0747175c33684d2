// Package confirm is the gate: pure policy that says whether an input may be
// sent, needs the caller's approval, or is refused.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package confirm

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/egress"
	"jev/internal/fault"
	"jev/observe"
)

// Options are the caller's standing policy.
type Options struct {
	Rules                        egress.Rules
	AllowJS, ReadOnly, NoUploads bool
	// ExtraWords is a user's file in the format of those in words/.
	ExtraWords []byte
	// Patterns are regular expressions on a control's name. They replace the built-in judgement of presses.
	Patterns []string
}

// Grant is what the caller allows for one op.
type Grant struct {
	Confirmed bool
	// Approve holds globs on a control's name.
	Approve []string
	// SendsSecret is set when the text or the address holds a secret that is approved for this origin.
	SendsSecret bool
	// ByModel is set when a model or an MCP client chose where it goes.
	ByModel bool
	// Irreversible is a model's opinion. It adds a stop and never lifts one.
	Irreversible bool
	// Untrusted is set for an op from a model or an MCP client, which may upload only Files.
	Untrusted bool
	// Files are absolute paths of files, or of folders that hold them.
	Files []string
	// HoldsSecrets is set once the session knows a secret, which may then be on the clipboard.
	HoldsSecrets bool
	// Starts is set for the start URL that the caller gave, which is approved by being given.
	Starts bool
	// Standing is the approval that [Gate.Follow] returned for the input before this one.
	Standing *Approval
}

// Ruling is the gate's answer.
type Ruling int

// The rulings. No approval lifts Refuse.
const (
	Allow Ruling = iota
	Ask
	Refuse
)

// Verdict is a ruling, with its reason and the control that caused it.
type Verdict struct {
	Ruling              Ruling
	Reason              string
	Role, Name, Context string
	// Hint is the next step after a refusal, where the reason does not name it.
	Hint string
	// Approved is set on an Allow that the caller gave for this input, and Covered on one that Standing gave.
	Approved, Covered bool
	// Harmless is set on an Allow of a press that is known to lose nothing.
	Harmless bool
}

// MayDelete reports whether the requests that an allowed input starts may delete.
func (v Verdict) MayDelete() bool { return v.Approved || v.Covered || v.Harmless }

// Gate is safe for concurrent use.
type Gate struct {
	options  Options
	words    *words
	patterns []*regexp.Regexp
}

// New fails for words or patterns that cannot be read.
func New(options Options) (*Gate, error) {
	words, err := builtinWords()
	if len(options.ExtraWords) > 0 {
		words, err = loadWords(options.ExtraWords)
	}
	if err != nil {
		return nil, err
	}
	g := &Gate{options: options, words: words}
	for _, source := range options.Patterns {
		pattern, err := regexp.Compile("(?i)" + source)
		if err != nil {
			return nil, fault.New(fault.BadInput, "the confirm pattern %q: %v", source, err).
				WithHint("JEVMCP_CONFIRM_PATTERNS holds regular expressions, with commas between")
		}
		g.patterns = append(g.patterns, pattern)
	}
	return g, nil
}

// Judge rules on one input.
func (g *Gate) Judge(intent act.Intent, grant Grant) Verdict {
	if reason := g.refusal(intent, grant); reason != "" {
		return subject(intent, Refuse, reason)
	}
	for _, address := range destinations(intent) {
		if err := g.options.Rules.CheckURL(address); err != nil {
			cause := fault.From(err, fault.BlockedByPolicy)
			verdict := subject(intent, Refuse, cause.Message)
			verdict.Hint = cause.Hint
			return verdict
		}
	}
	var verdict Verdict
	switch {
	case intent.Effect == act.Reads:
		return Verdict{}
	case intent.Effect == act.Presses && len(intent.Controls) > 0:
		verdict = g.judgePress(intent, grant)
	default:
		verdict = g.judgeOther(intent, grant)
		grant.Confirmed = grant.Confirmed || Approved(verdict.Name, grant.Approve)
	}
	if grant.Confirmed {
		verdict.Ruling, verdict.Approved = Allow, true
	}
	return verdict
}

func (g *Gate) judgePress(intent act.Intent, grant Grant) Verdict {
	innermost := &intent.Controls[0]
	stops := g.pressStops(intent.Controls)
	if len(stops) == 0 && grant.Irreversible {
		stops = append(stops, stop{finding{stake: feared}, innermost})
	}
	if len(stops) == 0 {
		allowed := about(innermost, Allow, "")
		allowed.Approved, allowed.Harmless = Approved(innermost.Name, grant.Approve), g.isHarmless(innermost)
		agrees := innermost.InDialog && !g.words.declines.in(read(innermost.Name))
		allowed.Covered = agrees && g.covers(grant.Standing, stop{control: innermost})
		return allowed
	}
	allowed := about(stops[0].control, Allow, "")
	for _, stop := range stops {
		switch {
		case Approved(stop.control.Name, grant.Approve):
			allowed.Approved = true
		case g.covers(grant.Standing, stop):
			allowed.Covered = true
		default:
			return about(stop.control, Ask, stop.reason())
		}
	}
	return allowed
}

func (g *Gate) judgeOther(intent act.Intent, grant Grant) Verdict {
	types := intent.Effect == act.Types
	switch {
	case intent.Resends:
		return Verdict{Ruling: Ask, Reason: "it sends the form that led to this page again", Role: "button", Name: "Reload"}
	case intent.Grave != "":
		return subject(intent, Ask, intent.Grave)
	case intent.Effect == act.Configures && grant.Untrusted && len(intent.Controls) > 0:
		return subject(intent, Ask, "it writes out or changes the browser's sign-ins, or what a site seems to answer")
	case types && !grant.SendsSecret && g.SecretField(intent.Field):
		return subject(intent, Ask, "it types into a field for a password, card or code")
	case types && grant.SendsSecret && grant.ByModel && !g.SecretField(intent.Field):
		return subject(intent, Ask, "it types a secret into a field that is not for one, where the site may show it")
	case grant.SendsSecret && grant.ByModel && intent.URL != "":
		return subject(intent, Ask, "it puts a secret into an address, where the site may show it")
	case grant.Irreversible:
		return subject(intent, Ask, string(feared))
	case intent.URL != "" && !grant.Starts && len(g.patterns) == 0:
		if found := g.words.byAddress(intent.URL, false); found.stake != nothing {
			return subject(intent, Ask, found.reason())
		}
	}
	return subject(intent, Allow, "")
}

func (g *Gate) refusal(intent act.Intent, grant Grant) string {
	dismisses := answersDialog(intent) && len(intent.Controls) == 0
	changes := intent.Resends || intent.Effect != act.Reads && intent.Effect != act.Navigates && !dismisses
	switch {
	case g.options.ReadOnly && changes:
		return "--read-only refuses ops that change a page"
	case intent.Effect == act.RunsCode && !g.options.AllowJS:
		return "running JavaScript is off without --allow-js"
	case intent.Character && g.SecretField(intent.Field):
		return "keys may not put characters into a secret field; use a type op"
	case intent.EditsSecret && grant.ByModel:
		return "keys may not edit a secret, since what is left of it would show; use a type op"
	case intent.Pastes && grant.HoldsSecrets:
		return "the clipboard may hold a secret, so pasting is off; use a type op"
	case intent.Effect == act.Uploads:
		return g.uploadRefusal(intent.Paths, grant)
	}
	return ""
}

func answersDialog(intent act.Intent) bool { return act.Op{Op: intent.Op}.Is(act.AnswersDialog) }

// destinations lists where the input would take the tab.
func destinations(intent act.Intent) []string {
	if intent.URL != "" {
		return []string{intent.URL}
	}
	var addresses []string
	for _, control := range intent.Controls {
		// A script link stays on the page, and a browser only ever downloads a data link.
		scheme, _, _ := strings.Cut(control.Href, ":")
		if intent.Effect == act.Presses && scheme != "" && scheme != "javascript" && scheme != "data" {
			addresses = append(addresses, control.Href)
		}
	}
	return addresses
}

func (g *Gate) uploadRefusal(paths []string, grant Grant) string {
	if g.options.NoUploads {
		return "uploads are switched off"
	}
	for _, path := range paths {
		offers := func(offered string) bool {
			below, err := filepath.Rel(offered, path)
			return err == nil && filepath.IsAbs(offered) && filepath.IsLocal(below)
		}
		if grant.Untrusted && !slices.ContainsFunc(grant.Files, offers) {
			return "a model may upload only files that the caller offered with --file"
		}
	}
	return ""
}

// subject is a verdict on whatever the input is aimed at.
func subject(intent act.Intent, ruling Ruling, reason string) Verdict {
	switch {
	case intent.Field != nil && (intent.Effect == act.Types || intent.Character || len(intent.Controls) == 0):
		return Verdict{Ruling: ruling, Reason: reason, Role: intent.Field.Role, Name: intent.Field.Name, Context: intent.Field.Context}
	case len(intent.Controls) > 0:
		return about(&intent.Controls[0], ruling, reason)
	case intent.URL != "":
		return Verdict{Ruling: ruling, Reason: reason, Role: "link", Name: intent.URL}
	}
	return Verdict{Ruling: ruling, Reason: reason}
}

func about(c *act.Control, ruling Ruling, reason string) Verdict {
	const maxContext = 300
	context := cmp.Or(c.Near, c.Around, c.Heading)
	if c.InDialog || len(c.Around) <= maxContext {
		context = cmp.Or(c.Around, context)
	}
	return Verdict{Ruling: ruling, Reason: reason, Role: c.Role, Name: c.Name, Context: observe.Clip(context, maxContext)}
}

// Approved reports whether a glob covers the name. It knows only * and ?, since names hold brackets and braces of their own.
func Approved(name string, globs []string) bool {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	return slices.ContainsFunc(globs, func(glob string) bool {
		pattern, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(observe.Fold(glob))) + "$")
		return err == nil && glob != "" && (pattern.MatchString(observe.Fold(name)) || pattern.MatchString(observe.Normalize(name)))
	})
}
