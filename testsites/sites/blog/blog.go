// Package blog is a small personal site that shows what a policy file adds: read tools over
// a feed, a sitemap, a page, JSON-LD and JSON, and a form that only a person sends.
package blog

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"log/slog"
	"net/http"
	"slices"
	"time"
)

// Policy is the blog's policy file.
//
//go:embed policy.yaml
var Policy string

//go:embed pages.html
var pagesSource string

var pages = template.Must(template.New("").Parse(pagesSource))

// view is what the templates see.
type view struct {
	Title, Origin string
	Posts         []post
	Post          post
	Talks         []talk
	Projects      []project
}

// New returns the blog. It keeps no state; its talks are dated from today.
func New() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page("home", "Posts"))
	mux.Handle("GET /talks", page("talks", "Talks"))
	mux.Handle("GET /portfolio", page("portfolio", "Portfolio"))
	mux.Handle("GET /about", page("about", "About"))
	mux.Handle("GET /contact", page("contact", "Contact"))
	mux.Handle("POST /contact", http.RedirectHandler("/thanks", http.StatusSeeOther))
	mux.Handle("GET /thanks", page("thanks", "Thank you"))
	mux.HandleFunc("GET /posts/{slug}", func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(posts, func(p post) bool { return p.Slug == r.PathValue("slug") })
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		render(w, "text/html", "post", view{Title: posts[i].Title, Post: posts[i]})
	})
	for _, name := range []string{"feed.xml", "sitemap.xml"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			render(w, "application/xml", name, view{Origin: "http://" + r.Host, Posts: posts})
		})
	}
	mux.HandleFunc("GET /portfolio.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		logFailure(json.NewEncoder(w).Encode(map[string]any{"projects": projects}))
	})
	return mux
}

func page(name, title string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		render(w, "text/html", name, view{Title: title, Posts: posts, Talks: talks(time.Now()), Projects: projects})
	}
}

func render(w http.ResponseWriter, mediaType, name string, v view) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	logFailure(pages.ExecuteTemplate(w, name, v))
}

func logFailure(err error) {
	if err != nil {
		slog.Warn("blog: a response was cut short", "error", err)
	}
}
