package cdp

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"
)

// RevealRoot implements browser.Revealer.
func (f frame) RevealRoot(ctx context.Context, receiver, name string, args ...any) (bool, error) {
	var described struct {
		Node struct {
			ShadowRoots []struct {
				ShadowRootType string
				BackendNodeID  proto.DOMBackendNodeID
			}
		}
	}
	err := f.onNode(ctx, name, args, func(id proto.RuntimeRemoteObjectID) proto.Request {
		return proto.DOMDescribeNode{ObjectID: id, Depth: new(0), Pierce: true}
	}, &described)
	roots := described.Node.ShadowRoots
	if err != nil || len(roots) == 0 || roots[0].ShadowRootType != "closed" {
		return false, err
	}
	w, err := f.world(ctx, true)
	if err != nil {
		return false, err
	}
	var root proto.DOMResolveNodeResult
	if err := f.tab.call(ctx, w.session, proto.DOMResolveNode{BackendNodeID: roots[0].BackendNodeID, ExecutionContextID: w.number}, &root); err != nil {
		return false, err
	}
	handOver := fmt.Sprintf("function () { jev.node(%q, [this]) }", receiver)
	return true, f.tab.browser.conn.pipeline(ctx, w.session,
		proto.RuntimeCallFunctionOn{FunctionDeclaration: handOver, ObjectID: root.Object.ObjectID},
		proto.RuntimeReleaseObject{ObjectID: root.Object.ObjectID})
}
