package cdp

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// treeNode leaves out the documents of frames, which have worlds of their own.
type treeNode struct {
	ShadowRootType        string
	BackendNodeID         proto.DOMBackendNodeID
	Children, ShadowRoots []treeNode
}

func (n treeNode) closedRoots() (roots []proto.DOMBackendNodeID) {
	if n.ShadowRootType == "closed" {
		roots = append(roots, n.BackendNodeID)
	}
	for _, below := range slices.Concat(n.ShadowRoots, n.Children) {
		roots = append(roots, below.closedRoots()...)
	}
	return roots
}

// RevealRoot implements browser.Revealer.
func (f frame) RevealRoot(ctx context.Context, receiver, name string, args ...any) (bool, error) {
	// Chromium cannot send a reply that is nested much deeper.
	const depth = 60
	var described struct{ Node treeNode }
	err := f.onNode(ctx, name, args, func(id proto.RuntimeRemoteObjectID) proto.Request {
		return proto.DOMDescribeNode{ObjectID: id, Depth: new(depth), Pierce: true}
	}, &described)
	roots := described.Node.closedRoots()
	if err != nil || len(roots) == 0 {
		return false, err
	}
	w, err := f.world(ctx, true)
	if err != nil {
		return false, err
	}
	handOver := fmt.Sprintf("function () { jev.node(%q, [this]) }", receiver)
	var requests []proto.Request
	for _, id := range roots {
		var root proto.DOMResolveNodeResult
		if err := f.tab.call(ctx, w.session, proto.DOMResolveNode{BackendNodeID: id, ExecutionContextID: w.number}, &root); err != nil {
			return false, err
		}
		requests = append(requests,
			proto.RuntimeCallFunctionOn{FunctionDeclaration: handOver, ObjectID: root.Object.ObjectID},
			proto.RuntimeReleaseObject{ObjectID: root.Object.ObjectID})
	}
	return true, f.tab.browser.conn.pipeline(ctx, w.session, requests...)
}
