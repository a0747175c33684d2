package daemon

import (
	"encoding/json"
	"net"
	"sync"
	"time"

	"jev/internal/fault"
)

// wireVersion changes when a running session could no longer serve a newer jev's commands.
// Status and close must work across versions.
const wireVersion = 1

// Verb is what a client asks of a session.
type Verb string

// The verbs.
const (
	Describe Verb = "status"
	Close    Verb = "close"
	Pause    Verb = "pause"
	Resume   Verb = "resume"
	run      Verb = "run"
)

// Command is one command line, with what it would have found in its own process.
type Command struct {
	Args []string `json:"args"`
	Env  []string `json:"env"`
	Dir  string   `json:"dir"`
	// Terminal is set when a person can be asked on standard input.
	Terminal bool `json:"terminal"`
	Colour   bool `json:"colour"`
	// Deadline, if set, bounds the wait for the session and the command together.
	Deadline time.Time `json:"deadline,omitzero"`
}

// Status describes a running session.
type Status struct {
	Name string `json:"name"`
	// State is "idle", "busy", "paused" or "closed".
	State    string    `json:"state"`
	URL      string    `json:"url"`
	PID      int       `json:"pid"`
	LastUsed time.Time `json:"last_used"`
}

// request opens a connection. During a command, the client then sends input and interrupts.
type request struct {
	Version   int      `json:"version,omitempty"`
	Verb      Verb     `json:"verb,omitempty"`
	Command   *Command `json:"command,omitempty"`
	Stdin     []byte   `json:"stdin,omitempty"`
	Interrupt bool     `json:"interrupt,omitempty"`
}

type reply struct {
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`
	// Read asks for this many bytes of input at most, so that none is taken that the command does not want.
	Read int `json:"read,omitempty"`
	// One of these ends the connection. Closing says that the command was not started.
	Exit    *int         `json:"exit,omitempty"`
	Status  *Status      `json:"status,omitempty"`
	Error   *fault.Error `json:"error,omitempty"`
	Closing bool         `json:"closing,omitempty"`
}

// link is a stream of JSON values each way.
type link struct {
	net.Conn
	decoder *json.Decoder
	sending sync.Mutex
}

func newLink(conn net.Conn) *link { return &link{Conn: conn, decoder: json.NewDecoder(conn)} }

func (l *link) send(message any) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	return json.NewEncoder(l).Encode(message)
}

// tell sends a message whose loss the other direction will notice.
func (l *link) tell(message any) { _ = l.send(message) }
