package forward

import (
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/api/inbound"
	"webmcpd/safety/gate"
)

// maxInspected is how much of a body is read to judge and describe it. Login pages with a large view state fit.
const maxInspected = 1 << 20

// secretsCookie is set by the page script as a form is sent. It names the form's
// secret fields, which a request's own names may not give away.
const secretsCookie = "webmcpd-secret-fields" //nolint:gosec // a cookie's name

var scriptOrFont = regexp.MustCompile(`(?i)(js|jquery|scripts?|resource)(\.\w+)?$|\.(woff2?|ttf|otf)$`)

// StopSimulated answers a request that must not reach the site under --simulate, and reports whether it did.
func (r *Request) StopSimulated(w http.ResponseWriter) bool {
	marked := takeSecretFields(r.Request)
	body := &steadyBody{ReadCloser: r.Body, client: http.NewResponseController(w), idle: r.site.options.ClientIdle}
	start, err := io.ReadAll(io.LimitReader(body, maxInspected+1))
	if err != nil {
		brokenUpload.Write(w)
		return true
	}
	sent := readSent(r.Request, start)
	request := gate.Outgoing{
		Subject:  policy.Subject{Method: r.Method, Action: r.Address(), Params: sent.params(), Partial: sent.partial},
		Upgrades: r.Header.Get("Upgrade") != "", HasBody: len(start) > 0, Passwords: marked["password"],
		Embedded: isEmbedded(r.Request),
	}
	if page, err := url.Parse(r.Referer()); err == nil && page.Host == request.Action.Host {
		request.Page = page
	}
	for name, values := range r.Header {
		if gate.IsOverride(name) {
			request.Overrides = append(request.Overrides, values...)
		}
	}
	if !gate.SimulationStops(r.site.options.Policy, request) {
		if len(start) > 0 {
			r.Body = inbound.PutBack(start, r.Body)
		}
		return false
	}
	// A browser shows no answer until its upload has been taken.
	_, _ = io.Copy(io.Discard, body)
	r.Log(slog.LevelInfo, "simulated: the request was not sent")
	if page := gate.CancelsEditor(request); page != nil && r.Caller() != Script {
		page.Scheme = r.Public.Scheme
		http.Redirect(w, r.Request, page.String(), http.StatusSeeOther)
		return true
	}
	r.describeStopped(w, sent, slices.Concat(marked["password"], marked["other"]))
	return true
}

// isEmbedded reports whether a browser is loading a script, style sheet, font or picture.
func isEmbedded(r *http.Request) bool {
	if destination := r.Header.Get("Sec-Fetch-Dest"); destination != "" {
		return slices.Contains([]string{"script", "style", "font", "image"}, destination)
	}
	// Over plain HTTP it does not say, and only a name tells a script from a script's request.
	accept := r.Header.Get("Accept")
	isScript := accept == "*/*" && r.Referer() != "" && r.Header.Get("X-Requested-With") == "" && scriptOrFont.MatchString(r.URL.Path)
	return isScript || strings.HasPrefix(accept, "text/css") || strings.HasPrefix(accept, "image/")
}

// takeSecretFields reads our cookie and keeps it from the site.
func takeSecretFields(r *http.Request) url.Values {
	cookie, err := r.Cookie(secretsCookie)
	if err != nil {
		return nil
	}
	inbound.DropCookie(r.Header, secretsCookie)
	marked, _ := url.ParseQuery(cookie.Value) // whatever can be read is of use
	return marked
}
