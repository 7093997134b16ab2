package synth

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"webmcpd/safety/secrets"
	"webmcpd/synth/result"
)

// MaxDownload is how many bytes of a downloaded file an agent can read.
const MaxDownload = 256 << 10

// downloadPrefix starts a download's ref, and each cursor into it.
const downloadPrefix = "download:"

// Download is a file that an agent's action gave to the browser.
type Download struct {
	Ref  string `json:"ref,omitempty"`
	Name string `json:"name"`
	Type string `json:"type"`
	// Size is -1 if it is not known.
	Size int64 `json:"size"`
	// Body is the start of the file, and IsCut is set if there is more.
	Body  []byte `json:"body"`
	IsCut bool   `json:"isCut,omitempty"`
}

// stepOrReadDownload reads a download if the call asks for that. Otherwise it takes the step, and adds a new download to its result.
func (c *call) stepOrReadDownload() (next, error) {
	args, file := arguments(c.in.Args), c.in.Download
	ref, cursor := args.text("ref"), args.text("cursor")
	if strings.HasPrefix(cursor, downloadPrefix) {
		ref, cursor, _ = strings.Cut(cursor, "/")
	}
	tool := c.engine.callableTool(c.in.Tool)
	if strings.HasPrefix(ref, downloadPrefix) && tool != nil && tool.Annotations.ReadOnly {
		if file == nil || file.Ref != ref {
			return nil, result.Fail(result.Stale, "Only this page's latest download can be read.")
		}
		return answer(c.readDownload(result.Result(result.OK), cursor, c.Budget))
	}
	if file == nil || c.in.Partial {
		return c.step()
	}
	described, _ := c.readDownload(nil, "", c.Budget/2) // fails only for a bad cursor
	restore := c.setAside(result.Object{}.With("download", described))
	decided, err := c.step()
	restore()
	if done, ok := decided.(finish); ok && err == nil {
		done.result = done.result.With("download", described)
		return done, nil
	}
	return decided, err
}

// readDownload adds the file's name and size to head, and as much of its text as fits the budget.
func (c *call) readDownload(head result.Object, cursor string, budget int) (result.Object, error) {
	file := c.in.Download
	name, err := url.PathUnescape(file.Name)
	if err != nil {
		name = file.Name
	}
	head = head.With("ref", c.Label(file.Ref, 20)).With("name", c.Label(cmp.Or(name, "download"), 100))
	if file.Size >= 0 {
		head = head.With("size", file.Size)
	}
	text, isText := file.text()
	switch {
	case !isText:
		return head.With("note", "Its content cannot be read as text."), nil
	case secrets.ClassifyPrinted(strings.Map(signToSpace, strings.TrimSuffix(name, path.Ext(name)))) != "":
		return head.With("note", "It seems to hold secrets, so only the person can read it."), nil
	case file.IsCut:
		head = head.With("note", fmt.Sprintf("Only its start can be read, up to %d KB.", MaxDownload>>10))
	}
	text = maskSecretColumns(text)
	c.LearnData(strings.Split(text, "\n"))
	object, err := c.Within(budget-len(file.Ref)-1).Text(head, "text", text, cursor)
	if more, ok := object.Get("next").(result.Cursor); ok {
		object = object.With("next", result.Cursor(c.Label(file.Ref, 20)+"/")+more)
	}
	return object, err
}

func signToSpace(r rune) rune {
	if strings.ContainsRune("-_.", r) {
		return ' '
	}
	return r
}

// text decodes the file. A page is left out, since its source holds what its reader would not see.
func (d *Download) text() (string, bool) {
	sniffed := http.DetectContentType(d.Body)
	isMissing := len(d.Body) == 0 && d.IsCut
	if isMissing || !strings.HasPrefix(sniffed, "text/") || strings.HasPrefix(sniffed, "text/html") {
		return "", false
	}
	body := d.Body
	encoding, _, isCertain := charset.DetermineEncoding(body, d.Type)
	// Half a line may end in half a secret, or half a character.
	if end := bytes.LastIndexAny(body, "\n, "); d.IsCut && end > 0 {
		body = body[:end]
	}
	if !isCertain && utf8.Valid(body) {
		return string(body), true
	}
	decoded, err := encoding.NewDecoder().Bytes(body)
	return strings.TrimPrefix(string(decoded), "\ufeff"), err == nil
}

// maskSecretColumns masks the cells of a table whose heading names a secret. Any other text comes back as it is.
func maskSecretColumns(text string) string {
	heading, _, _ := strings.Cut(text, "\n")
	separator := slices.MaxFunc([]rune(",;\t"), func(a, b rune) int { return strings.Count(heading, string(a)) - strings.Count(heading, string(b)) })
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.LazyQuotes, reader.FieldsPerRecord = true, -1
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		return text
	}
	isMasked := false
	for column, name := range rows[0] {
		if secrets.Classify(secrets.Field{Type: "text", Name: name, Label: name}) == "" {
			continue
		}
		isMasked = true
		for _, row := range rows[1:] {
			if column < len(row) && row[column] != "" {
				row[column] = secrets.Mask
			}
		}
	}
	if !isMasked {
		return text
	}
	var masked strings.Builder
	writer := csv.NewWriter(&masked)
	writer.Comma = separator
	_ = writer.WriteAll(rows) // a Builder does not fail
	return masked.String()
}
