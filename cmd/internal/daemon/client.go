package daemon

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"jev/internal/fault"
)

const (
	startWait = 30 * time.Second
	pollEvery = 5 * time.Millisecond
)

// Streams are a client's standard input and outputs.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

func (p Place) dial() (*link, error) {
	conn, err := viaSocket(p, func(path string) (net.Conn, error) { return net.Dial("unix", path) })
	if err != nil {
		return nil, fault.New(fault.NotFound, "no session named %s is running", p.name).
			WithHint("jev session list shows the sessions; --session %s with --url starts this one", p.name)
	}
	return newLink(conn), nil
}

// Ask sends one verb to a running session. It fails with not_found if there is none.
func (p Place) Ask(ctx context.Context, verb Verb) (Status, error) {
	session, err := p.dial()
	if err != nil {
		return Status{}, err
	}
	defer session.Close()
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	defer context.AfterFunc(ctx, func() { session.Close() })()
	session.tell(request{Version: wireVersion, Verb: verb})
	var answer reply
	if session.decoder.Decode(&answer) != nil || answer.Status == nil {
		return Status{}, p.lost()
	}
	return *answer.Status, nil
}

// Run runs a command in the session and returns its exit code. If the session
// is not running, it is started by serve, a command line that must call Serve.
func (p Place) Run(ctx context.Context, command Command, streams Streams, serve []string) (int, error) {
	for {
		session, err := p.dial()
		if err != nil {
			if session, err = p.start(ctx, serve, command.Env); err != nil {
				return 0, err
			}
		}
		switch last := relay(ctx, session, command, streams); {
		case last.Exit != nil:
			return *last.Exit, nil
		case last.Closing:
		case last.Error != nil:
			return 0, last.Error
		default:
			return 0, p.lost()
		}
	}
}

// relay returns the reply that ends the command, or an empty one if the session went away.
func relay(ctx context.Context, session *link, command Command, streams Streams) reply {
	defer session.Close()
	session.tell(request{Version: wireVersion, Verb: run, Command: &command})
	// An interrupted command still reports the steps that it took.
	defer context.AfterFunc(ctx, func() { session.tell(request{Interrupt: true}) })()
	for {
		var next reply
		switch err := session.decoder.Decode(&next); {
		case err != nil || next.Exit != nil || next.Error != nil:
			return next
		case next.Read > 0:
			go func() {
				chunk := make([]byte, next.Read)
				n, _ := io.ReadAtLeast(streams.Stdin, chunk, 1)
				session.tell(request{Stdin: chunk[:n]})
			}()
		case next.Stdout != nil:
			_, _ = streams.Stdout.Write(next.Stdout)
		default:
			_, _ = streams.Stderr.Write(next.Stderr)
		}
	}
}

func (p Place) start(ctx context.Context, serve, env []string) (*link, error) {
	if err := p.prepare(); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(p.file(".log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, p.notStarted(err)
	}
	defer log.Close()
	process := exec.Command(serve[0], serve[1:]...)
	process.Env, process.Stderr, process.SysProcAttr = env, log, detached()
	if err := process.Start(); err != nil {
		return nil, p.notStarted(err)
	}
	failed := make(chan struct{})
	go func() {
		// It ends without an error when another process has just started the session.
		if process.Wait() != nil {
			close(failed)
		}
	}()
	for deadline := time.After(startWait); ; {
		select {
		case <-time.After(pollEvery):
			if session, err := p.dial(); err == nil {
				return session, nil
			}
		case <-failed:
			said, _ := os.ReadFile(p.file(".log"))
			return nil, p.notStarted(errors.New(strings.TrimSpace(string(said))))
		case <-deadline:
			return nil, p.notStarted(errors.New("it did not answer in time"))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p Place) notStarted(cause error) error {
	return fault.New(fault.BrowserUnavailable, "the session %s did not start: %v", p.name, cause).
		WithHint("check that JEV_HOME is on a local disk, or leave out --session")
}

func (p Place) lost() error {
	return fault.New(fault.BrowserUnavailable, "the session %s ended without an answer", p.name).
		WithHint("some ops may have run, so look at the site before you repeat them; %s may say why", p.file(".log"))
}
