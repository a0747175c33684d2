package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/coder/websocket"

	"jev/internal/browser"
	"jev/internal/fault"
)

// dialLimit leaves a person time to answer Chrome's question.
const dialLimit = time.Minute

// Announced reads where a running Chromium listens from its profile folder, or returns "".
func Announced(profile string) string {
	announced, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	lines := strings.Fields(string(announced))
	if len(lines) != 2 {
		return ""
	}
	// The file outlives a browser that was killed.
	probe, err := net.DialTimeout("tcp", "127.0.0.1:"+lines[0], time.Second)
	if err != nil {
		return ""
	}
	_ = probe.Close()
	return "ws://127.0.0.1:" + lines[0] + lines[1]
}

// FindEndpoint returns that of the user's own browser, which has remote debugging switched on.
func FindEndpoint() (string, error) {
	var endpoint string
	var choices []string
	for _, profile := range browser.EverydayProfiles() {
		if announced := Announced(profile); announced != "" {
			endpoint, choices = announced, append(choices, announced+" ("+profile+")")
		}
	}
	switch len(choices) {
	case 0:
		return "", fault.New(fault.BrowserUnavailable, "no running browser has remote debugging switched on").
			WithHint("switch it on at chrome://inspect/#remote-debugging (Chrome 144 or later), or use --my-tab")
	case 1:
		return endpoint, nil
	}
	return "", fault.New(fault.BadInput, "several browsers have remote debugging on: %s", strings.Join(choices, ", ")).
		WithHint("give --cdp-url one of these addresses")
}

func dial(ctx context.Context, endpoint string) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return nil, fault.New(fault.BadInput, "--cdp-url is not an address").WithHint("write it like http://127.0.0.1:9222, or give auto")
	}
	if strings.HasPrefix(endpoint, "http") {
		endpoint, err = askForSocket(ctx, address)
		if err != nil {
			return nil, err
		}
	}
	socket, response, err := websocket.Dial(ctx, endpoint, nil) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return nil, attachFailure(address, response, err)
	}
	return socket, nil
}

func askForSocket(ctx context.Context, address *url.URL) (string, error) {
	// A hosted browser's address has its token in the query.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", attachFailure(address, nil, err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", attachFailure(address, nil, err)
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", attachFailure(address, response, nil)
	}
	return version.WebSocketDebuggerURL, nil
}

// attachFailure gives the cause, without the address's path and query: they may hold a token.
func attachFailure(address *url.URL, response *http.Response, err error) error {
	hint := "give --cdp-url auto for a Chrome whose switch at chrome://inspect/#remote-debugging is on, " +
		"or start Chromium with --remote-debugging-port=9222 and --user-data-dir=DIR"
	if response == nil {
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err
		}
		return fault.New(fault.BrowserUnavailable, "no browser answers at %q: %v", address.Host, err).WithHint("%s", hint)
	}
	if response.StatusCode == http.StatusOK {
		return fault.New(fault.BrowserUnavailable, "what answers at %q is not a browser", address.Host).WithHint("%s", hint)
	}
	if response.StatusCode != http.StatusNotFound {
		hint = "check the address's token and the service's limits; your own Chrome asks whether to allow each connection"
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	said := strings.Join(strings.Fields(string(body)), " ")
	password, _ := address.User.Password()
	for _, part := range strings.FieldsFunc(address.Path+"&"+address.RawQuery+"&"+password, func(r rune) bool { return strings.ContainsRune("/&=", r) }) {
		if plain, _ := url.QueryUnescape(part); len(plain) > len("version") {
			said = strings.NewReplacer(part, "…", plain, "…").Replace(said)
		}
	}
	return fault.New(fault.BrowserUnavailable, "%q refused the connection with %s: %.200q", address.Host, response.Status, said).
		WithHint("%s", hint)
}
