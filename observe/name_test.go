package observe_test

import (
	"strings"
	"testing"

	"jev/observe"
)

func TestControlsAreListedAsAPersonReadsThem(t *testing.T) {
	read := reader(t)
	const request = "Describe the problem. Say what you did, what you saw, and what you had expected to see instead."
	for page, want := range map[string]string{
		`<div><label>Retention</label> <a href=#h>Why?</a> <input class="ng-valid"></div>`:                            "link Why?; textbox Retention was ng valid",
		`<input class="amount ng-dirty is-open">`:                                                                     "textbox amount was is open",
		`<div><b>Volume</b> <output>50 %</output> <input type=range></div>`:                                           "slider Volume was 50 %",
		`<table><tr><th>Login<td><input><tr><th>Colour<td><input></table>`:                                            "textbox Login; textbox Colour",
		`<table><tr><td><input title=All><th>Note<td>x<tr><td>Shelf<td><input><td>y</table>`:                          "textbox All; textbox Shelf was Note",
		`<p>` + request + `</p><textarea name=icomment></textarea>`:                                                   "textbox Describe the problem. was icomment",
		`<ul class=shelves onclick=0 style="height: 99px"><li>Atlas</ul>`:                                             "clickable shelves was Atlas",
		`<ul role=tablist><li role=tab aria-selected=true><a href=#a>One</a><li role=tab><a href=#b>Two</a></ul>`:     "tab One current; tab Two",
		`<table role=treegrid><tr aria-level=1 aria-expanded=true><td>src<td>2<tr aria-level=2><td>a.go<td>1</table>`: "row src open; row a.go",
		`<h2>Home</h2><p><label>Street <input></label><label>City: <input></label><h2>Work</h2><p><label>City <input></label>`: "textbox Street; " +
			"textbox City: @Home; textbox City @Work",
	} {
		var got []string
		for _, el := range read(t, page).Elements {
			words := el.Role + " " + el.Name
			for word, holds := range map[string]bool{
				" was " + el.Former: el.Former != "", " current": el.Current, " open": el.Expanded, " @" + el.Context: el.Context != "",
			} {
				if holds {
					words += word
				}
			}
			got = append(got, words)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %s\nwant %s", page, strings.Join(got, "; "), want)
		}
	}

	for page, want := range map[string]string{
		`<a href=#a>More:</a> <button>More</button>`:  "button",
		`<h3 onclick=0>More</h3> <a href=#a>More</a>`: "link",
		`<b>More</b> <a href=#a>More [alt-m]</a>`:     "link",
	} {
		found, err := observe.Target{Name: "More"}.Find(read(t, page))
		if err != nil || found.Element.Role != want {
			t.Errorf("%s: found %+v, %v", page, found.Element, err)
		}
	}
}
