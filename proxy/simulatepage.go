package proxy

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
func (x *exchange) describeStopped(sent *sentEntries, secretFields []string) {
	answer, header := x.withoutSecrets(sent, secretFields), x.writer.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	// The page script learns of it this way, without hooking the site's requests.
	header.Set("Server-Timing", "webmcpd-simulated")
	// Any write that fails has no one left to read it.
	if strings.Contains(x.request.Header.Get("Accept"), "text/html") && callerOf(x.request) != script {
		header.Set("Content-Type", "text/html; charset=utf-8")
		x.writer.WriteHeader(http.StatusForbidden)
		_ = stoppedPage.Execute(x.writer, answer)
		return
	}
	header.Set("Content-Type", "application/json")
	x.writer.WriteHeader(http.StatusForbidden)
	_ = json.NewEncoder(x.writer).Encode(answer)
}

func (x *exchange) withoutSecrets(sent *sentEntries, secretFields []string) stopped {
	redactor := secrets.NewRedactor(x.config.Policy.SecretPatterns())
	redactor.LearnURL(x.request.URL.RequestURI())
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
		WouldSend: x.request.Method + " " + clean(x.request.URL.Path), Partial: sent.partial,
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
