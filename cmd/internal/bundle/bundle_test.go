package bundle

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"testing/fstest"
)

func TestABundleKnowsItsValuesAndNeedsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS("flows", fstest.MapFS{
		"main.yaml": {Data: []byte(`steps:
  - {op: call, macro: parts/find.yaml, params: {term: '{{who}}'}}
  - {op: type, name: Note, text: '{{found}} {{note}}'}
  - {op: each, as: line, do: [{op: get, role: status, as: inner}, {op: emit, values: {b: '{{line.B}}', a: '{{inner}}'}}]}`)},
		"parts/find.yaml": {Data: []byte(`{secrets: [pin], steps: [
  {op: type, name: Find, text: '{{term}} {{year}} {{pin}}'}, {op: get, role: status, as: found}, {op: call, macro: ./find.yaml}]}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	source := Source{Home: os.DevNull}
	macro, err := source.Find(t.Context(), "flows/main.yaml", 0)
	if err != nil {
		t.Fatal(err)
	}
	gathered, err := source.Gather(t.Context(), macro, "")
	data, _ := json.Marshal(gathered)
	var b Bundle
	if err != nil || os.RemoveAll("flows") != nil || json.Unmarshal(data, &b) != nil {
		t.Fatal(err)
	}
	const want = "[who note year] [pin] [found] [b a]"
	if got := fmt.Sprint(b.ParamNames(), b.Secrets(), b.Outputs(), b.RecordColumns()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if called, err := b.Load(t.Context(), "parts/find.yaml", b.Macro); called.Name != "find" {
		t.Errorf("it calls %q, %v", called.Name, err)
	}
}
