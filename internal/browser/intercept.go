package browser

import "net/http"

// MaxBodySeen is how much of a request's body a Rule is shown.
const MaxBodySeen = 64 << 10

// Rule decides about requests before they leave the browser. A Context asks its rules
// in the order they were added, until one blocks the request or answers it.
type Rule struct {
	// Assets also shows it requests of the kind Other, which slows the loading of every page.
	Assets bool
	// SetsHeaders says that a Verdict may have a Header, so that an engine which cannot set one refuses the rule.
	SetsHeaders bool
	// Decide runs on a goroutine of its own for each request and each hop of a redirect. The request waits for it.
	Decide func(Outgoing) Verdict
}

// Outgoing is a request that has not left yet.
type Outgoing struct {
	Tab         Tab
	Method, URL string
	Kind        Kind
	// Top is set for the document of the tab's top frame.
	Top    bool
	Header http.Header
	// Body is the start of the body, without the contents of files.
	Body []byte
}

// Verdict is what becomes of a request. The zero value lets it go on as it is.
type Verdict struct {
	// Block fails it. A document that is blocked leaves its frame on the page that it shows.
	Block bool
	// Answer is given to the page in the site's place.
	Answer *Answer
	// Header is set on this hop of the request. Firefox cannot do that.
	Header map[string]string
}

// Answer is a response that no server sent.
type Answer struct {
	Status int
	Header map[string]string
	Body   []byte
}
