package toolbox

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/html/charset"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/pagejs"
)

// maxFetched is in bytes. A larger file is a download.
const maxFetched = 20_000_000

func (t *Toolbox) fetch(ctx context.Context, s *runner.Step) error {
	// The answer may repeat what a secret field holds.
	if _, err := t.readWithSecrets(ctx); err != nil {
		return err
	}
	request, err := requestOf(s)
	if err != nil {
		return err
	}
	permit, err := s.Permit(ctx, intentOf(request))
	if err == nil {
		err = s.Top().BeginOp(ctx)
	}
	if err != nil {
		return err
	}
	answer := pagejs.Fetched{Failure: "the page was left"}
	err = permit.SendWithin(ctx, s.Limit(tabs.NavigationWait), func(ctx context.Context, in runner.Input) error {
		return in.Fetch(ctx, s.Top(), request, &answer)
	})
	switch {
	case err != nil:
		return err
	case answer.TooLarge:
		return fault.New(fault.LimitReached, "the answer is over %s", humanize.Bytes(maxFetched)).WithHint("download it with nav")
	case answer.Status == 0:
		return fault.New(fault.NavigationFailed, "no answer came: %s", answer.Failure).
			WithHint("a redirect to another origin, such as a sign-in page, is not followed")
	case answer.Status >= http.StatusBadRequest:
		s.Output = t.textOf(answer)
		return fault.New(fault.Refused, "the site answered %d", answer.Status).WithHint("the step's output has its answer")
	case s.Op.Path != "":
		s.Output, err = t.saveFile(s.Op.Path, bytes.NewReader(answer.Body))
		return err
	}
	s.Output = t.textOf(answer)
	return nil
}

func requestOf(s *runner.Step) (pagejs.Request, error) {
	request := pagejs.Request{
		Method: cmp.Or(s.Op.Method, http.MethodGet), URL: s.Resolve(s.Op.URL), Body: s.Op.Text,
		Headers: map[string]string{}, Limit: maxFetched,
	}
	if here := origin.Of(s.Before.URL); here == "" || origin.Of(request.URL) != here {
		return request, fault.New(fault.BlockedByPolicy, "it reaches only the origin of the open page").
			WithHint("open a page of that site first, and give a path such as /api/orders")
	}
	if request.Body != "" {
		if onlyReads(request.Method) {
			return request, fault.New(fault.BadInput, "a %s has no body", request.Method).WithHint(`give "method": "POST"`)
		}
		request.Headers["Content-Type"] = mediaTypeOf(request.Body)
	}
	for name, value := range s.Op.Headers {
		request.Headers[http.CanonicalHeaderKey(name)] = value
	}
	return request, checkHeaders(request.Headers)
}

func onlyReads(method string) bool { return method == http.MethodGet || method == http.MethodHead }

// intentOf has a read judged as a link to the address would be. A write has no label that could clear it.
func intentOf(request pagejs.Request) act.Intent {
	site := origin.Of(request.URL)
	if onlyReads(request.Method) {
		return act.Intent{Effect: act.Navigates, Origin: site, URL: request.URL}
	}
	name := request.Method + " " + strings.TrimPrefix(request.URL, site)
	return act.Intent{
		Effect: act.Configures, Origin: site, URL: request.URL, Grave: "it writes to the site directly",
		Controls: []act.Control{{Role: "request", Name: name, Near: request.Body}},
	}
}

func (t *Toolbox) textOf(answer pagejs.Fetched) string {
	head := fmt.Sprintf("%d %s (%s)", answer.Status, answer.Type, humanize.Bytes(uint64(len(answer.Body))))
	body := answer.Body
	if encoding, _, declared := charset.DetermineEncoding(body, answer.Type); declared || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body)
	}
	if bytes.IndexByte(body, 0) >= 0 {
		return head + `; it is not text, so give "path" to save it`
	}
	if len(body) > maxOutput {
		head += `; this is its start, and "path" saves all of it`
	}
	return head + ", " + t.untrusted(string(body))
}
