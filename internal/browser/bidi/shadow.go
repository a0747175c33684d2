package bidi

import (
	"context"
	"encoding/json"
)

// RevealRoot implements browser.Revealer.
func (f frame) RevealRoot(ctx context.Context, receiver, name string, args ...any) (bool, error) {
	host, err := f.invoke(ctx, "node", name, args, "")
	var node struct {
		ShadowRoot struct {
			SharedID string
			Value    struct{ Mode string }
		}
	}
	if _ = json.Unmarshal(host.Value, &node); err != nil || node.ShadowRoot.Value.Mode != "closed" {
		return false, err
	}
	err = f.tab.call(ctx, "script.callFunction", object{
		"functionDeclaration": "(name, root) => void jev.node(name, [root])", "awaitPromise": false, "target": object{"context": f.id, "sandbox": worldName},
		"arguments": []object{{"type": "string", "value": receiver}, {"sharedId": node.ShadowRoot.SharedID}},
	}, nil)
	return err == nil, err
}
