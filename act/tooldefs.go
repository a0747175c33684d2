package act

import (
	"slices"

	"jev/assert"
	"jev/internal/spec"
	"jev/observe"
)

var (
	savedAs    = spec.Field{Name: "path", Type: fileName, Doc: "Its name in `--out-dir`."}
	offsetFrom = spec.Field{Name: "offset", Type: spec.Int(0, 1<<30), Doc: "Where to go on from, as the last output said."}
	siteField  = spec.Field{Name: "url", Type: spec.NonEmpty, Doc: "The one origin that gets it. Default: the page's."}
	coordinate = spec.Type{Label: "number", Schema: spec.Schema{"type": "number", "minimum": 0, "maximum": 100_000}}
)

func toolOps() []definition {
	return slices.Concat(readingOps(), savingOps(), configuringOps(), testingOps(), rarePresses())
}

func readingOps() []definition {
	return []definition{
		{effect: Reads, Def: spec.Def{
			Name: "read", Doc: "Returns the visible text of the page or the target as Markdown, 20,000 characters at a time.",
			Fields: observe.TargetFields(offsetFrom), Example: `{"op": "read", "role": "main"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "table", Doc: "Returns the tables and grids of the page or the target as JSON rows.",
			Fields: observe.TargetFields(offsetFrom), Example: `{"op": "table"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "find", Doc: "Lists the controls, with refs, and the lines of text that match.",
			Fields: []spec.Field{
				{Name: "text", Aliases: []string{"name"}, Type: spec.Scalar, Doc: "A part of a name, a value or a line, in any letter case."},
				{Name: "role", Type: spec.NonEmpty, Doc: "Only elements of this role."},
				{Name: "within", Type: spec.Scalar, Doc: "Only controls in the row or section with this text."},
			},
			Needs: [][]string{{"text", "role"}}, Example: `{"op": "find", "text": "invoice"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "logs", Doc: "Returns the last 100 console messages or requests of the session, redacted.",
			Fields: []spec.Field{
				{Name: "kind", Type: spec.Enum("console", "network"), Doc: "Default: console."},
				{Name: "text", Type: spec.Scalar, Doc: "Only lines that hold this."},
			},
			Example: `{"op": "logs", "kind": "network", "text": "POST"}`,
		}},
	}
}

func savingOps() []definition {
	return []definition{
		{effect: Reads, Def: spec.Def{
			Name: "screenshot", Doc: "Saves a picture of the viewport, the whole page or the target, with secrets hidden, and returns its path.",
			Fields: observe.TargetFields(
				savedAs,
				spec.Field{Name: "full", Type: spec.Bool, Doc: "The whole page."},
				spec.Field{Name: "format", Type: spec.Enum("jpeg", "png"), Doc: "Default: by the name, or jpeg."},
				spec.Field{Name: "refs", Type: spec.Bool, Doc: "Draw each control's ref on it."},
				assert.Baseline, assert.Tolerance,
			),
			Example: `{"op": "screenshot", "path": "cart.png", "full": true}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "pdf", Doc: "Prints the page to a PDF, with secrets left out, and returns its path.",
			Fields: []spec.Field{savedAs}, Example: `{"op": "pdf", "path": "invoice.pdf"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "wait_for_download", Doc: "Waits for a download that begins late, for 30 s by default, and saves it. A click saves the one that it starts, and this op then names it.",
			Fields:  []spec.Field{savedAs},
			Example: `{"op": "wait_for_download", "path": "orders.csv"}`,
		}},
	}
}

func configuringOps() []definition {
	return []definition{
		{effect: Configures, Def: spec.Def{
			Name: "storage", Doc: "Lists, clears, saves or loads cookies and local storage, in Playwright's storage-state format. No value is printed.",
			Fields: []spec.Field{
				{Name: "action", Type: spec.Enum("list", "clear", "save", "load"), Doc: "Default: list."},
				{Name: "path", Type: spec.NonEmpty, Doc: "The name to save under in `--out-dir`, or the file to load."},
			},
			Example: `{"op": "storage", "action": "save", "path": "signed-in.json"}`,
		}},
		{effect: Configures, Def: spec.Def{
			Name: "emulate", Doc: "Makes the session's tabs pass for another screen, device or place. What it does not name stays as it was.",
			Fields: []spec.Field{
				{Name: "viewport", Type: viewportSize, Doc: "In CSS pixels."},
				{Name: "device", Type: spec.Enum("desktop", "iphone", "android", "ipad"), Doc: "Sets the screen, touch and the user agent."},
				{Name: "zoom", Type: spec.Int(25, 500), Doc: "Percent."},
				{Name: "locale", Type: languageTag, Doc: "Such as de-DE."},
				{Name: "timezone", Type: spec.NonEmpty, Doc: "Such as Europe/Oslo."},
				{Name: "scheme", Type: spec.Enum("light", "dark"), Doc: "The colour scheme."},
				{Name: "geo", Type: position, Doc: "The position, which pages may then read."},
				{Name: "network", Type: spec.Enum("online", "offline", "3g", "slow-4g", "4g"), Doc: "The connection."},
				{Name: "cpu", Type: spec.Int(1, 20), Doc: "How many times slower scripts run."},
			},
			Needs:   [][]string{{"viewport", "device", "zoom", "locale", "timezone", "scheme", "geo", "network", "cpu"}},
			Example: `{"op": "emulate", "device": "iphone", "scheme": "dark"}`,
		}},
		{effect: Configures, traits: TakesSecrets, Def: spec.Def{
			Name: "header", Doc: "Adds a header to the session's requests to one origin.",
			Fields: []spec.Field{
				{Name: "header", Type: spec.NonEmpty, Doc: "Its name."},
				{Name: "text", Aliases: []string{"value"}, Type: spec.Scalar, Doc: "Its value, which may name a secret. With none it is no longer sent."},
				siteField,
			},
			Needs: [][]string{{"header"}}, Example: `{"op": "header", "header": "Authorization", "text": "Bearer {{TOKEN}}"}`,
		}},
		{effect: Configures, traits: TakesSecrets, Def: spec.Def{
			Name: "auth", Doc: "Answers one origin's HTTP authentication from now on.",
			Fields: []spec.Field{
				{Name: "user", Type: spec.NonEmpty, Doc: "The user's name."},
				{Name: "text", Aliases: []string{"password"}, Type: spec.Scalar, Doc: "The password, best as the name of a secret."},
				siteField,
			},
			Needs: [][]string{{"user"}}, Example: `{"op": "auth", "user": "kim", "text": "{{PASSWORD}}"}`,
		}},
	}
}

func testingOps() []definition {
	method := spec.Enum("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
	return []definition{
		{effect: Configures, Def: spec.Def{
			Name: "route", Doc: "Answers, changes or blocks the session's requests that match. The newest route that matches decides.",
			Fields: []spec.Field{
				{Name: "url", Type: spec.NonEmpty, Doc: "A glob on the whole address, or on the path if it starts with `/`."},
				{Name: "action", Type: spec.Enum("answer", "change", "block", "remove"), Doc: "Default: answer."},
				{Name: "method", Type: method, Doc: "Only requests of this method."},
				{Name: "status", Type: spec.Int(200, 599), Doc: "Of the answer. Default: 200."},
				{Name: "text", Aliases: []string{"body"}, Type: spec.Scalar, Doc: "The answer's body."},
				{Name: "headers", Type: namedTexts, Doc: "Those of the answer, or those to set on the request."},
			},
			Needs: [][]string{{"url"}}, Example: `{"op": "route", "url": "/api/orders*", "status": 503}`,
		}},
		{effect: Presses, traits: Commits, Def: spec.Def{
			Name: "fetch", Doc: "Sends a request to the page's own origin, with its sign-in, and returns the answer. A write needs approval.",
			Fields: []spec.Field{
				{Name: "url", Type: spec.NonEmpty, Doc: "An address, or a path."},
				{Name: "method", Type: method, Doc: "Default: GET."},
				{Name: "text", Aliases: []string{"body"}, Type: spec.Scalar, Doc: "The body. JSON is sent as JSON."},
				{Name: "headers", Type: namedTexts, Doc: "More headers."},
				{Name: "path", Type: fileName, Doc: "Save the answer under this name in `--out-dir`."},
			},
			Needs: [][]string{{"url"}}, Example: `{"op": "fetch", "url": "/api/orders?status=open"}`,
		}},
		{effect: Configures, traits: TakesSecrets, Def: spec.Def{
			Name: "cookie", Doc: "Sets a cookie for one host.",
			Fields: []spec.Field{
				{Name: "cookie", Aliases: []string{"name"}, Type: spec.NonEmpty, Doc: "Its name."},
				{Name: "text", Aliases: []string{"value"}, Type: spec.Scalar, Doc: "Its value, which may name a secret. With none it is removed."},
				siteField,
			},
			Needs: [][]string{{"cookie"}}, Example: `{"op": "cookie", "cookie": "consent", "text": "yes"}`,
		}},
		{effect: Configures, Def: spec.Def{
			Name: "init_script", Doc: "Runs JavaScript in every document to come, before the page's own. It needs `--allow-js`.",
			Fields: []spec.Field{{Name: "js", Type: spec.NonEmpty, Doc: "The script."}},
			Needs:  [][]string{{"js"}}, Example: `{"op": "init_script", "js": "Math.random = () => 0.5"}`,
		}},
		{effect: Configures, Def: spec.Def{
			Name: "clipboard", Doc: "Writes or reads a clipboard of the session's own, which pages use from the first write on.",
			Fields: []spec.Field{
				{Name: "action", Type: spec.Enum("read", "write"), Doc: "Default: write if there is text, or else read."},
				{Name: "text", Type: spec.Scalar, Doc: "What to write."},
			},
			Example: `{"op": "clipboard", "action": "read"}`,
		}},
		{effect: Presses, traits: Commits, Def: spec.Def{
			Name: "paste", Doc: "Pastes the session's own clipboard at the focus, or into the target.",
			Fields: observe.TargetFields(), Example: `{"op": "paste", "name": "Invite link"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "vitals", Doc: "Returns the page's web vitals so far as JSON: TTFB, FCP, LCP, CLS and INP.", Example: `{"op": "vitals"}`,
		}},
		{effect: Reads, Def: spec.Def{
			Name: "perf_trace", Doc: "Starts a performance trace of the tab, or stops it and saves a file that DevTools opens.",
			Fields: []spec.Field{{Name: "action", Type: spec.Enum("start", "stop"), Doc: "Which."}, savedAs},
			Needs:  [][]string{{"action"}}, Example: `{"op": "perf_trace", "action": "stop", "path": "checkout.json"}`,
		}},
	}
}

func rarePresses() []definition {
	return []definition{
		{effect: Presses, traits: Decidable | Commits | AimsAtPoint, Def: spec.Def{
			Name: "click_at", Doc: "Clicks a point, as on a canvas or a map. The gate judges the element that lies there.",
			Fields: []spec.Field{
				{Name: "x", Type: coordinate, Doc: "CSS pixels from the viewport's left."},
				{Name: "y", Type: coordinate, Doc: "CSS pixels from its top."},
				{Name: "button", Type: spec.Enum("left", "right", "middle"), Doc: "Default: left."},
			},
			Needs: [][]string{{"x"}, {"y"}}, Example: `{"op": "click_at", "x": 320, "y": 200}`,
		}},
		{effect: Presses, traits: Commits, Def: spec.Def{
			Name: "webmcp", Doc: "Experimental. Lists the page's WebMCP tools, or calls one. The gate judges a call by the tool's name and description.",
			Fields: []spec.Field{
				{Name: "tool", Type: spec.NonEmpty, Doc: "The tool to call."},
				{Name: "input", Type: spec.Type{Label: "object", Schema: spec.Schema{"type": "object"}}, Doc: "Its arguments."},
			},
			Example: `{"op": "webmcp", "tool": "search", "input": {"query": "teapot"}}`,
		}},
	}
}
