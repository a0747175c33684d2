package main

import (
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/testsite"
)

const invitePage = `<h1>Invite</h1><form onsubmit="event.preventDefault(); report(email.value + ' as ' + role2.value); sent.textContent = 'Invited ' + email.value">
	<label>Email <input id=email></label> <label>Role <select id=role2><option>Viewer<option>Editor<option>Guest</select></label>
	<button>Invite</button></form><p id=sent>`

func TestAGoalRunBecomesAMacroWithVersions(t *testing.T) {
	site, sh := testsite.Serve(t, invitePage), newShell(t)
	run := []string{"run", "--url", site.URL, "--goal", "Invite kim@x.test with the role Editor", "--save", "invite", "--verify"}
	wantText(t, sh.run(0, append(run, `[{"type": "text_contains", "text": "Invited kim@x.test"}]`)...),
		"jev macro run invite --param email=kim@x.test --param role=Editor")
	first := sh.run(0, "macro", "export", "invite")

	sh.run(1, "act", "--url", site.URL, "--save", "invite", "--ops", `[{"op": "hover", "name": "Invite"}, {"op": "click", "name": "Gone", "timeout_ms": 1}]`)
	wantText(t, sh.run(0, "macro", "run", "invite", "--param", "email=lee@x.test", "--param", "role=Guest"), "done, checks passed", "0 model requests")
	site.WantReports(t, "kim@x.test as Editor", "lee@x.test as Guest")

	noBrowser := []string{"macro", "run", "invite", "--browser", "/no/such/browser", "--param", "email=a"}
	wantText(t, sh.run(2, noBrowser...), `needs the param "role"`)
	wantText(t, sh.run(2, append(noBrowser, "--param", "role=b", "--param", "rôle=c")...), `has no param "rôle"`)

	testsite.Write(t, sh.dir, "edited.json", strings.Replace(first, `"name": "Invite"`, `"name": "Send"`, 1))
	wantText(t, sh.run(0, "macro", "import", "edited.json"), "version 2")
	wantText(t, sh.run(0, "macro", "restore", "invite", "1"), "version 3")
	if restored := sh.run(0, "macro", "export", "invite"); restored != first {
		t.Errorf("restored:\n%s\nwant:\n%s", restored, first)
	}
	wantText(t, sh.run(0, "macro", "inspect", "invite", "--version", "2"), `3. click button "Send"`, "goal: Invite {{email}} with the role {{role}}")
	wantText(t, sh.run(0, "macro", "list"), "email,role")
	wantText(t, sh.run(0, "__complete", "macro", "run", "in"), "invite\n")
	sh.run(0, "macro", "delete", "invite")
	wantText(t, sh.run(2, "macro", "run", "invite"), "no macro named")
}

func TestAReplayedParamIsOnlyData(t *testing.T) {
	site := testsite.Serve(t, `<label>Password <input type=password id=pw></label> <label>Note <input id=note></label>
		<button onclick="confirm('File this note?') && report([...new URLSearchParams(location.search)].join(';') + '|' + note.value + '|' + pw.value.length)">File</button>`,
		"/other", `<label>Password <input type=password></label> <label>Note <input></label> <button onclick="confirm('Share this note?') && report('shared')">File</button>`)
	sh := newShell(t, "PW=correct-horse")
	printed := sh.run(0, "act", "--url", site.URL+"?q=first", "--param", "q=first", "--save", "m", "--approve", "OK", "--ops", `[
		{"op": "type", "name": "Password", "text": "correct-horse", "confirm": true}, {"op": "type", "name": "Note", "text": "first"},
		{"op": "click", "name": "File"}, {"op": "dialog"}]`)
	replay := []string{"macro", "run", "m", "--secret", "password=PW", "--param", "q={{password}} &b=#c", "--approve", "OK"}
	printed += sh.run(0, replay...) + sh.run(0, "macro", "export", "m")
	wantText(t, sh.run(1, append(replay, "--url", site.URL+"other")...), `step 4 of 4: dialog: the dialog asks "Share this note?"`)
	site.WantReports(t, "q,first|first|13", "q,{{password}} &b=#c|{{password}} &b=#c|13")
	if strings.Contains(printed, "horse") {
		t.Errorf("the password shows:\n%s", printed)
	}
}

func TestHealFinishesTheGoalAndSavesOnlyWhatIsProved(t *testing.T) {
	const start = `<button onclick="report('started'); rest.hidden = false">Start</button><div id=rest hidden>`
	site := testsite.Serve(t, start+invitePage, "/new", start+strings.Replace(invitePage, "<button>Invite", "<button>Send invitation", 1))
	sh := newShell(t)
	sh.run(0, "act", "--url", site.URL, "--param", "email=kim@x.test", "--save", "m", "--goal", "Invite kim@x.test",
		"--verify", `[{"type": "text_contains", "text": "Invited kim@x.test"}]`, "--ops",
		`[{"op": "click", "name": "Start"}, {"op": "type", "name": "Email", "text": "kim@x.test"}, {"op": "click", "name": "Invite", "timeout_ms": 1000}]`)
	replay := []string{"macro", "run", "m", "--url", site.URL + "new", "--param"}

	sh.run(1, append(replay, "email=a@x.test", "--heal", "--verify", `[{"type": "url_contains", "text": "elsewhere"}]`)...)
	wantText(t, sh.run(0, append(replay, "email=b@x.test", "--heal")...), "saved m as version 2")
	sh.run(0, append(replay, "email=c@x.test")...)
	site.WantReports(t, "started", "started", "started", "started", "kim@x.test as Viewer", "a@x.test as Viewer", "b@x.test as Viewer", "c@x.test as Viewer")
}

func TestEditSavesAVersionAndKeepsAnEditThatIsWrong(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.env = append(sh.env, "TMPDIR="+sh.dir, "VISUAL=")
	testsite.Write(t, sh.dir, "greet.yaml", "url: http://127.0.0.1/\nsteps:\n  - {op: click, name: Hello}\n")
	sh.run(0, "macro", "import", "greet.yaml")
	edit := func(exit int, editor string) string {
		sh.env = append(sh.env, "EDITOR="+editor)
		return sh.run(exit, "macro", "edit", "greet")
	}
	wantText(t, edit(0, "true"), "nothing was changed")
	wantText(t, edit(0, "sed -i.bak s/Hello/Goodbye/"), "saved greet as version 2")
	wantText(t, edit(2, "sed -i.bak s/click/clack/"), "line 5", "your edit is in")
	wantText(t, sh.run(0, "macro", "export", "greet", "--yaml"), "- {op: click, name: Goodbye}")
	if kept, _ := filepath.Glob(sh.dir + "/jev-edit-*/greet.yaml"); len(kept) != 1 {
		t.Errorf("only the wrong edit should be left: %q", kept)
	}
}
