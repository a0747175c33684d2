package browser

import (
	"context"
	"time"
)

// What follows is optional. An op answers "unsupported" when its engine lacks the interface.

// Printer is a Tab that prints.
type Printer interface {
	PDF(ctx context.Context) ([]byte, error)
}

// Journal is a Context that keeps the latest of what its tabs logged and asked for, oldest first.
type Journal interface {
	Console() []LogLine
	Exchanges() []Exchange
}

// LogLine is a console message or an uncaught error.
type LogLine struct{ Level, Text string }

// Jar is a Context whose cookies and storage can be read and set. Where it shares an
// attached browser's profile, it reads and clears only those of the sites in Origins.
type Jar interface {
	Cookies(ctx context.Context) ([]Cookie, error)
	SetCookies(ctx context.Context, cookies []Cookie) error
	// Origins lists those that its tabs have been to.
	Origins() []string
	// Visit shows an empty page of each origin in turn, in no tab of the context and with no request to the site.
	Visit(ctx context.Context, origins []string, use func(origin string, page Frame) error) error
	// ClearStorage removes the cookies, and all that Origins have stored.
	ClearStorage(ctx context.Context) error
}

// Cookie has the form of Playwright's storage state.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// TopSite is the one site under which a partitioned cookie is sent.
	TopSite string `json:"partitionKey,omitempty"`
	// Embedded is the other half of Chromium's key: the cookie was set in a frame of another site. Unset means true.
	Embedded *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// Emulator is a Context whose tabs, and those to come, can pass for another device or place.
type Emulator interface {
	Emulate(ctx context.Context, emulation Emulation) error
}

// Emulation leaves what is zero as the browser has it.
type Emulation struct {
	Width, Height int
	// Density is device pixels to a CSS pixel, and Zoom a percentage.
	Density                             float64
	Zoom                                int
	Mobile                              bool
	UserAgent, Locale, Timezone, Scheme string
	// Geo is a latitude and a longitude.
	Geo []float64
	// Network is nil until a session has asked for one. Slowdown divides the processor's speed.
	Network  *Network
	Slowdown int
}

// Network is a connection to pass for. The zero value is the real one.
type Network struct {
	Offline bool
	Latency time.Duration
	// Down and Up are in bytes a second.
	Down, Up int
}

// Authorizer is a Context that adds to its requests to one origin. No redirect carries the additions to another.
type Authorizer interface {
	// SetHeader with an empty value stops sending it.
	SetHeader(ctx context.Context, origin, name, value string) error
	// SetLogin answers the origin's HTTP authentication.
	SetLogin(ctx context.Context, origin, user, password string) error
}

// Downloader is a Context that takes in what its tabs download.
type Downloader interface {
	// Downloads lists those not yet released. coming says that one is asked for and has not begun.
	Downloads() (list []Download, coming bool)
	// Release stops a download that is running, and removes the engine's copy.
	Release(id string)
}

// Download is a file on its way.
type Download struct {
	ID string
	// Name is the site's suggestion, and so untrusted.
	Name    string
	Started time.Time
	Bytes   int64
	State   DownloadState
	// Path is the engine's copy. It is empty when an attached browser keeps the file itself.
	Path string
}

// DownloadState is how a download stands.
type DownloadState int

// The states.
const (
	Running DownloadState = iota
	Complete
	Broken
	// TooLarge was stopped at Options.MaxDownload.
	TooLarge
)

// Lender is a Context whose tab may be a person's, who watches and can pause the work.
type Lender interface {
	// Announce shows the person what was last done.
	Announce(text string)
	// AwaitTurn returns once the work is not paused.
	AwaitTurn(ctx context.Context) error
}

// Preloader is a Context that runs a script in the page's own world, before each document to come.
type Preloader interface {
	Preload(ctx context.Context, script string) error
}

// Clipboard is a Context that keeps the text which its pages last passed to the isolated world's jevCopied.
type Clipboard interface {
	Copied() string
	Copy(text string)
}

// Profiler is a Tab that records what the browser spends its time on.
type Profiler interface {
	StartProfile(ctx context.Context) error
	// StopProfile returns a trace in the format that DevTools opens.
	StopProfile(ctx context.Context) ([]byte, error)
}
