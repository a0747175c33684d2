package confirm

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// commandKey names a field whose value tells the server what to do.
	commandKey = regexp.MustCompile(`(?i)^_*(method|action|act|a|do|op|operation|cmd|command|task|intent|mode)$`)
	// jsonCommand finds the same in a JSON-RPC call, and graphMutation the first field of a GraphQL mutation.
	jsonCommand   = regexp.MustCompile(`(?i)^\s*\[?\s*\{(?:[^{}]|\{[^{}]*\})*?"_?(?:method|action|op|cmd|command)"\s*:\s*"([\w./-]+)"`)
	graphMutation = regexp.MustCompile(`"query"\s*:\s*"(?:\s|\\n)*mutation\b[^{]*\{(?:\s|\\n)*(?:\w+\s*:\s*)?(\w+)`)
	// formPart finds a short field of a multipart form.
	formPart  = regexp.MustCompile(`(?i)form-data; name="(\w+)"\r\n\r\n([^\r]{1,80})\r\n`)
	overrides = []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override"}
)

// Deletes reports whether a request that is about to leave the browser would
// delete something that matters. The body may be cut short, or missing.
func (g *Gate) Deletes(method, address string, header http.Header, body string) bool {
	w := g.words
	if len(g.patterns) > 0 || w.isSlightAddress(address) {
		return false
	}
	overridden := func(name string) bool { return strings.EqualFold(header.Get(name), http.MethodDelete) }
	switch {
	case strings.EqualFold(method, http.MethodDelete) || slices.ContainsFunc(overrides, overridden):
		return true
	case method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions:
		return false
	case w.byAddress(address, true).stake == deletes:
		return true
	}
	for _, pattern := range []*regexp.Regexp{jsonCommand, graphMutation} {
		if match := pattern.FindStringSubmatch(body); match != nil {
			return w.ofCode(match[1], false) == deletes
		}
	}
	fields, _ := url.ParseQuery(body)
	for _, part := range formPart.FindAllStringSubmatch(body, -1) {
		fields.Add(part[1], part[2])
	}
	for key, values := range fields {
		if commandKey.MatchString(key) && w.ofCode(values[0], false) == deletes {
			return true
		}
	}
	return false
}

// byAddress judges an address by the verb in its path or query. sends is set unless it is merely opened.
func (w *words) byAddress(address string, sends bool) finding {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Opaque != "" || w.isSlightAddress(address) {
		return finding{}
	}
	for key, values := range parsed.Query() {
		command := key
		if commandKey.MatchString(key) {
			command = strings.Join(values, " ")
		} else if slices.Contains([]string{"0", "false", "no"}, values[0]) || !w.codeDeletes.starts(readIdentifier(key)) {
			continue
		}
		if found := w.ofCode(command, sends); found != nothing {
			return found.because("it would send %.60q", key+"="+values[0])
		}
	}
	segments := strings.Split(strings.Trim(parsed.Path, "/"), "/")
	if !sends && slices.ContainsFunc(segments[:len(segments)-1], w.namesReading) {
		return finding{}
	}
	for i, segment := range segments {
		// The verb comes last, or before the one thing that it is done to, unless it is marked as no name.
		if i < len(segments)-2 && !strings.HasPrefix(segment, "_") {
			continue
		}
		name := strings.TrimSuffix(segment, path.Ext(segment))
		if found := w.ofCode(name, sends); found != nothing && (sends || readIdentifier(name).wordCount() <= 2) {
			return found.because("its address says %.60q", segment)
		}
	}
	return finding{}
}

func (w *words) namesReading(segment string) bool {
	said := readIdentifier(segment)
	return said.wordCount() == 1 && w.codeReads.in(said)
}

// ofCode judges an identifier such as "deleteUser" or "torrent-remove". A longer one is a title.
func (w *words) ofCode(identifier string, sends bool) stake {
	const maxWords = 4
	said := readIdentifier(strings.ReplaceAll(identifier, ".", " "))
	switch {
	case said.wordCount() > maxWords || w.codeSlight.in(said):
		return nothing
	case w.codeDeletes.in(said):
		return deletes
	case sends && w.codeCommits.in(said):
		return grave
	}
	return nothing
}

// isSlightAddress is true of the address of a cart's line, a lock or a like.
func (w *words) isSlightAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	segments := strings.Split(strings.Trim(parsed.Path, "/"), "/")
	for i, segment := range segments {
		said := readIdentifier(segment)
		// "session" is the caller's own only at the end: /session/7 is somebody's.
		isOthers := i < len(segments)-1 && strings.EqualFold(segment, "session")
		if i >= len(segments)-3 && said.wordCount() == 1 && w.codeSlight.in(said) && !isOthers {
			return true
		}
	}
	return false
}
