// Package modelserver holds loopback stand-ins for model services. They refuse
// whatever the documented contracts refuse, and leave the answers to their caller.
// They share no code with the clients, so that a client's mistake is not theirs too.
package modelserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

const maxBodyBytes = 32 << 20

// tokens overestimates what a tokenizer makes of JSON.
func tokens(data []byte) int { return len(data) / 3 }

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have gone.
}

// admit returns the body of a JSON POST to one of the paths, or the status that refuses it.
func admit(r *http.Request, key string, paths ...string) ([]byte, int) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	switch authorization := r.Header.Get("Authorization"); {
	case !slices.Contains(paths, r.URL.Path):
		return nil, http.StatusNotFound
	case r.Method != http.MethodPost:
		return nil, http.StatusMethodNotAllowed
	case key == "" && authorization != "", key != "" && authorization != "Bearer "+key:
		// A server with no key refuses one too: it would be some other service's.
		return nil, http.StatusUnauthorized
	case r.Header.Get("Content-Type") != "application/json":
		return nil, http.StatusUnsupportedMediaType
	case err != nil || len(body) > maxBodyBytes:
		return nil, http.StatusRequestEntityTooLarge
	}
	return body, http.StatusOK
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
