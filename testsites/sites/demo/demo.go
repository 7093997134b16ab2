// Package demo is a small shop built the way shops were in about 2003. It knows nothing of WebMCP:
// every tool that an agent gets for it comes from the proxy.
package demo

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
)

//go:embed templates static
var files embed.FS

// Policy is the policy that "webmcpd demo" serves the shop under.
//
//go:embed policy.yaml
var Policy string

type shop struct {
	sessions  *sessions
	templates *template.Template
}

// New returns the shop. Each visitor has a cart and orders of their own, kept in memory.
func New() http.Handler {
	s := &shop{sessions: newSessions(), templates: template.Must(template.ParseFS(files, "templates/*"))}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*visit){
		"/":                   (*visit).notFound,
		"GET /{$}":            (*visit).showCatalogue,
		"GET /search":         (*visit).showCatalogue,
		"GET /product":        (*visit).showProduct,
		"GET /cart":           (*visit).showCart,
		"POST /cart":          withToken((*visit).updateCart),
		"POST /cart/add":      withToken((*visit).addToCart),
		"GET /cart/remove":    withToken((*visit).removeFromCart),
		"GET /checkout":       (*visit).showCheckout,
		"POST /checkout":      withToken((*visit).placeOrder),
		"GET /orders":         (*visit).showOrders,
		"POST /orders/cancel": withToken((*visit).cancelOrder),
		"GET /login":          (*visit).showLogin,
		"POST /login":         withToken((*visit).logIn),
		"GET /logout":         withToken((*visit).logOut),
		"GET /contact":        (*visit).showContact,
		"POST /contact":       withToken((*visit).sendMessage),
		"GET /terms":          (*visit).showTerms,
	} {
		mux.Handle(pattern, s.page(handle))
	}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /pictures/{name}", s.servePicture)
	return http.MaxBytesHandler(mux, 64<<10)
}

// visit is one request for a page. Templates see its exported fields and methods.
type visit struct {
	*session
	// Title and Content are the page's heading and its own data.
	Title   string
	Content any
	// Problems are the reasons why a form was not accepted.
	Problems []string

	w         http.ResponseWriter
	r         *http.Request
	templates *template.Template
}

func (s *shop) page(handle func(*visit)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, "The form is too large or malformed.", http.StatusBadRequest)
			return
		}
		current := s.sessions.of(w, r)
		current.mu.Lock()
		defer current.mu.Unlock()
		w.Header().Set("Cache-Control", "private, no-cache")
		handle(&visit{session: current, w: w, r: r, templates: s.templates})
	})
}

func withToken(handle func(*visit)) func(*visit) {
	return func(v *visit) {
		if v.Value("token") != v.Token {
			v.refuse(http.StatusForbidden, "Session expired", "Nothing was changed. Please go back, reload the page and try again.")
			return
		}
		handle(v)
	}
}

// Value returns a submitted field, so that a form can be shown again as it was sent.
func (v *visit) Value(name string) string { return v.r.Form.Get(name) }

func (v *visit) require(ok bool, problem string) {
	if !ok {
		v.Problems = append(v.Problems, problem)
	}
}

func (v *visit) show(name, title string, content any) { v.render(http.StatusOK, name, title, content) }

func (v *visit) refuse(status int, title, explanation string) {
	v.render(status, "error.html", title, explanation)
}

func (v *visit) notFound() {
	v.refuse(http.StatusNotFound, "Page not found", "We looked behind every shelf, but it is not here.")
}

func (v *visit) render(status int, name, title string, content any) {
	v.Title, v.Content = title, content
	var page bytes.Buffer
	if err := v.templates.ExecuteTemplate(&page, name, v); err != nil {
		http.Error(v.w, err.Error(), http.StatusInternalServerError)
		return
	}
	if status == http.StatusOK { // a stray request, as for a favicon, must not use up the message
		v.Flash = ""
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w)
}

// redirect sends the visitor on, with a message that the next page shows once.
func (v *visit) redirect(path, flash string) {
	v.Flash = flash
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
}

func (s *shop) servePicture(w http.ResponseWriter, r *http.Request) {
	item := productByID(r.PathValue("name"))
	if item == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "max-age=3600")
	_ = s.templates.ExecuteTemplate(w, "picture.svg", item) // fails only if the visitor has gone
}
