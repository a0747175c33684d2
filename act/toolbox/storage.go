package toolbox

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

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/pagejs"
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
	// withDatabases lists the origins whose IndexedDB is left out.
	withDatabases []string
}

type storedOrigin struct {
	Origin       string              `json:"origin"`
	LocalStorage []pagejs.StoredItem `json:"localStorage"`
}

func (t *Toolbox) manageStorage(ctx context.Context, s *runner.Step) error {
	jar, err := tabs.Extra[browser.Jar](t.tabs, "cookies and storage")
	if err != nil {
		return err
	}
	action, intent := cmp.Or(s.Op.Action, "list"), act.Intent{Effect: act.Reads}
	if action == "load" {
		return t.loadStorage(ctx, s)
	}
	if err := act.CheckFileName(s.Op.Path); err != nil {
		return fault.New(fault.BadInput, "%v", err).WithHint(`write "path": "signed-in.json"`)
	}
	if action != "list" {
		intent = act.Intent{Effect: act.Configures, Controls: []act.Control{{Role: "storage", Name: action + " storage"}}}
	}
	permit, err := s.Permit(ctx, intent)
	if err != nil {
		return err
	}
	if action == "clear" {
		return permit.SendWithin(ctx, tabs.NavigationWait, func(ctx context.Context, _ runner.Input) error {
			// A blank page has no storage to clear.
			_ = s.Top().ClearSessionStorage(ctx)
			return jar.ClearStorage(ctx)
		})
	}
	state, err := t.storageState(ctx, nil)
	if err != nil {
		return err
	}
	if action == "list" {
		s.Output = state.list(t.Secrets)
		return nil
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err == nil {
		s.Output, err = t.saveFile(outputName(s, "storage-state", ".json"), bytes.NewReader(data))
	}
	if err == nil && state.withDatabases != nil {
		s.Output += "\nleft out: the IndexedDB of " + strings.Join(state.withDatabases, ", ") + "; if the sign-in is kept there, use --profile"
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

func (t *Toolbox) storageState(ctx context.Context, moreOrigins []string) (state storageState, err error) {
	jar, err := tabs.Extra[browser.Jar](t.tabs, "cookies and storage")
	if err != nil {
		return state, err
	}
	origins := slices.Compact(slices.Sorted(slices.Values(append(jar.Origins(), moreOrigins...))))
	state.Origins = []storedOrigin{}
	err = jar.Visit(ctx, origins, func(origin string, page browser.Frame) error {
		items, err := pagejs.In(page).StoredItems(ctx)
		if len(items) > 0 {
			state.Origins = append(state.Origins, storedOrigin{Origin: origin, LocalStorage: items})
		}
		if has, _ := pagejs.In(page).HasDatabases(ctx); has {
			state.withDatabases = append(state.withDatabases, origin)
		}
		return err
	})
	if err == nil {
		state.Cookies, err = jar.Cookies(ctx)
	}
	return state, err
}

// SaveStorage returns the cookies, and the local storage of the origins that were visited or are given.
func (t *Toolbox) SaveStorage(ctx context.Context, origins []string) ([]byte, error) {
	state, err := t.storageState(ctx, origins)
	if err != nil {
		return nil, err
	}
	return json.Marshal(state)
}

func (t *Toolbox) loadStorage(ctx context.Context, s *runner.Step) error {
	if s.Op.Path == "" {
		return fault.New(fault.BadInput, `"path" is missing`).WithHint("give the file that a save wrote")
	}
	// The gate comes first, so that a model cannot learn which files exist.
	permit, err := s.Permit(ctx, act.Intent{Effect: act.Uploads, Paths: []string{s.Op.Path}})
	if err != nil {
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
	err = permit.SendWithin(ctx, downloadWait, func(ctx context.Context, _ runner.Input) error { return t.LoadStorage(ctx, data) })
	s.Sent = !fault.Is(err, fault.BadInput)
	return err
}

// LoadStorage adds a storage state to what the context has.
func (t *Toolbox) LoadStorage(ctx context.Context, data []byte) error {
	jar, err := tabs.Extra[browser.Jar](t.tabs, "cookies and storage")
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
			t.Secrets.Learn(cookie.Value)
			learned++
		}
	}
	if err := jar.SetCookies(ctx, state.Cookies); err != nil {
		return fault.From(err, fault.BrowserError).WithHint("check each cookie's name, domain and path")
	}
	var origins []string
	items := map[string][]pagejs.StoredItem{}
	for _, stored := range state.Origins {
		site := origin.Of(stored.Origin)
		origins, items[site] = append(origins, site), stored.LocalStorage
	}
	return jar.Visit(ctx, origins, func(origin string, page browser.Frame) error {
		return pagejs.In(page).StoreItems(ctx, items[origin])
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
		if origin.Of(stored.Origin) == "" {
			return state, fmt.Sprintf("has no http or https origin in origins[%d]", i)
		}
	}
	return state, ""
}
