package agent

import "testing"

func TestPoolReplacesADeadBrowser(t *testing.T) {
	pool := NewPool(Options{})
	defer pool.Close()
	first, err := pool.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := first.browser.engine.Close(); err != nil {
		t.Fatal(err)
	}
	second, err := pool.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	if first.Alive() || !second.Alive() {
		t.Errorf("alive: the first %v, the second %v", first.Alive(), second.Alive())
	}
}
