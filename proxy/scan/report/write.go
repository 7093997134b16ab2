package report

import (
	"embed"
	"encoding/json"
	"fmt"
	htmltemplate "html/template"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"webmcpd/policy"
	"webmcpd/synth/naming"
)

// Formats are the ways in which a report can be written.
var Formats = []string{"text", "json", "html", "md", "evals"}

//go:embed templates
var templates embed.FS

// Write writes the report in one of Formats.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return writeJSON(w, r)
	case "evals":
		return writeJSON(w, r.forEvals())
	case "html":
		page, err := htmltemplate.New("report.html").Funcs(funcs).ParseFS(templates, "templates/*.html", "templates/*.css")
		if err != nil {
			return err
		}
		return page.Execute(w, r)
	}
	return Render(w, templates, "report."+format, r)
}

// Render fills in a text file of a folder "templates".
func Render(w io.Writer, files fs.FS, name string, data any) error {
	text, err := template.New(name).Funcs(funcs).ParseFS(files, "templates/"+name)
	if err != nil {
		return err
	}
	return text.Execute(w, data)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// forEvals returns the tools file of Chrome's webmcp-evals, in which each name stands once.
func (r *Report) forEvals() any {
	type entry struct {
		Name         string          `json:"name"`
		Description  string          `json:"description"`
		InputSchema  json.RawMessage `json:"inputSchema"`
		OutputSchema any             `json:"outputSchema"`
	}
	entries := []entry{}
	taken := func(name string) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.Name == name })
	}
	for _, tool := range r.Tools {
		entries = append(entries, entry{Name: naming.Unique(tool.Name, taken), Description: tool.Description, InputSchema: tool.InputSchema})
	}
	return map[string]any{"tools": entries}
}

// funcs are what the templates of reports and packs may call.
var funcs = template.FuncMap{
	"join": strings.Join, "quote": strconv.Quote, "md": markdownEscapes.Replace, "count": Count, "number": Number, "some": some, "bar": bar,
	"verdict": func(v policy.Verdict) string { return verdicts[v] },
	"percent": func(part, whole int) int { return 100 * part / max(whole, 1) },
	"max":     func(a, b int) int { return max(a, b) },
	"min":     func(a, b int) int { return min(a, b) },
	"minus":   func(a, b int) int { return a - b },
}

var verdicts = map[policy.Verdict]string{
	policy.Allow: "runs at once", policy.Confirm: "asks first", policy.Prepare: "the person sends it", policy.Deny: "refused",
}

// markdownEscapes keep page text from becoming markup, or a link.
var markdownEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`,
	"$", `\$`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`, "@", `\@`, "\n", " ")

// Count returns a number with its noun, as in "1 page" and "2 pages".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number groups the digits, as in "1,024".
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// some lists the first few texts, and counts the rest.
func some(limit int, texts []string) string {
	if len(texts) <= limit {
		return strings.Join(texts, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(texts[:limit], ", "), Number(len(texts)-limit))
}

// bar draws today's score, and what webmcpd adds to it.
func bar(today, with int) string {
	const step = 5
	filled := max(today, with) / step
	return strings.Repeat("█", today/step) + strings.Repeat("▒", filled-today/step) + strings.Repeat("·", 100/step-filled)
}
