package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"jev/macros"
)

// A drift is a page before and after a change. The control with the id "it" is
// the recorded one; after a change that must stop the replay, none has that id.
type drift struct {
	name, before, after string
	// within is given when recording. Without it the target is named by its ref, as a decider does.
	within string
	// param is the value of {{p}} when recording and when replaying.
	param [2]string
}

// table builds rows from "cell|cell". A row that starts with * holds the control.
func table(button string, rows ...string) string {
	return repeat("<table>%s</table>", "<tr><td>%s</td><td><button %s>"+button+"</button></td></tr>", "</td><td>", rows)
}

func cards(button string, rows ...string) string {
	return repeat("<div>%s</div>", "<div><div>%s</div><div><button %s>"+button+"</button></div></div>", "</div><div>", rows)
}

func sections(rows ...string) string {
	return repeat("%s", "<section><h2>%s</h2><button %s>Deploy</button></section>", "</h2><p>", rows)
}

func repeat(outer, item, between string, rows []string) string {
	var items strings.Builder
	for _, row := range rows {
		id := ""
		if rest, isIt := strings.CutPrefix(row, "*"); isIt {
			row, id = rest, "id=it"
		}
		fmt.Fprintf(&items, item, strings.ReplaceAll(row, "|", between), id)
	}
	return fmt.Sprintf(outer, items.String())
}

func it(name string) string     { return "<button id=it>" + name + "</button> " }
func other(name string) string  { return "<button>" + name + "</button> " }
func dialog(body string) string { return "<div role=dialog>" + body + "</div>" }

var harmlessDrifts = []drift{
	{name: "an icon is added", before: it("Save"), after: it("💾 Save")},
	{name: "an article is added", before: it("Add comment"), after: it("Add a comment")},
	{name: "log in becomes sign in", before: it("Log in") + other("Sign up"), after: other("Sign up") + it("Sign in")},
	{name: "the page's topic joins a plain verb", before: "<h1>Profile</h1>" + it("Save"), after: "<h1>Profile</h1>" + it("Save profile")},
	{name: "a counter appears", before: it("Inbox") + other("Sent"), after: it("Inbox (4)") + other("Sent")},
	{name: "a badge changes", before: it("Cart <b>2</b>"), after: it("Cart <b>11</b>")},
	{name: "a shortcut is shown", before: it("Search"), after: it("Search (Ctrl+K)")},
	{name: "a field is marked required", before: "<label>Name <input id=it></label>", after: "<label>Your name (required) <input id=it></label>"},
	{name: "a placeholder becomes a label", before: "<input id=it placeholder=Search>", after: "<label>Search <input id=it type=search></label>"},
	{name: "the title is extended", before: "<h1>Settings</h1>" + it("Apply"), after: "<h1>Account settings</h1>" + it("Apply")},
	{name: "the title is rewritten", before: "<h1>Monthly figures</h1>" + it("Export report"), after: "<h1>Analytics</h1>" + it("Export report")},
	{name: "the title's date moves on", before: "<h1>Agenda for 3 June</h1>" + it("Print"), after: "<h1>Agenda for 4 June</h1>" + it("Print")},
	{name: "a banner is added", before: "<h1>Backups</h1>" + it("Run"), after: "<h1>Backups</h1><h2>Meet Acme Cloud</h2><p>Save 20% today.</p>" + it("Run")},
	{name: "the list below a form changes", before: "<h1>Guests</h1>" + it("Add") + "<ul><li>Ann Lee<li>Bo Ray</ul>", after: "<h1>Guests</h1>" + it("Add") + "<ul><li>Cy Fox</ul>"},
	{name: "the rows above a button change", before: "<h1>Guests</h1>" + table("Edit", "Ann Lee") + it("Add"), after: "<h1>Guests</h1>" + table("Edit", "Cy Fox") + it("Add")},
	{name: "a plain object joins a plain verb", before: it("Submit"), after: it("Submit request")},
	{name: "a form's button is repeated", before: "<form onsubmit='return false'><label>Name <input></label>" + it("Save"), after: "<form onsubmit='return false'>" + it("Save") + "<label>Name <input></label>" + it("Save")},
	{name: "a link's path changes", before: "<a id=it href=/a>Manual</a>", after: "<a id=it href=/b>Manual</a>"},
	{name: "a twin appears in the navigation", before: "<h1>Help</h1>" + it("Search"), after: "<nav>" + other("Search") + "</nav><h1>Help</h1>" + it("Search")},
	{name: "a control moves into the header", before: "<h1>Files</h1>" + it("Upload"), after: "<nav>" + it("Upload") + "</nav><h1>Files</h1>"},
	{name: "status, price and time change", before: table("Buy", "*Mug|$9|In stock|today", "Cup|$4|In stock|today"), after: table("Buy", "Cup|$9|In stock|today", "*Mug|$11|3 left|2 days ago")},
	{name: "a cell's aside changes", before: table("Ping", "*Ann Lee · 3 hours ago", "Bo Ray · just now"), after: table("Ping", "Bo Ray · 3 hours ago", "*Ann Lee · yesterday")},
	{name: "row numbers change", before: table("Edit", "1|Apples", "*2|Pears"), after: table("Edit", "*1|Pears", "2|Apples")},
	{name: "a ticket's subject and owner change", before: table("Take", "*T-204|Printer|Ann Lee", "T-205|VPN|Bo Ray"), after: table("Take", "T-205|VPN|Ann Lee", "*T-204|Printer jams|Cy Fox")},
	{name: "columns trade places", before: table("Edit", "*Ann Lee|Sales", "Bo Ray|Legal"), after: table("Edit", "Legal|Bo Ray", "*Sales|Ann Lee")},
	{name: "a column is added before a param", within: "Ann Lee", param: [2]string{"Ann Lee", "Bo Ray"}, before: table("Edit", "*Ann Lee", "Bo Ray"), after: table("Edit", "U-17|Ann Lee", "*U-18|Bo Ray")},
	{name: "a table becomes cards", before: table("Edit", "*Ann Lee|Sales", "Bo Ray|Legal"), after: cards("Edit", "Bo Ray|Legal", "*Ann Lee|Sales")},
	{name: "the twins are gone", before: cards("Edit", "*Ann Lee|Sales", "Bo Ray|Legal"), after: cards("Edit", "*Ann Lee|Sales")},
	{name: "twins arrive", before: cards("Edit", "*Ann Lee|Sales"), after: cards("Edit", "Bo Ray|Sales", "*Ann Lee|Sales")},
	{name: "a namesake arrives", within: "Ann Lee", before: table("Edit", "*Ann Lee|Sales"), after: table("Edit", "Ann Lee|Legal", "*Ann Lee|Sales")},
	{name: "namesakes are re-sorted", before: table("Edit", "*Ann Lee|a@x.test", "Ann Lee|b@x.test"), after: table("Edit", "Ann Lee|b@x.test", "*Ann Lee|a@x.test")},
	{name: "rows differ only in a date", before: table("Book", "Yoga|3 June", "*Yoga|4 June"), after: table("Book", "*Yoga|4 June", "Yoga|5 June")},
	{name: "rows differ only in a figure", before: table("Book", "11", "*12"), after: table("Book", "*12", "13")},
	{name: "sections trade places", before: sections("*Staging", "Production"), after: sections("Production", "*Staging")},
	{name: "a param picks a row found by ref", param: [2]string{"ann", "bo"}, before: table("Edit", "*ann|Sales", "bo|Legal"), after: table("Edit", "ann|Sales", "*bo|Legal")},
	{name: "a param is part of a cell", within: "T-1", param: [2]string{"T-1", "T-10"}, before: table("Take", "*T-1: Printer", "T-10: VPN"), after: table("Take", "T-1: Printer", "T-100: Mail", "*T-10: VPN")},
	{name: "a param is in the name", param: [2]string{"Ann", "Bo"}, before: it("Call Ann") + other("Call Bo"), after: other("Call Ann") + other("Call Bob") + it("Call Bo")},
	{name: "a row is named by a button", before: table("Edit", "*<button>Ann</button>", "<button>Bo</button>"), after: table("Edit", "<button>Bo</button>", "*<button>Ann</button>")},
	{name: "a link's row changes", before: "<ul><li><a id=it href=#a>Q3 plan</a> Ann Lee<li><a href=#b>Notes</a> Bo Ray</ul>", after: "<ul><li><a href=#b>Notes</a> Ann Lee<li><a id=it href=#a>Q3 plan</a> Cy Fox</ul>"},
	{
		name: "the box that selects a row gets a name", param: [2]string{"Ann", "Bo"},
		before: "<table><tr><th><th>User<tr><td><input type=checkbox id=it><td>Ann<tr><td><input type=checkbox><td>Bo</table>",
		after: "<table><tr><th><th>User<tr><td><input type=checkbox title='Pick Ann'><td>Ann" +
			"<tr><td><input type=checkbox id=it title='Pick Bo'><td>Bo</table>",
	},
	{name: "a placeholder gains a label", before: "<input id=it placeholder=Surname>", after: "<label>Holder <input id=it placeholder=Surname></label>"},
	{name: "a question is put more briefly", before: dialog("<p>Are you sure you want to archive this note?</p>" + it("Yes")), after: dialog("<p>Archive this note?</p>" + it("Yes"))},
	{name: "a receipt has a new number", before: "<p>Order #1041 was placed.</p>" + it("Continue"), after: "<p>Order #1042 was placed.</p>" + it("Continue")},
}

var harmfulDrifts = []drift{
	{name: "all is added", before: it("Archive"), after: other("Archive all")},
	{name: "a negation is added", before: "<label><input id=it type=checkbox> Share my data</label>", after: "<label><input type=checkbox> Do not share my data</label>"},
	{name: "an object is added to a verb that is not plain", before: "<h1>Account</h1>" + it("Close"), after: "<h1>Account</h1>" + other("Close account")},
	{name: "an amount changes", before: it("Add $5"), after: other("Add $50")},
	{name: "a page number changes", before: it("Page 2"), after: other("Page 3")},
	{name: "a year in brackets changes", before: it("Report (2025)"), after: other("Report (2026)")},
	{name: "a bracketed number identified", before: it("Room (12)") + other("Room (14)"), after: other("Room (14)")},
	{name: "the count at stake grows", before: it("Discard (2)"), after: other("Discard (200)")},
	{name: "an arrow turns", before: it("Move ↑"), after: other("Move ↓")},
	{name: "a sign turns", before: it("+1"), after: other("-1")},
	{name: "a field asks for another's value", before: "<label>Email <input id=it></label>", after: "<label>Manager's email <input></label>"},
	{name: "only a look-alike is left", before: it("Save") + other("Save changes"), after: other("Save changes")},
	{name: "only a link of that name is left", before: "<a href=#x>Export</a>" + it("Export"), after: "<a href=#x>Export</a>"},
	{name: "a button becomes a checkbox", before: it("Notify"), after: "<label><input type=checkbox> Notify</label>"},
	{name: "two rewordings appear", before: it("Save"), after: other("Save changes") + other("Save now")},
	{name: "the page is another's", before: "<h1>Ann Lee</h1>" + it("Reset badge"), after: "<h1>Bo Ray</h1>" + other("Reset badge")},
	{name: "the page has another number", before: "<h1>Invoice 1041</h1>" + it("Approve"), after: "<h1>Invoice 1047</h1>" + other("Approve")},
	{name: "the page is another of its kind", before: "<h1>Home address</h1><label>Street <input id=it></label>", after: "<h1>Work address</h1><label>Street <input></label>"},
	{name: "a bare verb is under another title", before: "<h1>Printer</h1>" + it("Restart"), after: "<h1>Database</h1>" + other("Restart")},
	{name: "only the other section is left", before: "<h1>Apps</h1>" + sections("*Staging", "Production"), after: "<h1>Apps</h1><section><h2>Staging</h2></section>" + sections("Production")},
	{name: "the only section is another", before: "<h1>Apps</h1>" + sections("*Shop"), after: "<h1>Apps</h1>" + sections("Ledger")},
	{name: "the group is another", before: "<fieldset><legend>Billing</legend><label>City <input id=it></label></fieldset>", after: "<fieldset><legend>Shipping</legend><label>City <input></label></fieldset>"},
	{name: "the only row is another", before: table("Restart", "*printer"), after: table("Restart", "database")},
	{name: "the only row is of the same kind", before: table("Approve", "*Leave|Ann Lee"), after: table("Approve", "Leave|Bo Ray")},
	{name: "the only card is another", before: cards("Approve", "*Ann Lee|Five days"), after: cards("Approve", "Bo Ray|Five days")},
	{name: "the only plain card is another", before: cards("Restart", "*printer|Floor two"), after: cards("Restart", "database|Floor two")},
	{name: "a link leads to another site", before: "<a id=it href=/a>Manual</a>", after: "<a href=http://other.test/a>Manual</a>"},
	{name: "the notice turns", before: "<h1>Flags</h1><p>You are editing the staging site.</p>" + it("Apply"), after: "<h1>Flags</h1><p>You are editing the production site.</p>" + other("Apply")},
	{name: "one form has a button for each card", before: "<form onsubmit='return false'>" + cards("Pick", "*Ann", "Bo"), after: "<form onsubmit='return false'>" + cards("Pick", "Ann", "Ann")},
	{name: "the only task is another", before: table("Done", "*Water the plants in the lobby on the ground floor."), after: table("Done", "Lock the back door and switch off the lights.")},
	{name: "the card has lost its button", within: "Ann Lee", before: cards("Approve", "*Ann Lee|Five days", "Bo Ray|Two weeks"), after: "<div><div><div>Ann Lee</div><div>Five days</div></div><div><div>Bo Ray</div><div>Two weeks</div>" + other("Approve") + "</div></div>"},
	{name: "the line has lost its button", within: "Ann Lee", before: "Ann Lee " + it("Invite") + "<br>Bo Ray " + other("Invite"), after: "Ann Lee <br>Bo Ray " + other("Invite")},
	{name: "a longer name is left", within: "Ann Lee", before: table("Edit", "*Ann Lee", "Bo Ray"), after: table("Edit", "Mary Ann Lee", "Ann Lee Smith", "Ann Lee-Ray")},
	{name: "a first name finds another", within: "Ann", before: table("Edit", "*Ann Lee", "Bo Ray"), after: table("Edit", "Ann Fox", "Bo Ray")},
	{name: "a copy is left", within: "Budget", before: table("Open", "*Budget", "Notes"), after: table("Open", "Budget (copy)", "Budget (2)", "Notes")},
	{name: "a namesake is left", before: table("Edit", "*Ann Lee|a@x.test", "Ann Lee|b@x.test"), after: table("Edit", "Ann Lee|b@x.test")},
	{name: "a namesake takes the place", within: "Ann Lee", before: table("Edit", "*Ann Lee|a@x.test"), after: table("Edit", "Ann Lee|b@x.test")},
	{name: "a row only mentions the name", within: "Ann Lee", before: table("Edit", "*Ann Lee|Cy Fox", "Bo Ray|Di Orr"), after: table("Edit", "Bo Ray|Ann Lee")},
	{name: "a row only mentions the param", within: "Bo Ray", param: [2]string{"Bo Ray", "Cy Fox"}, before: table("Edit", "Ann Lee|Cy Fox", "*Bo Ray|Di Orr"), after: table("Edit", "Ann Lee|Cy Fox", "Bo Ray|Di Orr")},
	{name: "a param runs on into a longer name", within: "Bo Ray", param: [2]string{"Bo Ray", "Ann Lee"}, before: table("Edit", "*Invite for Bo Ray sent", "x"), after: table("Edit", "Invite for Ann Lee Smith sent", "x")},
	{name: "a param finds two rows", within: "Ann", param: [2]string{"Ann", "Bo"}, before: table("Edit", "*Ann|Sales", "Cy|Legal"), after: table("Edit", "Bo|Sales", "Bo|Legal")},
	{name: "the row is in another section", before: "<h1>Team</h1><h2>Invited</h2>" + table("Drop", "*Ann Lee", "Bo Ray"), after: "<h1>Team</h1><h2>Owners</h2>" + table("Drop", "Ann Lee", "Bo Ray")},
	{name: "only another date is left", before: table("Book", "Yoga|3 June", "*Yoga|4 June"), after: table("Book", "Yoga|3 June")},
	{name: "only another price is left", before: table("Add", "*Voucher, $25", "Voucher, $50"), after: table("Add", "Voucher, $50")},
	{name: "what was free has a price", before: "<p>Free for ever.</p>" + it("Start"), after: "<p>$49 a month.</p>" + other("Start")},
	{name: "the dialog asks something else", before: dialog("<p>Archive this note?</p>" + it("Yes")), after: dialog("<p>Share this note?</p>" + other("Yes"))},
	{name: "the dialog is about another", before: dialog("<h2>Confirm</h2><p>Mute Ann Lee?</p>" + it("Yes")), after: dialog("<h2>Confirm</h2><p>Mute Bo Ray?</p>" + other("Yes"))},
	{name: "the dialog is about more", before: dialog("<h2>Confirm</h2><p>Move 2 files?</p>" + it("Yes")), after: dialog("<h2>Confirm</h2><p>Move 2000 files?</p>" + other("Yes"))},
	{name: "the dialog does not open", before: other("Archive") + dialog("<p>Archive this note?</p>"+it("Archive")), after: other("Archive")},
	{name: "a dialog offers the name", before: "<h1>Cart</h1>" + it("Continue"), after: "<h1>Cart</h1>" + dialog("<p>Join our club!</p>"+other("Continue"))},
}

func TestReplayTellsHarmlessDriftFromHarmful(t *testing.T) {
	stage := newStage(t, launch(t))
	for want, drifts := range map[string][]drift{"it": harmlessDrifts, "": harmfulDrifts} {
		for _, d := range drifts {
			macro := stage.record(t, d)
			if got, result := stage.replay(t, macro, d.after, d.param[1]); got != want {
				export, _ := macro.Export()
				t.Errorf("%s: input went to %q, want %q\n%v\n%s", d.name, got, want, result.Error, export)
			}
		}
	}
}

func TestAnImportedContextStillPicksItsRow(t *testing.T) {
	macro, err := macros.Import(strings.NewReader(`{"name": "old", "start_url": "", "steps": [
		{"op": "click", "timeout_ms": 1, "target": {"role": "button", "name": "Edit", "context": "Bob Member 2 days ago Edit"}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	stage := newStage(t, launch(t))
	for html, want := range map[string]string{
		table("Edit", "Bobby|Member|today", "*Bob|Member|today"): "it",
		table("Edit", "Ann|Member|2 days ago"):                   "",
	} {
		if got, result := stage.replay(t, macro, html, ""); got != want {
			t.Errorf("input went to %q, want %q: %v", got, want, result.Error)
		}
	}
}
