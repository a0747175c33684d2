package act

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/spec"
	"jev/observe"
)

const (
	maxStateBytes = spec.MaxBytes
	// A shorter cookie is a setting, and scrubbing it would hide ordinary text.
	minSessionCookie  = 16
	maxSessionCookies = 50
)

// storageState is Playwright's format. Its values are credentials.
type storageState struct {
	Cookies []browser.Cookie `json:"cookies"`
	Origins []storedOrigin   `json:"origins"`
}

type storedOrigin struct {
	Origin       string `json:"origin"`
	LocalStorage []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"localStorage"`
}

func (s *step) manageStorage(ctx context.Context) error {
	jar, err := extra[browser.Jar](s.Context, "cookies and storage")
	if err != nil {
		return err
	}
	action, intent := cmp.Or(s.Op.Action, "list"), Intent{Effect: Reads}
	if action == "load" {
		return s.loadStorage(ctx)
	}
	if _, err := fileName.Canonical(s.Op.Path); err != nil {
		return fault.New(fault.BadInput, "%v", err).WithHint(`write "path": "signed-in.json"`)
	}
	if action != "list" {
		intent = Intent{Effect: Configures, Controls: []Control{{Role: "storage", Name: action + " storage"}}}
	}
	if err := s.permit(ctx, intent); err != nil {
		return err
	}
	if action == "clear" {
		s.Sent = true
		// A blank page has no storage to clear.
		_ = call(ctx, s.page.Top(), nil, "clearSessionStorage")
		return within(ctx, navigationWait, jar.ClearStorage)
	}
	state, err := s.storageState(ctx, nil)
	if err != nil {
		return err
	}
	if action == "list" {
		s.Output = state.list(s.Tools.Secrets)
		return nil
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err == nil {
		s.Output, err = s.Tools.saveFile(s.outputName("storage-state", ".json"), bytes.NewReader(data))
	}
	return err
}

// list gives names and never a value.
func (state storageState) list(secrets Secrets) string {
	lines := []string{fmt.Sprintf("cookies: %d, sites with local storage: %d", len(state.Cookies), len(state.Origins))}
	for _, c := range state.Cookies {
		expiry := "session"
		if c.Expires > 0 {
			expiry = "until " + time.Unix(int64(c.Expires), 0).UTC().Format(time.DateOnly)
		}
		lines = append(lines, fmt.Sprintf("cookie %s%s %s (%s)", c.Domain, c.Path, c.Name, expiry))
	}
	for _, origin := range state.Origins {
		for _, item := range origin.LocalStorage {
			lines = append(lines, fmt.Sprintf("local %s %s (%d bytes)", origin.Origin, item.Name, len(item.Value)))
		}
	}
	return observe.Clip(printableLines(secrets.Scrub(strings.Join(lines, "\n"))), maxOutput)
}

func (r *Runner) storageState(ctx context.Context, moreOrigins []string) (state storageState, err error) {
	jar, err := extra[browser.Jar](r.Context, "cookies and storage")
	if err != nil {
		return state, err
	}
	origins := slices.Compact(slices.Sorted(slices.Values(append(jar.Origins(), moreOrigins...))))
	state.Origins = []storedOrigin{}
	err = jar.Visit(ctx, origins, func(origin string, page browser.Frame) error {
		stored := storedOrigin{Origin: origin}
		err := call(ctx, page, &stored.LocalStorage, "storedItems")
		if len(stored.LocalStorage) > 0 {
			state.Origins = append(state.Origins, stored)
		}
		return err
	})
	if err == nil {
		state.Cookies, err = jar.Cookies(ctx)
	}
	return state, err
}

// SaveStorage returns the cookies, and the local storage of the origins that were visited or are given.
func (r *Runner) SaveStorage(ctx context.Context, origins []string) ([]byte, error) {
	state, err := r.storageState(ctx, origins)
	if err != nil {
		return nil, err
	}
	return json.Marshal(state)
}

func (s *step) loadStorage(ctx context.Context) error {
	if s.Op.Path == "" {
		return fault.New(fault.BadInput, `"path" is missing`).WithHint("give the file that a save wrote")
	}
	// The gate comes first, so that a model cannot learn which files exist.
	if err := s.permit(ctx, Intent{Effect: Uploads, Paths: []string{s.Op.Path}}); err != nil {
		return err
	}
	if info, err := os.Stat(s.Op.Path); err != nil || !info.Mode().IsRegular() {
		return fault.New(fault.NotFound, "there is no file %s", s.Op.Path).WithHint("a relative path starts from the current folder")
	}
	file, err := os.Open(s.Op.Path)
	if err != nil {
		return fault.From(err, fault.BadInput)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxStateBytes+1))
	if err != nil {
		return fault.From(err, fault.BadInput)
	}
	err = s.LoadStorage(ctx, data)
	s.Sent = !fault.Is(err, fault.BadInput)
	return err
}

// LoadStorage adds a storage state to what the context has.
func (r *Runner) LoadStorage(ctx context.Context, data []byte) error {
	jar, err := extra[browser.Jar](r.Context, "cookies and storage")
	if err != nil {
		return err
	}
	state, problem := parseStorageState(data)
	if problem != "" {
		return fault.New(fault.BadInput, "the storage state %s", problem).
			WithHint(`give a file from {"op": "storage", "action": "save"}, or from Playwright's storageState`)
	}
	learned := 0
	for _, cookie := range state.Cookies {
		if cookie.HTTPOnly && len(cookie.Value) >= minSessionCookie && learned < maxSessionCookies {
			r.Tools.Secrets.Learn(cookie.Value)
			learned++
		}
	}
	if err := jar.SetCookies(ctx, state.Cookies); err != nil {
		return fault.From(err, fault.BrowserError).WithHint("check each cookie's name, domain and path")
	}
	var origins []string
	items := map[string]any{}
	for _, stored := range state.Origins {
		origin := originOf(stored.Origin)
		origins, items[origin] = append(origins, origin), stored.LocalStorage
	}
	return jar.Visit(ctx, origins, func(origin string, page browser.Frame) error {
		return call(ctx, page, nil, "storeItems", items[origin])
	})
}

// parseStorageState words its problems itself: the decoder's would quote values.
func parseStorageState(data []byte) (state storageState, problem string) {
	if len(data) > maxStateBytes {
		return state, fmt.Sprintf("is over the limit of %d MiB", maxStateBytes>>20)
	}
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &state) != nil || state.Cookies == nil && state.Origins == nil {
		return state, `is not a JSON object with "cookies" and "origins"`
	}
	for i, cookie := range state.Cookies {
		if cookie.Domain == "" || !slices.Contains([]string{"", "Strict", "Lax", "None"}, cookie.SameSite) {
			return state, fmt.Sprintf(`has no "domain", or a "sameSite" other than Strict, Lax or None, in cookies[%d]`, i)
		}
	}
	for i, stored := range state.Origins {
		if webOrigin(stored.Origin) == "" {
			return state, fmt.Sprintf("has no http or https origin in origins[%d]", i)
		}
	}
	return state, ""
}
