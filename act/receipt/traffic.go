package receipt

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/pagejs"
	"jev/internal/text/lazy"
)

const maxRequests = 12

// telemetryPath is the last resort for a site that reports to itself as it would save.
var telemetryPath = lazy.Compile(
	`(?i)(^|[/_.-])(analytics|telemetry|metrics|track(ing)?|collect|beacon|rum|stats|ping|heartbeat|sentry|matomo|envelope|logs?|events?)($|[/_.-])`)

// write is a request that may change something, with all its redirects.
type write struct {
	hops []browser.Exchange
	told pagejs.Write
}

func (w write) first() browser.Exchange { return w.hops[0] }
func (w write) last() browser.Exchange  { return w.hops[len(w.hops)-1] }

// answer is the hop that the site judged: a browser sends a write again after a challenge, and after a 307 or a 308.
func (w write) answer() browser.Exchange {
	sentAgain := []int{http.StatusUnauthorized, http.StatusProxyAuthRequired, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	for _, x := range w.hops {
		if !slices.Contains(sentAgain, x.Status) {
			return x
		}
	}
	return w.last()
}

func (w write) accepted() bool {
	return w.answer().Status > 0 && w.answer().Status < 400 && !w.failed()
}

func (w write) pending() bool { return w.answer().Status == 0 && w.answer().Pending() }

// failed leaves out what the page or the gate called off, and what a redirect after an accepted fetch led to.
func (w write) failed() bool {
	x := w.answer()
	if x.Kind == browser.Document {
		x = w.last()
	}
	calledOff := x.Abandoned || strings.Contains(x.Failure, "ABORT") || strings.Contains(x.Failure, "BLOCKED_BY_CLIENT")
	return x.Status >= 400 || x.Status == 0 && x.Failure != "" && !calledOff
}

// Traffic is the exchanges that bear on an op.
type Traffic struct {
	writes []write
	// page is the top document that the op led to, with its redirects.
	page []browser.Exchange
	// asked is set when the page requested anything at all, and told when it sent the site what gets no answer.
	asked, told bool
}

// Window is a stretch of a tab's exchanges, and what the page's scripts told about them.
type Window struct {
	// Address is that of the page or frame that got the input.
	Address   string
	Exchanges []browser.Exchange
	Told      []pagejs.Write
	// Began is when the op did. An older request counts only if an earlier op is known to have caused it.
	Began time.Time
}

// Sift keeps the site's own writes that input caused.
func Sift(w Window) Traffic {
	var t Traffic
	t.told = slices.ContainsFunc(w.Told, func(told pagejs.Write) bool {
		isOwn := told.URL == "" || sameSite(told.URL, w.Address) && !telemetryPath.MatchString(pathOf(told.URL))
		return isOwn && !told.Background
	})
	var replaced time.Time
	for _, hops := range byRequest(w.Exchanges) {
		x := hops[0]
		// What a new page requests is no part of the op.
		if !replaced.IsZero() && x.Started.After(replaced) && !x.Top {
			continue
		}
		t.asked = t.asked || x.Kind != browser.Other && !x.Started.Before(w.Began)
		if x.Top {
			t.page = hops
			if last := hops[len(hops)-1]; replaced.IsZero() && last.Status != http.StatusNoContent {
				replaced = last.Answered
			}
		}
		told, known := toldAbout(x, w.Told)
		candidate := write{hops, told}
		if (known || !x.Started.Before(w.Began)) && candidate.isOwn(w.Address) {
			t.writes = append(t.writes, candidate)
		}
	}
	return t
}

func byRequest(exchanges []browser.Exchange) (requests [][]browser.Exchange) {
	index := map[string]int{}
	for _, x := range exchanges {
		if at, seen := index[x.ID]; seen {
			requests[at] = append(requests[at], x)
			continue
		}
		index[x.ID] = len(requests)
		requests = append(requests, []browser.Exchange{x})
	}
	return requests
}

// toldAbout merges what was told of all requests to an address, giving the op the benefit of the doubt.
func toldAbout(x browser.Exchange, all []pagejs.Write) (merged pagejs.Write, known bool) {
	for _, told := range all {
		if address, _, _ := strings.Cut(told.URL, "#"); address != x.URL {
			continue
		}
		if !known {
			merged, known = told, true
		}
		merged.Background = merged.Background && told.Background
		merged.Earlier = merged.Earlier && told.Earlier
		merged.Unheeded = merged.Unheeded && told.Unheeded
		merged.Carries = merged.Carries || told.Carries
	}
	return merged, known
}

func (w write) isOwn(page string) bool {
	x := w.first()
	switch {
	case slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, x.Method):
		return false
	case x.Kind == browser.Document:
		return x.Top || sameSite(x.URL, page)
	case x.Kind != browser.Fetch || w.told.Unheeded && !sameSite(x.URL, page):
		return false
	case w.told.Background && !w.told.Carries:
		return false
	case x.Method != http.MethodPost:
		return true
	case sameSite(x.URL, page):
		return w.told.Carries || !telemetryPath.MatchString(pathOf(x.URL))
	}
	return w.told.Carries && !telemetryPath.MatchString(pathOf(x.URL))
}

func sameSite(a, b string) bool {
	site := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		if domain, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
			return domain
		}
		return parsed.Hostname()
	}
	return site(a) == site(b)
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if parsed.Path == "" {
		return "/"
	}
	return parsed.Path
}

// Accepted reports whether the site took a write.
func (t Traffic) Accepted() bool { return slices.ContainsFunc(t.writes, write.accepted) }

// AcceptedOwn is Accepted without the writes that an earlier op had put off.
func (t Traffic) AcceptedOwn() bool {
	return slices.ContainsFunc(t.writes, func(w write) bool { return w.accepted() && !w.told.Earlier })
}

// Wrote reports whether any write was sent.
func (t Traffic) Wrote() bool { return len(t.writes) > 0 }

// MayHaveWritten also counts a beacon and a message to a WebSocket.
func (t Traffic) MayHaveWritten() bool { return t.Wrote() || t.told }

// Awaited returns a write that has no answer yet. One that follows an accepted write and holds nothing typed is a long poll.
func (t Traffic) Awaited() *browser.Exchange {
	for _, w := range t.writes {
		if w.pending() && (w.told.Carries || !t.Accepted()) {
			return &w.hops[0]
		}
	}
	return nil
}

// Redirected reports whether the page is another than the one that was asked for.
func (t Traffic) Redirected() bool { return len(t.page) > 1 }

// RedirectedFrom returns the address that was asked for, if the site answered with another.
func (t Traffic) RedirectedFrom() string {
	if !t.Redirected() || t.page[0].Method != http.MethodGet {
		return ""
	}
	return t.page[0].URL
}

// LoadedFrame reports whether a form was sent from a frame, whose new document is the answer.
func (t Traffic) LoadedFrame() bool {
	return slices.ContainsFunc(t.writes, func(w write) bool { return w.first().Kind == browser.Document && !w.first().Top })
}

// failure returns a failed write that no retry made good, or the page if that is an error.
func (t Traffic) failure() *act.Request {
	for i, w := range t.writes {
		mended := func(later write) bool { return later.accepted() && w.isRetriedBy(later) }
		if w.failed() && !slices.ContainsFunc(t.writes[i+1:], mended) {
			return new(w.request())
		}
	}
	if len(t.page) > 0 && t.page[len(t.page)-1].Status >= 400 {
		return new(requestOf(t.page[len(t.page)-1]))
	}
	return nil
}

// statusTokenExpired is Laravel's answer to an old CSRF token.
const statusTokenExpired = 419

func (w write) isRetriedBy(later write) bool {
	x, again := w.first(), later.first()
	if again.Method != x.Method || again.Started.Before(x.Answered) {
		return false
	}
	needsRenewal := x.Status == http.StatusUnauthorized || x.Status == statusTokenExpired
	return pathOf(again.URL) == pathOf(x.URL) || needsRenewal && later.told.Carries == w.told.Carries
}

func (w write) request() act.Request {
	request := requestOf(w.answer())
	if w.failed() {
		outcome := requestOf(w.last())
		request.Status, request.Failure = outcome.Status, outcome.Failure
	}
	return request
}

func requestOf(x browser.Exchange) act.Request {
	request := act.Request{Method: x.Method, Path: pathOf(x.URL), Status: x.Status}
	if x.Status == 0 {
		request.Failure = x.Failure
	}
	return request
}

func (t Traffic) requests() (requests []act.Request) {
	for _, w := range t.writes[:min(len(t.writes), maxRequests)] {
		requests = append(requests, w.request())
	}
	if len(t.page) > 0 && t.page[len(t.page)-1].Method == http.MethodGet && t.page[len(t.page)-1].Status > 0 {
		requests = append(requests, requestOf(t.page[len(t.page)-1]))
	}
	return requests
}
