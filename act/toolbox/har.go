package toolbox

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/text/lazy"
	"jev/observe"
)

// unknown is HAR's size of what was not measured.
const unknown = -1

var credentialName = lazy.Compile("(?i)csrf|xsrf|" + credentialWords)

type object = map[string]any

// harEntry is one request in HAR 1.2: http://www.softwareishard.com/blog/har-12-spec/
type harEntry struct {
	started time.Time
	fields  object
}

// entryOf leaves out bodies and cookies: no rule could find every credential in those.
func entryOf(x browser.Exchange, scrub func(string) string) harEntry {
	address, query := scrub(x.URL), []object{}
	if parsed, err := url.Parse(address); err == nil {
		values := parsed.Query()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				query = append(query, object{"name": name, "value": value})
			}
		}
	}
	// The mark of a hidden value must not spoil the address.
	address = strings.ReplaceAll(address, observe.Hidden, url.PathEscape(observe.Hidden))
	milliseconds := func(from, to time.Time) float64 { return float64(max(0, to.Sub(from).Microseconds())) / 1000 }
	answered := cmp.Or(x.Answered, x.Ended, x.Started)
	wait, receive := milliseconds(x.Started, answered), milliseconds(answered, cmp.Or(x.Ended, answered))
	var redirect string
	for name, value := range x.AnswerHeader {
		if strings.EqualFold(name, "Location") {
			redirect = scrub(value)
		}
	}
	return harEntry{x.Started, object{
		"startedDateTime": x.Started.UTC().Format("2006-01-02T15:04:05.000Z"), "time": wait + receive,
		"request": object{
			"method": x.Method, "url": address, "httpVersion": "", "cookies": []object{}, "headers": harHeaders(x.Header, scrub),
			"queryString": query, "headersSize": unknown, "bodySize": unknown,
		},
		"response": object{
			"status": x.Status, "statusText": http.StatusText(x.Status), "httpVersion": "", "cookies": []object{},
			"headers": harHeaders(x.AnswerHeader, scrub), "content": object{"size": unknown, "mimeType": scrub(x.MediaType)},
			"redirectURL": redirect, "headersSize": unknown, "bodySize": unknown, "_error": x.Failure,
		},
		"cache": object{}, "timings": object{"send": 0, "wait": wait, "receive": receive}, "_resourceType": x.Type,
	}}
}

func harHeaders(header map[string]string, scrub func(string) string) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := scrub(header[name])
		if credentialName.MatchString(name) {
			value = observe.Hidden
		}
		list = append(list, object{"name": scrub(name), "value": value})
	}
	return list
}

func writeHAR(path string, entries []harEntry) error {
	slices.SortFunc(entries, func(a, b harEntry) int { return a.started.Compare(b.started) })
	list := []object{}
	for _, entry := range entries {
		list = append(list, entry.fields)
	}
	creator := object{"name": "jev", "version": ""}
	if build, known := debug.ReadBuildInfo(); known {
		creator["version"] = build.Main.Version
	}
	data, err := json.MarshalIndent(object{"log": object{"version": "1.2", "creator": creator, "entries": list}}, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
