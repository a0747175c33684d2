package relay

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOneOfSeveralBrowsersIsChosen(t *testing.T) {
	offered := []*Loan{{offer: offer{Name: "3831d7", Title: "Orders – Shop"}}, {offer: offer{Name: "0a11c2", Title: "Order 3831d7"}}}
	for choice, want := range map[string]string{"3831d7": "3831d7", "0a11c2": "0a11c2", "SHOP": "3831d7", "": "", "order": "", "bank": ""} {
		loan, err := choose(offered, choice)
		switch {
		case want != "" && (err != nil || loan.offer.Name != want):
			t.Errorf("%q chose %v, %v", choice, loan, err)
		case want == "" && !strings.Contains(fmt.Sprint(err), `3831d7 ("Orders – Shop"), 0a11c2`):
			t.Errorf("%q did not list them: %v", choice, err)
		}
	}
}

func TestOnlyItsUserCanReachAHost(t *testing.T) {
	// The folder is there already, open to all, and too deep for a socket's path.
	folder := filepath.Join(t.TempDir(), strings.Repeat("deep", 30))
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	fromExtension, extension := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Host(folder, fromExtension, io.Discard) }()
	for _, title := range []string{"Sign in", "Orders", "Orders"} {
		_ = writeFrame(extension, []byte(`{"offer":{"name":"a","version":"0","title":"`+title+`"}}`))
	}
	if info, _ := os.Stat(folder); info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode is %v", info.Mode())
	}
	if _, err := Dial(Address(folder, "orders")); !strings.Contains(fmt.Sprint(err), "that of another jev") {
		t.Errorf("an old extension gave %v", err)
	}
	_ = extension.Close()
	err := <-ended
	if left, _ := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("it ended with %v, and left %v", err, left)
	}
}
