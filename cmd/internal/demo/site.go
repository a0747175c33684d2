// Package demo is the sample site of jev demo: a ferry line that takes bookings.
package demo

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

//go:embed site
var files embed.FS

type sailing struct{ Leaves, Arrives, Ship string }

// view is what a page shows. A booking travels from page to page in the form's fields.
type view struct {
	Page, Title string
	Step        int
	Booking     url.Values
	Ports       []string
	Sailings    []sailing
	Reference   string
	Problem     string
}

type site struct {
	pages    *template.Template
	bookings atomic.Int64
}

// Site returns the site's handler.
func Site() http.Handler {
	s := &site{pages: template.Must(template.ParseFS(files, "site/*.html"))}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.page(view{Page: "home", Title: "Island ferries"}))
	mux.HandleFunc("GET /timetable", s.page(view{Page: "timetable", Title: "Timetable"}))
	mux.HandleFunc("POST /timetable", s.page(view{Page: "timetable", Title: "Timetable"}))
	mux.HandleFunc("GET /book", s.page(view{Page: "route", Title: "Book a crossing", Step: 1}))
	mux.HandleFunc("GET /book/sailing", s.page(view{Page: "sailing", Title: "Choose a sailing", Step: 2}))
	mux.HandleFunc("GET /book/details", s.page(view{Page: "details", Title: "Who is travelling?", Step: 3}))
	mux.HandleFunc("POST /book/ticket", s.page(view{Page: "ticket", Title: "Your seats are reserved", Step: 4}))
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "site/style.css") })
	return mux
}

func (s *site) page(blank view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		v := blank
		v.Booking = r.Form
		v.Ports = []string{"Port Ellery", "Skerry Point", "Gannet Isle", "Whitesand"}
		v.Sailings = []sailing{{"07:15", "08:05", "Kittiwake"}, {"09:40", "10:30", "Fulmar"}, {"13:20", "14:10", "Kittiwake"}, {"17:45", "18:35", "Fulmar"}}
		from, to := r.Form.Get("from"), r.Form.Get("to")
		switch {
		case v.Step > 1 && (from == to || !slices.Contains(v.Ports, from) || !slices.Contains(v.Ports, to)):
			v.Page, v.Title, v.Step, v.Problem = "route", "Book a crossing", 1, "Please choose two different ports."
		case r.Method == http.MethodPost:
			v.Reference = fmt.Sprintf("HL-%d", 2040+s.bookings.Add(1))
		}
		var page strings.Builder
		if err := s.pages.ExecuteTemplate(&page, v.Page, v); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, page.String())
	}
}
