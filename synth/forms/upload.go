package forms

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

const (
	// MaxUpload bounds the bytes that an agent may attach to one field.
	MaxUpload = 1 << 20
	// previewLength is how many characters of a file the person is shown.
	previewLength = 200
)

// upload is a file that the shim is to make. Its content comes from the agent, never from a disk.
type upload struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Content []byte `json:"base64"`
	Start   string `json:"start"`
}

var errNoFile = errors.New(`takes a file as {"name": "notes.txt", "text": "…"}, or with "base64" in place of "text". Files on the person's disk cannot be attached`)

func (f *Field) fileSchema() *jsonschema.Schema {
	file := schema.Object(schema.Required("name", schema.Text()), schema.Optional("text", schema.Text()), schema.Optional("base64", schema.Text()))
	if f.Element.Has("multiple") {
		return schema.List(file)
	}
	return file
}

func (f *Field) attach(key string, value any) (Step, error) {
	list, isList := value.([]any)
	if !isList && value != "" {
		list = []any{value}
	}
	if len(list) > 1 && !f.Element.Has("multiple") {
		return Step{}, f.Fail(key, result.Invalid, "takes one file")
	}
	uploads, names := []upload{}, []any{}
	size := 0
	for _, item := range list {
		file, err := f.readUpload(item)
		if err != nil {
			return Step{}, f.Fail(key, result.Invalid, err.Error())
		}
		size += len(file.Content)
		if size > MaxUpload {
			return Step{}, f.Fail(key, result.Invalid, fmt.Sprintf("takes at most %d bytes from an agent. Ask the person to attach it", MaxUpload))
		}
		uploads, names = append(uploads, file), append(names, file.Name)
	}
	step := f.step(key, names, Write{f.Element.Number, uploads})
	for _, file := range uploads {
		step.Files = append(step.Files, page.File{Name: file.Name, Size: len(file.Content), Start: file.Start})
	}
	return step, nil
}

func (f *Field) readUpload(item any) (upload, error) {
	object, _ := item.(map[string]any)
	name, _ := object["name"].(string)
	text, isText := object["text"].(string)
	encoded, isEncoded := object["base64"].(string)
	if name == "" || isText == isEncoded {
		return upload{}, errNoFile
	}
	// A mark that reverses text would show the person another ending.
	isUnprintable := func(r rune) bool { return !unicode.IsGraphic(r) }
	if len(name) > 255 || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, isUnprintable) {
		return upload{}, errors.New("the file's name must be a plain one, without a folder")
	}
	if strings.Contains(text, secrets.Mask) {
		return upload{}, errors.New("the file holds " + secrets.Mask + " in place of a real value")
	}
	file := upload{Name: name, Content: []byte(text)}
	if isEncoded {
		var err error
		file.Content, err = base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return upload{}, errors.New("the file's content is not valid base64")
		}
	}
	file.Type = strings.Split(cmp.Or(mime.TypeByExtension(path.Ext(name)), http.DetectContentType(file.Content)), ";")[0]
	if utf8.Valid(file.Content) {
		file.Start = secrets.Label(string(file.Content[:min(len(file.Content), 8*previewLength)]), previewLength)
	}
	if !f.accepts(file) {
		return upload{}, fmt.Errorf("takes only %s", f.index.Label(f.Element.Attr("accept"), 150))
	}
	return file, nil
}

// accepts applies the input's accept attribute, as a browser's file dialog does.
func (f *Field) accepts(file upload) bool {
	kinds := strings.Fields(strings.ReplaceAll(f.Element.Keyword("accept"), ",", " "))
	return len(kinds) == 0 || slices.ContainsFunc(kinds, func(kind string) bool {
		matches, _ := path.Match(kind, file.Type)
		return matches || strings.HasPrefix(kind, ".") && strings.HasSuffix(strings.ToLower(file.Name), kind)
	})
}

// DescribeFiles gives each file's name, size and beginning.
func DescribeFiles(files []page.File) []string {
	described := []string{}
	for _, file := range files {
		text := fmt.Sprintf("%s (%d bytes)", file.Name, file.Size)
		if file.Start != "" {
			text += ": " + file.Start
		}
		described = append(described, text)
	}
	return described
}

func (f *Field) attached() []string {
	if len(f.Element.Widget().Files) == 0 && f.Filled() {
		return []string{"(a file that the person chose)"}
	}
	return DescribeFiles(f.Element.Widget().Files)
}
