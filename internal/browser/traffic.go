package browser

import (
	"slices"
	"strings"
	"time"
)

// Kind is what a request is for.
type Kind int

// The kinds.
const (
	// Other is a script, a style, an image, a CORS preflight and the like.
	Other Kind = iota
	// Document is a page or a frame, and so also a form that is sent.
	Document
	// Fetch is fetch() or XMLHttpRequest, from the page or one of its workers.
	Fetch
	// Beacon is sendBeacon() or a link's ping.
	Beacon
)

// Exchange is a request and what came of it. Each hop of a redirect is an exchange of its own.
type Exchange struct {
	// ID is the same for all hops of a redirect, and Hop counts them from 0.
	ID  string
	Hop int

	Method, URL string
	Kind        Kind
	// Type is the finer name that DevTools shows, such as "xhr" or "stylesheet".
	Type string
	// Top is set for the document of the tab's top frame.
	Top bool

	// Answered is when the response's headers came. It and Ended are zero until then.
	// Chromium may never end a fetch whose body the page does not read.
	Started, Answered, Ended time.Time
	// Status is 0 until an answer comes.
	Status    int
	MediaType string
	// Header and AnswerHeader are kept only with Options.KeepHeaders.
	Header, AnswerHeader map[string]string
	// Failure is the browser's error. With a Status, only the body was cut short.
	Failure string
	// ByProxy is set when jev's proxy answered in the site's place.
	ByProxy bool
	// Abandoned is set when the page was left before the request ended. The site may still have got it.
	Abandoned bool
}

// Pending reports whether the exchange has yet to end.
func (x Exchange) Pending() bool { return x.Ended.IsZero() }

// SocketFrame is a WebSocket message, without its content. Firefox tells of none.
type SocketFrame struct {
	At   time.Time
	Sent bool
}

const (
	maxExchanges    = 1000
	maxSocketFrames = 200
	// maxLogged is far more than is ever shown, so that no secret is cut in half before it is scrubbed.
	maxLogged = 20 << 10
)

// traffic keeps assets apart, so that a page full of images does not push a save out.
type traffic struct {
	calls, assets []*Exchange
	// latest has the last hop of each exchange that is kept.
	latest map[string]*Exchange
	frames []SocketFrame
}

// Clip bounds a text that a page controls before it is kept.
func Clip(text string) string { return strings.Clone(text[:min(len(text), maxLogged)]) }

// KeepLatest appends to a list that holds at most limit items.
func KeepLatest[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)-limit+1):], item)
}

// Asked notes a request. One with the ID of an earlier one is its next hop.
func (t *Tracker) Asked(x Exchange) {
	x.Started, x.URL = time.Now(), Clip(x.URL)
	t.Update(func(*State) {
		if before := t.traffic.latest[x.ID]; before != nil {
			x.Hop = before.Hop + 1
			if before.Pending() {
				before.Ended = x.Started
			}
		}
		list := &t.traffic.calls
		if x.Kind == Other {
			list = &t.traffic.assets
		}
		if len(*list) == maxExchanges && t.traffic.latest[(*list)[0].ID] == (*list)[0] {
			delete(t.traffic.latest, (*list)[0].ID)
		}
		*list = KeepLatest(*list, &x, maxExchanges)
		t.traffic.latest[x.ID] = &x
	})
}

// Answered notes a response's headers.
func (t *Tracker) Answered(id string, status int, mediaType string, byProxy bool) {
	t.changeExchange(id, func(x *Exchange) {
		x.Answered, x.Status, x.MediaType, x.ByProxy = time.Now(), status, mediaType, byProxy
	})
}

// AnsweredWith keeps the headers of the response.
func (t *Tracker) AnsweredWith(id string, header map[string]string) {
	t.changeExchange(id, func(x *Exchange) { x.AnswerHeader = header })
}

// Ended notes that an exchange is over, and returns it.
func (t *Tracker) Ended(id, failure string) (ended Exchange) {
	t.changeExchange(id, func(x *Exchange) {
		// The error page that follows a failure finishes loading under the same id.
		if x.Failure == "" {
			x.Ended, x.Failure = time.Now(), failure
			x.Abandoned = x.Abandoned && failure != ""
		}
		ended = *x
	})
	return ended
}

func (t *Tracker) changeExchange(id string, change func(*Exchange)) {
	t.Update(func(*State) {
		if x := t.traffic.latest[id]; x != nil {
			change(x)
		}
	})
}

// abandon ends the exchanges of a document that is gone: the browser may say no more about them.
func (tr *traffic) abandon() {
	now := time.Now()
	for _, x := range tr.latest {
		if x.Pending() && !x.Top {
			x.Ended, x.Abandoned = now, true
		}
	}
}

// Exchanges lists those that started at or after a moment, oldest first. Await wakes when one changes.
func (t *Tracker) Exchanges(since time.Time) []Exchange {
	t.mu.Lock()
	defer t.mu.Unlock()
	var list []Exchange
	for _, kept := range [][]*Exchange{t.traffic.calls, t.traffic.assets} {
		first, _ := slices.BinarySearchFunc(kept, since, func(x *Exchange, at time.Time) int { return x.Started.Compare(at) })
		for _, x := range kept[first:] {
			list = append(list, *x)
		}
	}
	slices.SortStableFunc(list, func(a, b Exchange) int { return a.Started.Compare(b.Started) })
	return list
}

// SocketMoved notes a WebSocket message.
func (t *Tracker) SocketMoved(sent bool) {
	t.Update(func(*State) {
		t.traffic.frames = KeepLatest(t.traffic.frames, SocketFrame{time.Now(), sent}, maxSocketFrames)
	})
}

// SocketFrames lists the messages from a moment on, oldest first.
func (t *Tracker) SocketFrames(since time.Time) []SocketFrame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.traffic.frames), func(f SocketFrame) bool { return f.At.Before(since) })
}
