package toolbox_test

import (
	"context"
	"encoding/base64"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
	"jev/internal/testsite"
	"jev/providers"
	"jev/providers/builtin"
)

func decodePicture(t *testing.T, data string) image.Image {
	t.Helper()
	picture, _, err := image.Decode(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func isRed(picture image.Image, x, y int) bool {
	r, g, _, _ := picture.At(x, y).RGBA()
	return r > 0xb000 && g < 0x4000
}

func TestScreenshotFramesTheViewportThePageOrAnElement(t *testing.T) {
	site := testsite.Serve(t, `<body style="margin:0;height:1980px;border-bottom:20px solid red">
		<iframe src="OTHER/inner" style="position:absolute;left:100px;top:1500px;border:5px solid"></iframe>
		<button style="position:absolute;left:200px;top:100px;width:80px;height:40px">Top</button>`,
		"/inner", `<button style="margin:20px;width:90px;height:30px;border:0;background:red;color:red">Deep</button>`)
	b := open(t, site.URL)
	shoot := func(fields string, want image.Point) image.Image {
		t.Helper()
		picture := decodePicture(t, contents(t, b.do(`{"op": "screenshot"`+fields+`}`)))
		if got := picture.Bounds().Size(); got != want {
			t.Errorf("%s: the picture is %v, want %v", fields, got, want)
		}
		return picture
	}
	b.do(`{"op": "emulate", "viewport": "800x600"}`)
	if plain, labelled := shoot("", image.Pt(800, 600)), shoot(`, "refs": true, "format": "png"`, image.Pt(800, 600)); isRed(plain, 200, 95) || !isRed(labelled, 200, 95) {
		t.Error("the ref is not drawn above its control, or is drawn unasked")
	}
	if whole := shoot(`, "full": true`, image.Pt(800, 2000)); !isRed(whole, 500, 1990) {
		t.Error("the whole page lacks its end")
	}
	if button := shoot(`, "name": "Deep"`, image.Pt(90, 30)); !isRed(button, 1, 1) || !isRed(button, 88, 28) {
		t.Error("the picture is not of the button")
	}
}

func TestFilesStayInTheFolderAndReplaceNothing(t *testing.T) {
	b := open(t, testsite.Serve(t, "<p>Hello").URL)
	if _, err := act.Decode([]byte(`[{"op": "screenshot", "path": "../out.png"}]`)); !fault.Is(err, fault.BadInput) {
		t.Errorf("a path with a folder gave %v", err)
	}
	stem := filepath.Base(filepath.Dir(t.TempDir()))
	mine := filepath.Join(folder, stem+".png")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{stem + ".png": stem + "-2.png", "../" + stem: "_" + stem + ".jpg", "." + stem + ".sh": stem + ".sh.jpg"} {
		b.batch.Params = map[string]string{"name": given}
		if got := b.do(`{"op": "screenshot", "path": "{{name}}"}`); got != filepath.Join(folder, want) {
			t.Errorf("%q was saved as %s, want %s", given, got, want)
		}
	}
	if contents(t, mine) != "mine" {
		t.Error("a file was overwritten")
	}
}

// secretPlaces shows the value in the page's name wherever a page can draw text.
const secretPlaces = `<meta http-equiv="Content-Security-Policy" content="style-src 'nonce-a'">
<style nonce="a">* { font: 14px monospace !important; caret-color: transparent } .loud { color: red !important; background: none !important }
q::after { content: attr(title) } iframe { height: 50px } </style>
<p>Plain <b id="bold"></b></p><div id="mixed"><button>Keep</button></div><p class="loud" id="loud"></p>
<p><span id="first"></span><span id="second"></span></p><div id="host"></div><q id="pseudo"></q>
<input aria-label="Note" id="note"><input aria-label="Hint" id="hint"><textarea aria-label="Long" id="long"></textarea>
<select aria-label="Pick"><option id="option"></select><svg height="20"><text y="15" id="drawn"></text></svg><a id="link">Link</a>
<iframe id="other"></iframe><script>
const v = location.hash.slice(1), $ = (id) => document.getElementById(id);
history.replaceState(null, "", "/");
for (const id of ["bold", "loud", "option", "drawn"]) $(id).textContent = v;
$("mixed").prepend(v); $("first").append(v.slice(0, 5)); $("second").append(v.slice(5));
$("host").attachShadow({ mode: "closed" }).append(Object.assign(document.createElement("tt"), { textContent: v }));
document.title = $("pseudo").title = $("note").value = $("hint").placeholder = $("long").value = v;
$("link").href = "/?key=" + v; $("other").src = "OTHER/inner#" + v;
</script>`

var (
	printedAt     = regexp.MustCompile(`D:\d{14}`)
	tracedPicture = regexp.MustCompile(`base64,([^"]+)"`)
)

// Two pages that differ only in a secret must look the same.
func TestPicturesAndPDFsDoNotDependOnASecret(t *testing.T) {
	site := testsite.Serve(t, secretPlaces, "/inner", `<body><script>document.body.append(Object.assign(document.createElement("tt"), { textContent: location.hash.slice(1) }))</script>`)
	capture := func(value string, declared bool) [3]string {
		b := open(t, site.URL+"#"+value)
		if declared {
			b.batch.Secrets = []agent.Secret{{Name: "KEY", Value: value}}
		}
		var trace strings.Builder
		b.batch.Trace = &trace
		picture := contents(t, b.do(`{"op": "wait_for_load"}, {"op": "screenshot", "format": "png"}`))
		b.batch.Trace = nil
		pdf := contents(t, b.do(`{"op": "pdf"}`))
		wantAll(t, pdf, "%PDF-")
		b.wantJS(`[document.getAnimations().length, document.title === v]`, "[0,true]")
		traced := tracedPicture.FindAllString(trace.String(), -1)
		return [3]string{picture, printedAt.ReplaceAllString(pdf, ""), traced[len(traced)-1]}
	}
	one, other, bare := capture("correct1horse", true), capture("battery2stapl", true), capture("correct1horse", false)
	for i, kind := range []string{"screenshot", "PDF", "trace's picture"} {
		if one[i] != other[i] {
			t.Errorf("the %s shows something of the secret", kind)
		}
		if one[i] == bare[i] {
			t.Errorf("the %s hides text that is no secret", kind)
		}
	}
}

func TestAShortValueInASecretFieldIsHidden(t *testing.T) {
	site := testsite.Serve(t, `<input autocomplete="one-time-code" aria-label="Digit 1"><script>document.querySelector("input").value = location.hash[1]</script>`)
	shoot := func(digit string) string {
		return contents(t, open(t, site.URL+"#"+digit).do(`{"op": "screenshot", "format": "png"}`))
	}
	if shoot("1") != shoot("8") {
		t.Error("the digit shows")
	}
}

func TestNoPictureIsSavedOfASecretThatCannotBeHidden(t *testing.T) {
	site := testsite.Serve(t, `<p style="filter:none!important;opacity:1!important;visibility:visible!important">correct1horse`)
	b := open(t, site.URL, agent.Secret{Name: "KEY", Value: "correct1horse"})
	b.refuses(fault.BlockedByPolicy, `{"op": "screenshot"}`)
	b.refuses(fault.BlockedByPolicy, `{"op": "pdf"}`)
}

const signInPage = `<title>&lt;script>x&lt;/script></title><body style="margin:0"><form onsubmit="report(pw.value); show('Welcome'); document.body.style.background = 'red'; return false">
<label>Password <input type="password" id="pw" onblur="report('blur')"></label>
<button style="position:fixed;left:25%;top:50%;width:10%;height:10%">Sign in</button></form>`

func TestTraceShowsEachStepBeforeItsInput(t *testing.T) {
	site := testsite.Serve(t, signInPage)
	b := open(t, site.URL)
	var trace strings.Builder
	b.batch.Trace = &trace
	b.refuses(fault.NotFound, `{"op": "type", "name": "Password", "text": "correct1horse", "confirm": true}, {"op": "keys", "key": "Enter"},
		{"op": "hover", "name": "Sign in"}, {"op": "type", "name": "Absent", "text": "battery2staple", "timeout_ms": 1}`)
	// Hiding the field for a picture took no focus from it.
	site.WantReports(t, "correct1horse")
	wantAll(t, trace.String(), "1. type textbox", "Welcome", "left:25.00%;top:50.00%;width:10.00%;height:10.00%", "not_found", "Ending")
	wantNone(t, trace.String(), "correct1horse", "battery2staple", "<script>", "ZgotmplZ")
	pictures := tracedPicture.FindAllStringSubmatch(trace.String(), -1)
	if len(pictures) != 5 {
		t.Fatalf("%d pictures for 4 steps and the ending", len(pictures))
	}
	for i, match := range pictures {
		data, _ := base64.StdEncoding.DecodeString(strings.ReplaceAll(match[1], "&#43;", "+"))
		if submitted := isRed(decodePicture(t, string(data)), 700, 200); submitted != (i > 1) {
			t.Errorf("picture %d: submitted is %v", i+1, submitted)
		}
	}
}

func TestTraceOfAGoalAndOfItsReplay(t *testing.T) {
	site := testsite.Serve(t, signInPage)
	b := open(t, "")
	var trace, replayed strings.Builder
	inputs := agent.Inputs{Secrets: []agent.Secret{{Name: "PW", Value: "correct1horse"}}, Trace: &trace}
	b.StartRecording()
	if result := b.Run(t.Context(), agent.Task{URL: site.URL, Goal: "Sign in with the password {{PW}}", Decider: offering{builtin.New()}, Inputs: inputs}); result.Error != nil {
		t.Fatal(result.Error)
	}
	wantAll(t, trace.String(), "Sign in with the password {{PW}}", "Which next?", "87.5%", "$0.00025", "1. type textbox", "done, no answer seen")
	draft, err := b.StopRecording("sign-in", "")
	if err != nil {
		t.Fatal(err)
	}
	inputs.Trace = &replayed
	if result := b.Replay(t.Context(), agent.Replay{Macro: draft.Macro, Inputs: inputs}); result.Error != nil {
		t.Fatal(result.Error)
	}
	wantAll(t, replayed.String(), "1. type textbox", "<mark ", "Welcome")
	wantNone(t, trace.String()+replayed.String(), "correct1horse")
}

// offering reports a question and a cost with each decision, as a model's decider does.
type offering struct{ providers.Decider }

func (o offering) Decide(ctx context.Context, request providers.Request) (providers.Decision, error) {
	decision, err := o.Decider.Decide(ctx, request)
	decision.Usage = providers.Usage{Requests: 1, CostUSD: 0.00025}
	decision.Questions = []providers.Question{{Text: "Which next?", Offers: []providers.Offer{
		{Label: "correct1horse", Probability: 0.125}, {Label: "Sign in", Probability: 0.875, Chosen: true},
	}}}
	return decision, err
}
