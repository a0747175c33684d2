package bidi

import (
	"context"

	"jev/internal/browser"
)

type treeNode struct {
	SharedID string
	Value    struct {
		Mode       string
		Children   []treeNode
		ShadowRoot *treeNode
	}
}

func (n treeNode) closedRoots() (roots []object) {
	if n.Value.Mode == "closed" {
		roots = append(roots, object{"sharedId": n.SharedID})
	}
	if n.Value.ShadowRoot != nil {
		roots = append(roots, n.Value.ShadowRoot.closedRoots()...)
	}
	for _, child := range n.Value.Children {
		roots = append(roots, child.closedRoots()...)
	}
	return roots
}

// RevealRoot implements browser.Revealer.
func (f frame) RevealRoot(ctx context.Context, receiver, name string, args ...any) (bool, error) {
	expression, err := browser.Invocation("node", name, args)
	if err != nil {
		return false, err
	}
	target := object{"context": f.id, "sandbox": worldName}
	var tree struct{ Result treeNode }
	err = f.tab.call(ctx, "script.evaluate", object{
		"expression": expression, "target": target, "awaitPromise": true,
		"serializationOptions": object{"maxDomDepth": nil, "includeShadowTree": "all"},
	}, &tree)
	roots := tree.Result.closedRoots()
	if err != nil || len(roots) == 0 {
		return false, err
	}
	err = f.tab.call(ctx, "script.callFunction", object{
		"functionDeclaration": "(name, ...roots) => roots.forEach((root) => jev.node(name, [root]))",
		"arguments":           append([]object{{"type": "string", "value": receiver}}, roots...),
		"target":              target, "awaitPromise": false,
	}, nil)
	return err == nil, err
}
