// Package browser is the seam between jev and a browser engine. It holds
// primitives only: naming, waiting and hit tests are written once, above it.
package browser

import (
	"context"
	"encoding/json"
	"errors"
)

// Options say which browser to start or attach to, and how.
type Options struct {
	Path   string
	Headed bool
	// Profile is a folder to keep; with none, a temporary one is removed at Close.
	Profile string
	// Endpoint is the address of a running browser to attach to.
	Endpoint string
	// Lent is set when that is one tab, which a person lends through the extension.
	Lent bool
	// Proxy is the host:port that every connection must go through.
	Proxy string
	// ProxyPassword goes with ProxyUser, and answers the proxy's challenge.
	ProxyPassword string
	// ProxyKey, if set, is the hash of the key that the proxy shows for every site, having checked the site's own.
	ProxyKey string
	// AnyCertificate accepts what no authority has signed.
	AnyCertificate bool
	NoSandbox      bool
	Width, Height  int
	Scripts        Scripts
	// Report, if set, gets what a person does in a tab, as JSON. It must not block.
	Report func(Tab, []byte)
	// KeepHeaders gives each Exchange its headers.
	KeepHeaders bool
	// MaxDownload is in bytes.
	MaxDownload int64
}

// ProxyUser is the name under which a browser signs in to Options.Proxy.
const ProxyUser = "jev"

// Scripts run in every frame before its own scripts do, Main first.
type Scripts struct {
	// Main runs in the page's own world.
	Main string
	// Isolated runs in a world that the page cannot reach. It defines
	// jev.document, and jev.call(name, args) and jev.node(name, args) for Frame's methods.
	// An engine that cannot insert text calls its insertText, in each frame that the last call returns.
	Isolated string
}

// Browser is one running browser.
type Browser interface {
	// Context opens a group of tabs. An isolated one has cookies and storage of its own.
	Context(ctx context.Context, isolated bool) (Context, error)
	Version(ctx context.Context) (string, error)
	// Close ends a browser that we started, and leaves an attached one running.
	Close() error
}

// Context is the tabs that one session opened, and their popups.
type Context interface {
	NewTab(ctx context.Context) (Tab, error)
	// Tabs lists the open ones, oldest first.
	Tabs() []Tab
	// Intercept shows a rule the requests of all its tabs, also those to come, until remove is called.
	Intercept(ctx context.Context, rule Rule) (remove func(), err error)
	Close(ctx context.Context) error
}

// Tab is one page. A call that a dialog, a crash or the tab's closing cuts
// short returns ErrDialog, ErrCrashed or ErrClosed.
type Tab interface {
	View
	Input
}

// View is the part of a tab that sends its page nothing.
type View interface {
	ID() string
	Tracker() *Tracker
	Top() Frame
	Screenshot(ctx context.Context, shot Shot) ([]byte, error)
	// Interrupt stops a load or a script that does not end.
	Interrupt(ctx context.Context) error
	Close(ctx context.Context) error
}

// Input is the part of a tab that needs the gate's permit.
type Input interface {
	// Navigate returns once the document is committed or has failed; see State.Failure.
	Navigate(ctx context.Context, url string) error
	// Traverse starts a move through history; 0 reloads. It returns ErrNoHistory at either end.
	Traverse(ctx context.Context, delta int) error
	Move(ctx context.Context, to Point) error
	// Click moves there, then presses and releases count times while the modifiers of a Stroke are held.
	Click(ctx context.Context, at Point, button Button, count int, modifiers ...string) error
	// Grab presses the left button and keeps it down. It serves pointer and HTML5 drags.
	Grab(ctx context.Context, at Point) (Grip, error)
	// DropFiles drops files as a drag from the desktop would.
	DropFiles(ctx context.Context, at Point, paths []string) error
	// Paste gives text to the focus in a paste event, and inserts it if the page does not.
	Paste(ctx context.Context, text string) error
	Press(ctx context.Context, strokes ...Stroke) error
	// Insert puts text at the focus, with input events and, where the engine can, no key events.
	Insert(ctx context.Context, text string) error
	// Choose calls open, and answers the file chooser that it opens.
	Choose(ctx context.Context, paths []string, open func() error) error
	Answer(ctx context.Context, accept bool, text string) error
}

// Grip is a drag under way. The page can be read between its moves, and a pause before the first is a hold.
type Grip interface {
	Move(ctx context.Context, path ...Point) error
	// Release drops where the pointer is. It must be called, also after a Move that failed.
	Release(ctx context.Context) error
}

// Frame is a tab's top frame or one below it, whatever document it holds now.
// A call whose document goes away returns ErrGone.
type Frame interface {
	// Call awaits jev.call in the isolated world and decodes its JSON text into result, if not nil.
	Call(ctx context.Context, result any, name string, args ...any) error
	// Child is the frame shown by the element that jev.node returns.
	Child(ctx context.Context, name string, args ...any) (Frame, error)
	// SetFiles gives files to the input that jev.node returns.
	SetFiles(ctx context.Context, paths []string, name string, args ...any) error
	// Eval awaits an expression in the page's own world. What it throws is a ScriptError.
	Eval(ctx context.Context, expression string) (json.RawMessage, error)
}

// Why a call did not finish.
var (
	ErrDialog    = errors.New("a dialog is open")
	ErrClosed    = errors.New("the tab was closed")
	ErrCrashed   = errors.New("the page or the browser crashed")
	ErrGone      = errors.New("the document went away")
	ErrNoHistory = errors.New("there is no page to go to")
)

// ScriptError is what a script threw.
type ScriptError string

func (e ScriptError) Error() string { return string(e) }

// Point is in CSS pixels from the top frame's viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is in CSS pixels from the top of the document.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Button is "left", "middle" or "right".
type Button string

// Stroke is one key pressed and released while modifiers are held.
type Stroke struct {
	// Key is a KeyboardEvent.key value: one character, or a name such as "Enter".
	Key string
	// Modifiers are among "Alt", "Control", "Meta" and "Shift".
	Modifiers []string
}

// Shot says what to capture: the viewport, unless Full or Clip is set.
type Shot struct {
	PNG  bool
	Full bool
	Clip *Box
}

// Adopter is a Context that can take over a tab that it did not open. Close leaves that tab open.
type Adopter interface {
	// Adopt finds the tab by its whole title, URL or id. With no name it is the only one.
	Adopt(ctx context.Context, name string) (Tab, error)
}

// Revealer is a Frame that can open a closed shadow root to the isolated world.
type Revealer interface {
	// RevealRoot passes each closed root in the element that jev.node returns, its own included, to the page function receiver.
	RevealRoot(ctx context.Context, receiver, name string, args ...any) (bool, error)
}
