package act

// Receipt is what the site made of an op. It holds no body, header or query string.
type Receipt struct {
	// Requests are the site's own writes that the op started, and the page that it led to.
	Requests []Request `json:"requests,omitempty"`
	// Messages came while the op ran, whether or not they stayed.
	Messages []Message `json:"messages,omitempty"`
	// Landed is the path of the page that the op led to, if that is another.
	Landed string `json:"landed,omitempty"`
	// Accepted is set when the site took a write, and nothing speaks against it.
	Accepted bool `json:"accepted,omitempty"`
}

// Request is one exchange with the site.
type Request struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Status is 0 for one that got no answer. Failure then says why, unless it is still on its way.
	Status  int    `json:"status"`
	Failure string `json:"failure,omitempty"`
}

// Message is something that the page said.
type Message struct {
	// Kind is "error", "invalid" for a field's, "alert" for a native one, or "status".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Acceptance is what a macro remembers of a step's receipt, and holds a replay to.
type Acceptance struct {
	// Write is set when the site accepted a write.
	Write bool `json:"write,omitempty"`
	// Page is the kind of page that it led to: "." for the same one, or a path
	// with :id for a number or a code, and * for a part that came from a value.
	Page string `json:"page,omitempty"`
}
