package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"jev/internal/testsite"
)

// Each page tells the test where on the screen its controls are, once it is drawn.
const locating = `<style>body { margin: 30px } p { margin: 10px }</style><script>
	addEventListener("load", () => setInterval(() => {
		if (!document.hasFocus() && window === top || document.hidden) return
		const [x, y] = window === top ? [screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight] : window.name.split(",").map(Number)
		for (const frame of document.querySelectorAll("iframe:not([src])")) {
			const box = frame.getBoundingClientRect()
			frame.replaceWith(Object.assign(frame.cloneNode(), {name: [x + box.x, y + box.y], src: frame.dataset.src}))
		}
		for (const el of document.querySelectorAll("[id]")) {
			const box = el.getBoundingClientRect()
			fetch("/at/" + el.id + (el.matches("input:focus") ? ":focus" : "") + "?" + [x + box.x + box.width / 2, y + box.y + box.height / 2].map(Math.round))
		}
	}, 300))
</script>`

// person works a display with xdotool.
type person struct {
	t       *testing.T
	display string
	places  chan [2]string
}

func newPerson(t *testing.T, site *testsite.Site) *person {
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	number, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(number).ReadString('\n')
	p := &person{t: t, display: "DISPLAY=:" + strings.TrimSpace(line), places: make(chan [2]string)}
	site.Mux.HandleFunc("/at/{id}", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case p.places <- [2]string{r.PathValue("id"), r.URL.RawQuery}:
		case <-time.After(100 * time.Millisecond):
		}
	})
	return p
}

func (p *person) do(args ...string) {
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), p.display)
	if output, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("xdotool %v: %v\n%s", args, err, output)
	}
}

// find waits until the control has been seen twice in one place.
func (p *person) find(id string) (x, y string) {
	for last, limit := "", time.After(time.Minute); ; {
		select {
		case place := <-p.places:
			if place[0] == id && place[1] == last {
				x, y, _ = strings.Cut(last, ",")
				return x, y
			} else if place[0] == id {
				last = place[1]
			}
		case <-limit:
			p.t.Fatalf("#%s never showed", id)
		}
	}
}

func (p *person) click(id string) {
	x, y := p.find(id)
	p.do("mousemove", x, y, "click", "1")
}

func (p *person) enter(id, text string) {
	p.click(id)
	p.find(id + ":focus")
	p.do("type", text)
}

func TestRecordingAPersonAcrossPagesFramesAndTabs(t *testing.T) {
	site := testsite.Serve(t, locating+`<h1>Sign in</h1><form action=/team>
			<p><label>User <input id=user name=user></label><p><label>Password <input id=password type=password></label><p><button>Sign in</button></form>`,
		"/team", locating+`<h1>Team</h1><table>
			<tr><td>Ann Lee<td><a id=ann href="/member?Ann" target=_blank rel=opener>Open</a>
			<tr><td>Bo Ray<td><a href="/member?Bo" target=_blank rel=opener>Open</a></table>
			<p><button id=finish onclick="report('finished as ' + location.search)">Finish</button>`,
		"/member", locating+`<h1>Member</h1><p><label id=urgent><input type=checkbox onchange="report('urgent ' + checked + location.search)"> Urgent</label>
			<p><iframe data-src="OTHER/note" style="border: 0; width: 500px; height: 200px"></iframe><p><button id=leave onclick="window.close()">Leave</button>`,
		"/note", locating+`<label>Note <input id=note></label> <button id=keep onclick="report('note ' + note.value)">Keep</button>`)
	p := newPerson(t, site)
	sh := newShell(t, p.display, "PW=other-horse")
	recorder := sh.command("macro", "record", "visit", "--url", site.URL, "--param", "member=Ann Lee", "--param", "note=Call back")
	var printed strings.Builder
	recorder.Stdout, recorder.Stderr = &printed, &printed
	if err := recorder.Start(); err != nil {
		t.Fatal(err)
	}
	defer recorder.Process.Kill() //nolint:errcheck // It has ended unless the test failed.

	p.enter("user", "adx")
	p.do("key", "BackSpace", "a", "Tab")
	p.do("type", "correct-horse\n")
	p.click("ann")
	p.click("urgent")
	p.enter("note", "Call back")
	p.click("keep")
	p.click("leave")
	p.click("finish")
	site.WantReports(t, "urgent true?Ann", "note Call back", "finished as ?user=ada")
	if err := recorder.Process.Signal(os.Interrupt); err != nil || recorder.Wait() != nil {
		t.Fatalf("the recorder failed: %v\n%s", err, &printed)
	}

	export := sh.run(0, "macro", "export", "visit")
	if got := strings.Count(export, `"op": "type"`); got != 3 || strings.Contains(export+printed.String(), "horse") {
		t.Errorf("want three type steps and no password:\n%s\n%s", export, &printed)
	}
	sh.run(0, "macro", "run", "visit", "--param", "member=Bo Ray", "--param", "note=Write", "--secret", "password=PW")
	site.WantReports(t, "urgent true?Ann", "note Call back", "finished as ?user=ada", "urgent true?Bo", "note Write", "finished as ?user=ada")
}

func TestRecordingKeepsHoversModifiersShortcutsAndEditors(t *testing.T) {
	site := testsite.Serve(t, locating+`<style>li ul { display: none } li:hover ul { display: block }</style>
		<p><div id=note contenteditable role=textbox aria-label=Note style="border: 1px solid"
			onbeforeinput="event.preventDefault(); this.textContent += event.data; getSelection().collapse(this, 1)"></div>
		<p><textarea id=chat aria-label=Chat onkeydown="if (event.key === 'Enter' && !event.shiftKey) {
			event.preventDefault(); report('sent ' + this.value.replace('\n', '/')); this.value = '' }"></textarea>
		<p><button id=pick onclick="report('picked ' + event.shiftKey)">Pick</button>
		<ul><li><a id=reports href=#r>Reports</a><ul><li><a id=sales href=#s onclick="report('sales')">Sales</a></ul></ul>
		<script>
			onkeydown = (event) => { if (event.ctrlKey && event.key === "s") { event.preventDefault(); report("saved " + note.innerText) } }
		</script>`)
	p := newPerson(t, site)
	sh := newShell(t, p.display)
	recorder := sh.command("macro", "record", "busy", "--url", site.URL, "--param", "who=Ann")
	var printed strings.Builder
	recorder.Stdout, recorder.Stderr = &printed, &printed
	if err := recorder.Start(); err != nil {
		t.Fatal(err)
	}
	defer recorder.Process.Kill() //nolint:errcheck // It has ended unless the test failed.

	p.click("note")
	p.do("type", "Call Ann today")
	p.do("key", "ctrl+s")
	p.click("chat")
	p.do("key", "a", "shift+Return", "b", "Return")
	x, y := p.find("pick")
	p.do("mousemove", x, y, "keydown", "shift", "click", "1", "keyup", "shift")
	x, y = p.find("reports")
	p.do("mousemove", x, y)
	p.find("reports")
	p.click("sales")
	effects := []string{"saved Call Ann today", "sent a/b", "picked true", "sales"}
	site.WantReports(t, effects...)
	if err := recorder.Process.Signal(os.Interrupt); err != nil || recorder.Wait() != nil {
		t.Fatalf("the recorder failed: %v\n%s", err, &printed)
	}

	sh.run(0, "macro", "run", "busy", "--param", "who=Bo")
	site.WantReports(t, append(effects, "saved Call Bo today", "sent a/b", "picked true", "sales")...)
}
