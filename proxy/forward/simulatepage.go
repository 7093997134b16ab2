package forward

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/result"
)

// Bounds on what is shown of a stopped request.
const (
	maxShownValues = 200
	maxShownRunes  = 2000
)

//go:embed simulate.html
var stoppedSource string

var stoppedPage = template.Must(template.New("stopped").Parse(stoppedSource))

// stopped describes a request that --simulate kept from the site.
type stopped struct {
	Status    result.Status  `json:"status"`
	Message   string         `json:"message"`
	WouldSend string         `json:"would_send"`
	Values    []stoppedValue `json:"values,omitempty"`
	// Partial is set if the request held more than Values shows.
	Partial bool `json:"partial,omitempty"`
}

type stoppedValue struct {
	Name   string `json:"name"`
	Value  string `json:"value,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	File   bool   `json:"file,omitempty"`
}

// describeStopped answers with a page or with JSON. Its status is a failure, so
// that the site's own scripts do not tell the person that something was saved.
func (r *Request) describeStopped(w http.ResponseWriter, sent *sentEntries, secretFields []string) {
	answer, header := r.withoutSecrets(sent, secretFields), w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	// The page script learns of it this way, without hooking the site's requests.
	header.Set("Server-Timing", "webmcpd-simulated")
	// Any write that fails has no one left to read it.
	if strings.Contains(r.Header.Get("Accept"), "text/html") && r.Caller() != Script {
		header.Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusForbidden)
		_ = stoppedPage.Execute(w, answer)
		return
	}
	header.Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusForbidden)
	_ = json.NewEncoder(w).Encode(answer)
}

func (r *Request) withoutSecrets(sent *sentEntries, secretFields []string) stopped {
	redactor := secrets.NewRedactor(r.site.options.Policy.SecretPatterns())
	redactor.LearnURL(r.URL.RequestURI())
	fields := make([]secrets.Field, len(sent.entries))
	for i, entry := range sent.entries {
		fields[i] = secrets.Field{Type: "text", Name: entry.name, WasPassword: slices.Contains(secretFields, entry.name)}
	}
	kinds := secrets.ClassifyAll(fields)
	for i, entry := range sent.entries {
		if kinds[i] != "" {
			redactor.Learn(entry.value)
		} else {
			redactor.LearnHidden(entry.name, entry.value)
		}
	}
	clean := func(text string) string {
		lines := strings.Split(redactor.Text(strings.ToValidUTF8(text, "\uFFFD")), "\n")
		for i, line := range lines {
			lines[i] = secrets.Label(line, maxShownRunes)
		}
		if runes := []rune(strings.Join(lines, "\n")); len(runes) > maxShownRunes {
			return string(runes[:maxShownRunes]) + "…"
		}
		return strings.Join(lines, "\n")
	}
	answer := stopped{
		Status: result.Simulated, Message: "This is a simulation, so nothing was sent.",
		WouldSend: r.Method + " " + clean(r.URL.Path), Partial: sent.partial,
	}
	for i, entry := range sent.entries {
		if entry.value == "" {
			continue
		}
		if len(answer.Values) == maxShownValues {
			answer.Partial = true
			break
		}
		value := stoppedValue{Name: clean(entry.name), Value: clean(entry.value), File: entry.isFile}
		if kinds[i] != "" || value.Value == secrets.Mask {
			value.Value, value.Secret = "", true
		}
		answer.Values = append(answer.Values, value)
	}
	return answer
}
