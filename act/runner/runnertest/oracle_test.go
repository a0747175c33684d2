//go:build apps

package runnertest_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"jev/act"
	"jev/act/runner/runnertest"
	"jev/internal/browser/cdp"
	"jev/observe"
)

type axNode struct {
	Ignored          bool
	Role, Name       struct{ Value string }
	BackendDOMNodeID int
}

var interactiveRoles = strings.Fields(`button link textbox searchbox combobox checkbox radio switch tab menuitem
	menuitemcheckbox menuitemradio option treeitem spinbutton slider listbox DisclosureTriangle`)

// sameRoles are Chromium's own names for what ARIA has no role for.
var sameRoles = map[string]string{"DisclosureTriangle": "button", "Date": "textbox", "InputTime": "textbox", "DateTime": "textbox"}

// A node is visible if it is drawn, not transparent, over 3 px each way, and not parked off the page or clipped away.
const isVisible = `function () {
	if (!this.checkVisibility?.({ visibilityProperty: true, opacityProperty: true }) || this.closest("select") && this.localName !== "select") return false;
	// The parts of a date input count as the one field.
	if (this.getRootNode().host?.localName === "input") return false;
	return new Promise((resolve) => {
		this.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
		new IntersectionObserver(([{ intersectionRect: box }], self) => { self.disconnect(); resolve(box.width > 3 && box.height > 3); }).observe(this);
	});
}`

type tally struct{ visible, held, compared, roles, names, unnamed, namedByUs int }

// TestTableAgreesWithChromium scores the table against the accessibility tree. Run it with `make apps`.
func TestTableAgreesWithChromium(t *testing.T) {
	runner := startRunner(t)
	django, gitea, widgets := os.Getenv("DJANGO_URL")+"/admin/", os.Getenv("GITEA_URL"), os.Getenv("WIDGETS_URL")+"/widgets/"
	signIn := func(field, user string) []act.Op {
		return []act.Op{
			{Op: "type", Target: observe.Target{Name: field}, Text: user},
			{Op: "type", Target: observe.Target{Name: "Password"}, Text: os.Getenv("APP_PASSWORD"), Submit: true},
		}
	}
	nav := func(url string) []act.Op { return []act.Op{{Op: "nav", URL: url}} }
	press := func(op, role, name string) []act.Op {
		return []act.Op{{Op: op, Target: observe.Target{Role: role, Name: name}}}
	}
	var total tally
	pages := [][]act.Op{
		nav(django), signIn("Username", "admin"), nav(django + "auth/group/add/"), nav(django + "auth/user/"), nav(django + "auth/user/1/change/"),
		nav(gitea + "/user/login"), signIn("Username or Email Address", "ada"), nav(gitea + "/repo/create"), nav(gitea + "/ada/notes"),
		nav(gitea + "/ada/notes/issues/new"), nav(gitea + "/ada/notes/issues/1"), nav(gitea + "/ada/notes/_new/main/"), nav(gitea + "/ada/notes/settings"),
		nav(os.Getenv("NODE_RED_URL")), press("click", "link", "bars"),
		nav(widgets + "mui.html"), press("click", "combobox", "Size"), nav(widgets + "antd.html"), press("click", "textbox", "Day"),
		nav(widgets + "shoelace.html"), press("click", "combobox", "Colour"), nav(widgets + "classic.html"), press("click", "textbox", "Arrival"),
	}
	for _, ops := range pages {
		for _, op := range ops {
			do(t, runner, op)
		}
		total.add(t, runner)
	}
	t.Logf("%d pages: recall %d/%d, roles %d/%d, names %d/%d; of %d rows that Chromium leaves nameless or generic, %d have a name",
		len(pages), total.held, total.visible, total.roles, total.compared, total.names, total.compared, total.unnamed, total.namedByUs)
	if total.held*100 < total.visible*99 || min(total.roles, total.names)*100 < total.compared*98 || total.compared == 0 {
		t.Error("want 99% recall and 98% agreement")
	}
}

func (total *tally) add(t *testing.T, runner *runnertest.Rig) {
	ctx := t.Context()
	snap, err := runner.Read(ctx, observe.Query{})
	must(t, err)
	top := inspect(t, runner)
	var tree struct{ Nodes []axNode }
	must(t, top.Ask(ctx, "Accessibility.getFullAXTree", map[string]any{}, &tree))

	held := map[int]bool{}
	for i := range snap.Elements {
		el := &snap.Elements[i]
		owner, ref := observe.Node(el)
		var partial struct{ Nodes []axNode }
		err := top.AskAbout(ctx, owner.Frame, ref, "Accessibility.getPartialAXTree", map[string]any{"fetchRelatives": false}, &partial)
		must(t, err)
		held[partial.Nodes[0].BackendDOMNodeID] = true
		total.compare(t, el, partial.Nodes[0])
	}
	for _, node := range tree.Nodes {
		if node.Ignored || !slices.Contains(interactiveRoles, node.Role.Value) || !seenByPerson(ctx, top, node) {
			continue
		}
		if total.visible++; held[node.BackendDOMNodeID] {
			total.held++
		} else {
			t.Logf("%s: missing %s %q", snap.URL, node.Role.Value, node.Name.Value)
		}
	}
}

func (total *tally) compare(t *testing.T, el *observe.Element, node axNode) {
	// Icon fonts put characters of the private use area into Chromium's names.
	name := strings.Join(strings.FieldsFunc(node.Name.Value, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Co, r) }), " ")
	role := node.Role.Value
	if node.Ignored || name == "" || sameRoles[role] == "" && !slices.Contains(interactiveRoles, role) {
		if total.unnamed++; el.Name != "" {
			total.namedByUs++
		}
		return
	}
	total.compared++
	if el.Role == role || el.Role == sameRoles[role] {
		total.roles++
	} else {
		t.Logf("role %s, Chromium %s: %q", el.Role, role, name)
	}
	if el.Name == name {
		total.names++
	} else {
		t.Logf("name %q, Chromium %q", el.Name, name)
	}
}

func seenByPerson(ctx context.Context, top cdp.Inspector, node axNode) bool {
	var resolved struct{ Object struct{ ObjectID string } }
	if top.Ask(ctx, "DOM.resolveNode", map[string]any{"backendNodeId": node.BackendDOMNodeID}, &resolved) != nil {
		return false
	}
	var verdict struct{ Result struct{ Value bool } }
	call := map[string]any{"functionDeclaration": isVisible, "objectId": resolved.Object.ObjectID, "awaitPromise": true}
	return top.Ask(ctx, "Runtime.callFunctionOn", call, &verdict) == nil && verdict.Result.Value
}
