package relay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jev/internal/fault"
)

const (
	scheme    = "my-tab:"
	lendHint  = "click jev's extension on a tab and press Lend; jev extension install says how to add it"
	offerWait = 5 * time.Second
)

// Address stands for a lent tab where a running browser's address would. The choice,
// a browser's name or a part of the tab's title, may be empty if only one is lent.
func Address(folder, choice string) string {
	return scheme + url.Values{"folder": {folder}, "choice": {choice}}.Encode()
}

// IsAddress reports whether Address made it.
func IsAddress(address string) bool { return strings.HasPrefix(address, scheme) }

// Loan is an engine.Transport to a lent tab.
type Loan struct {
	// Address reaches this browser again, and no other.
	Address string

	offer offer
	conn  net.Conn
	input *bufio.Reader
}

// Dial takes up the one offer that fits the address.
func Dial(address string) (*Loan, error) {
	query, _ := url.ParseQuery(strings.TrimPrefix(address, scheme))
	offered := offersIn(query.Get("folder"))
	chosen, err := choose(offered, query.Get("choice"))
	if err == nil {
		err = chosen.takeUp()
	}
	for _, loan := range offered {
		if loan != chosen || err != nil {
			_ = loan.Close()
		}
	}
	return chosen, err
}

func offersIn(folder string) (offered []*Loan) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		conn, err := viaShortPath(path, func(path string) (net.Conn, error) { return net.Dial("unix", path) })
		if err != nil {
			// A host that was killed leaves its socket behind.
			continue
		}
		loan := &Loan{conn: conn, input: bufio.NewReaderSize(conn, 64<<10)}
		_ = conn.SetDeadline(time.Now().Add(offerWait))
		described, err := readFrame(loan.input)
		if err != nil || json.Unmarshal(described, &loan.offer) != nil {
			_ = conn.Close()
			continue
		}
		loan.Address = Address(folder, loan.offer.Name)
		offered = append(offered, loan)
	}
	return offered
}

func choose(offered []*Loan, choice string) (*Loan, error) {
	if len(offered) == 0 {
		return nil, fault.New(fault.BrowserUnavailable, "no tab is lent").WithHint(lendHint)
	}
	var named, titled []*Loan
	var list []string
	for _, loan := range offered {
		list = append(list, fmt.Sprintf("%s (%.80q)", loan.offer.Name, loan.offer.Title))
		if loan.offer.Name == choice {
			named = append(named, loan)
		}
		if strings.Contains(strings.ToLower(loan.offer.Title), strings.ToLower(choice)) {
			titled = append(titled, loan)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(titled) == 1:
		return titled[0], nil
	case len(titled) == 0:
		return nil, fault.New(fault.BrowserUnavailable, "no lent tab fits %q; these are lent: %s", choice, strings.Join(list, ", ")).
			WithHint("lend it again, or choose one of these with --my-tab=NAME")
	}
	return nil, fault.New(fault.BadInput, "%d browsers lend a tab: %s", len(offered), strings.Join(list, ", ")).
		WithHint("choose one with --my-tab=NAME, by its name or a part of its title")
}

func (l *Loan) takeUp() error {
	if l.offer.Version != manifest().Version {
		return fault.New(fault.BrowserUnavailable, "the extension is that of another jev").
			WithHint("run jev extension install, and reload the extension at chrome://extensions")
	}
	_ = l.Send([]byte("{}"))
	// What comes before the welcome was meant for the jev before this one.
	for {
		message, err := l.Read()
		if err != nil {
			return err
		}
		var welcome struct {
			Method string
			Params struct{ Paused bool }
		}
		if json.Unmarshal(message, &welcome) != nil || welcome.Method != "Jev.welcome" {
			continue
		}
		if welcome.Params.Paused {
			return fault.New(fault.BrowserUnavailable, "the lent tab is paused").WithHint("press Go on in jev's extension")
		}
		return l.conn.SetDeadline(time.Time{})
	}
}

// Send implements engine.Transport.
func (l *Loan) Send(message []byte) error { return writeFrame(l.conn, message) }

// Read implements engine.Transport. Its error says how the tab was lost.
func (l *Loan) Read() ([]byte, error) {
	message, err := readFrame(l.input)
	if err != nil {
		return nil, lost("")
	}
	if bytes.HasPrefix(message, []byte(`{"method":"Jev.lost"`)) {
		var notice struct{ Params struct{ Reason string } }
		_ = json.Unmarshal(message, &notice)
		return nil, lost(notice.Params.Reason)
	}
	return message, nil
}

// Close leaves the tab lent, for the next command.
func (l *Loan) Close() error { return l.conn.Close() }

func lost(reason string) error {
	message := "the browser that lent the tab has quit, or its extension was switched off"
	hint := "check what was done, and lend a tab again"
	switch reason {
	case "takenBack":
		message = "the lent tab was taken back"
	case "closed":
		message = "the lent tab was closed"
	case "cancelled":
		message = "Cancel was pressed on the browser's debugging bar, which ends the loan of the tab"
	case "barred":
		message = "the lent tab showed what extensions may not touch: a page of the browser, or a frame of another extension"
		hint = "lend it again on a web page; if a password manager draws on that page, switch it off for the site"
	case "busy":
		message, hint = "another jev is working in the lent tab", "wait for it; jev session list shows the sessions that are open"
	}
	return fault.New(fault.BrowserUnavailable, "%s", message).WithHint("%s", hint)
}
