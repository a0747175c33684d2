package daemon

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"jev/internal/fault"
)

// A session that is closing holds its lock until its browser has gone.
const lockWait = 10 * time.Second

// Call is a command being run for a client.
type Call struct {
	Command
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Hold returns when the session is not paused, or the call has ended.
	Hold func()
}

// Outcome is how a call ended.
type Outcome struct {
	Exit int
	URL  string
	// Keep is how long to wait for the next command. With 0, the session ends.
	Keep time.Duration
}

// Host owns the browser. Its methods are called one at a time.
type Host interface {
	Run(context.Context, Call) Outcome
	Close()
}

type server struct {
	host Host
	stop context.CancelFunc
	// turn is held while a command runs; closed is closed once the host is.
	turn, closed chan struct{}

	mu      sync.Mutex
	status  Status
	keep    time.Duration
	idle    *time.Timer
	resumed chan struct{} // nil unless paused
}

// Serve runs the session until it is closed, idle for too long, or ctx ends.
// It returns at once if the session is already served.
func Serve(ctx context.Context, place Place, host Host) error {
	listener, release, err := claim(ctx, place)
	if listener == nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		host: host, stop: stop, turn: make(chan struct{}, 1), closed: make(chan struct{}),
		status: Status{Name: place.name, PID: os.Getpid(), LastUsed: time.Now()}, keep: startWait,
	}
	s.idle = time.AfterFunc(s.keep, stop)
	context.AfterFunc(ctx, func() { listener.Close() })

	var clients sync.WaitGroup
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		clients.Go(func() { s.answer(ctx, newLink(conn)) })
	}
	stop()
	s.turn <- struct{}{}
	host.Close()
	release()
	close(s.closed)
	clients.Wait()
	return nil
}

// claim returns no listener if another process serves the place.
func claim(ctx context.Context, place Place) (listener net.Listener, release func(), err error) {
	if err := place.prepare(); err != nil {
		return nil, nil, err
	}
	lock := flock.New(place.file(".lock"))
	for deadline := time.Now().Add(lockWait); ; time.Sleep(pollEvery) {
		locked, err := lock.TryLock()
		if locked {
			break
		}
		if _, absent := place.Ask(ctx, Describe); err != nil || absent == nil {
			return nil, nil, err
		}
		if time.Now().After(deadline) {
			return nil, nil, errors.New("another process holds the session and does not answer")
		}
	}
	release = func() {
		os.Remove(place.file(socketSuffix))
		lock.Close()
	}
	os.Remove(place.file(socketSuffix))
	if listener, err = viaSocket(place, func(path string) (net.Listener, error) { return net.Listen("unix", path) }); err != nil {
		release()
	}
	return listener, release, err
}

func (s *server) answer(ctx context.Context, client *link) {
	defer client.Close()
	// A client that is suspended must not keep a closing session alive.
	defer context.AfterFunc(ctx, func() { _ = client.SetDeadline(time.Now().Add(lockWait)) })()
	var first request
	if client.decoder.Decode(&first) != nil {
		return
	}
	switch first.Verb {
	case run:
		client.tell(s.run(ctx, client, first))
		return
	case Close:
		s.stop()
		<-s.closed
	case Pause, Resume:
		s.setPaused(first.Verb == Pause)
	}
	client.tell(reply{Status: s.describe(ctx)})
}

func (s *server) describe(ctx context.Context) *Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	switch {
	case ctx.Err() != nil:
		status.State = "closed"
	case s.resumed != nil:
		status.State = "paused"
	case len(s.turn) > 0:
		status.State = "busy"
	default:
		status.State = "idle"
	}
	return &status
}

func (s *server) setPaused(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case paused && s.resumed == nil:
		s.resumed = make(chan struct{})
		s.idle.Stop()
	case !paused && s.resumed != nil:
		close(s.resumed)
		s.resumed = nil
		if len(s.turn) == 0 {
			s.idle.Reset(s.keep)
		}
	}
}

func (s *server) hold(ctx context.Context) {
	s.mu.Lock()
	resumed := s.resumed
	s.mu.Unlock()
	if resumed != nil {
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
}

func (s *server) run(session context.Context, client *link, first request) reply {
	status := s.describe(session)
	switch {
	case first.Version != wireVersion || first.Command == nil:
		return reply{Error: fault.New(fault.Unsupported, "another version of jev started the session %s", status.Name).
			WithHint("run jev session close %s, and start it again", status.Name)}
	case status.State == "paused":
		return reply{Error: fault.New(fault.NeedsPerson, "the session %s is paused: nothing was done", status.Name).
			WithHint("run jev session resume %s", status.Name)}
	}
	ctx, interrupt := context.WithCancel(session)
	defer interrupt()
	input := make(chan []byte, 1)
	go listen(client, input, interrupt)

	if deadline := first.Command.Deadline; !deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		s.hold(ctx)
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return reply{Error: fault.New(fault.Timeout, "the time ran out while waiting for the session %s; nothing was sent", status.Name).
			WithHint("another command is using it: wait for that to end, or raise --timeout")}
	}
	if ctx.Err() != nil {
		return reply{Closing: session.Err() != nil, Error: fault.From(ctx.Err(), fault.Canceled)}
	}
	s.idle.Stop()
	outcome := s.host.Run(ctx, Call{
		Command: *first.Command,
		Stdin:   remoteInput{ctx, client, input},
		Stdout:  output(func(p []byte) error { return client.send(reply{Stdout: p}) }),
		Stderr:  output(func(p []byte) error { return client.send(reply{Stderr: p}) }),
		Hold:    func() { s.hold(ctx) },
	})
	s.rest(outcome)
	return reply{Exit: &outcome.Exit}
}

// rest starts the wait for the next command.
func (s *server) rest(outcome Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.URL, s.status.LastUsed, s.keep = outcome.URL, time.Now(), outcome.Keep
	if s.keep == 0 {
		s.stop()
	} else if s.resumed == nil {
		s.idle.Reset(s.keep)
	}
}

// listen interrupts the command when the client says so, or goes away.
func listen(client *link, input chan<- []byte, interrupt func()) {
	defer interrupt()
	for {
		var next request
		if client.decoder.Decode(&next) != nil || next.Interrupt {
			return
		}
		input <- next.Stdin
	}
}

type output func([]byte) error

func (send output) Write(p []byte) (int, error) { return len(p), send(p) }

type remoteInput struct {
	ctx    context.Context
	client *link
	chunks <-chan []byte
}

func (r remoteInput) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	r.client.tell(reply{Read: len(p)})
	select {
	case chunk := <-r.chunks:
		if len(chunk) == 0 {
			return 0, io.EOF
		}
		return copy(p, chunk), nil
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
