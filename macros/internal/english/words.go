package english

import (
	"slices"
	"strings"
)

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}

var (
	articles = set("a an the this")

	// plainVerbs mean the same with their object as without.
	plainVerbs = set("save update apply search send submit add create rename export download upload edit filter")

	// plainObjects add nothing to a plain verb.
	plainObjects = set("changes details entry file form item message request results settings")

	// actionVerbs begin a name that says what a control does and not what it is about.
	actionVerbs = set(`save update apply send submit add create rename export download upload edit change view open show
		details more select choose approve accept reject decline delete remove cancel archive manage review read go buy book
		restart start stop run retry reply assign pay print copy share join`)

	// idle words do not change what a heading or a question is about.
	idle = set(`a an the this that these my your our you we it its is are be will would do does to of for in on at by from with and or &
		- please sure really want like wish can may details detail information info overview page list section form settings
		options preferences good morning afternoon evening hello hi welcome back confirm confirmation`)

	// grave words say that something is lost, paid or published.
	grave = set(`delete deletes deleted deleting remove removes removed removing erase erased destroy destroyed wipe wiped purge
		discard discarded lost lose overwrite overwritten revoke revoked terminate terminated reset permanently permanent forever
		irreversible undone pay paid payment charge charged billed fee buy purchase transfer publish published public publicly
		send sent refund approve reject`)

	// qualifiers turn a thing into another, or into its opposite.
	qualifiers = set(`not no never don't cannot can't won't without non all every everyone everything anyone other others another
		old former previous archived inactive blocked draft copy template backup test testing staging production live sandbox demo
		billing shipping admin owner shared external personal private`)

	statuses = set(`online offline away busy idle active inactive open closed pending new unread read done running stopped queued
		waiting ready failed passed ok healthy degraded paused enabled disabled overdue due unpaid paid resolved invited
		never none low medium high urgent normal processing shipped delivered completed available`)
)

// spellings are replaced in order, as whole words.
var spellings = [][2]string{
	{"&", "and"}, {"e-mail", "email"}, {"email address", "email"},
	{"telephone", "phone"}, {"phone number", "phone"}, {"mobile number", "mobile"}, {"user name", "username"},
	{"given name", "first name"}, {"forename", "first name"}, {"family name", "last name"}, {"surname", "last name"},
	{"zip code", "postcode"}, {"postal code", "postcode"}, {"post code", "postcode"}, {"qty", "quantity"},
	{"log in", "sign in"}, {"login", "sign in"}, {"log on", "sign in"}, {"sign-in", "sign in"},
	{"log out", "sign out"}, {"logout", "sign out"}, {"log off", "sign out"}, {"sign-up", "sign up"}, {"signup", "sign up"},
	{"organisation", "organization"}, {"colour", "color"}, {"favourites", "favorites"}, {"licence", "license"},
	{"add new", "add"}, {"create new", "create"}, {"to basket", "to cart"}, {"to bag", "to cart"}, {"check out", "checkout"},
}

// wholeNames are equal only as the whole of a name.
var wholeNames = map[string]string{
	"apply filters": "apply", "close dialog": "close", "sign in to account": "sign in", "country/region": "country", "country or region": "country",
	"next step": "next", "continue": "next", "go back": "back", "okay": "ok", "zip": "postcode", "full name": "name",
	"street address": "street", "company name": "company", "birth date": "date of birth", "view details": "details",
	"search query": "search", "search term": "search", "search terms": "search",
}

func isGrave(word string) bool { return grave[word] }

// weighs reports whether adding or dropping the word changes what is meant.
func weighs(word string) bool {
	return grave[word] || qualifiers[word] || strings.ContainsAny(word, "0123456789")
}

// IsAction reports whether a name begins with a verb, like "View" and unlike "Quarterly report".
func IsAction(name string) bool {
	all := words(name)
	return len(all) == 0 || actionVerbs[all[0]]
}

// IsBare reports whether a name is one word, which leaves its object to the heading.
func IsBare(name string) bool { return len(meaning(name, false)) < 2 }

var (
	searchWords   = set("search filter find query q look lookup keyword keywords")
	namingWords   = set("name username login id key code number no ref reference sku title subject email")
	creatingVerbs = set("new add create")
)

// IsAboutSearch reports whether a field's name or hints say that it narrows a list.
func IsAboutSearch(text string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return searchWords[word] })
}

// IsCreating reports whether a title announces something new.
func IsCreating(title string) bool {
	all := words(title)
	return len(all) > 0 && creatingVerbs[all[0]]
}

// NamesRows reports whether a column's header says that its cells name their rows.
func NamesRows(header string) bool {
	all := words(header)
	return len(all) > 0 && namingWords[all[len(all)-1]]
}
