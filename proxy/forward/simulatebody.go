package forward

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
)

// maxEntries bounds the parameters that are read from one request.
const maxEntries = 5000

// sentEntry is one parameter of a request.
type sentEntry struct {
	name, value string
	// isFile makes value a file's name.
	isFile bool
}

// sentEntries is what a request carries, in order: its query, then its body.
type sentEntries struct {
	entries []sentEntry
	// partial is set if the request holds more than could be read.
	partial bool
}

// readSent reads a request's query and the start of its body.
func readSent(r *http.Request, body []byte) *sentEntries {
	s := &sentEntries{partial: len(body) > maxInspected}
	s.addQuery(r.URL.RawQuery)
	if len(body) == 0 {
		return s
	}
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // an unknown kind is not read
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	switch {
	case r.Header.Get("Content-Encoding") != "":
		s.partial = true
	case kind == "multipart/form-data":
		s.addParts(multipart.NewReader(bytes.NewReader(body), parameters["boundary"]))
	case kind == "application/x-www-form-urlencoded" && body[0] != '{':
		s.addQuery(string(body))
	case strings.HasSuffix(kind, "json") && decoder.Decode(&object) == nil:
		s.addJSON("", object)
	default:
		s.partial = true
	}
	return s
}

func (s *sentEntries) add(entry sentEntry) {
	if len(s.entries) == maxEntries {
		s.partial = true
		return
	}
	s.entries = append(s.entries, entry)
}

func (s *sentEntries) addQuery(query string) {
	params, wellFormed := policy.SplitParams(query)
	s.partial = s.partial || !wellFormed
	for _, param := range params {
		s.add(sentEntry{name: param.Name, value: param.Value})
	}
}

func (s *sentEntries) addParts(parts *multipart.Reader) {
	for {
		part, err := parts.NextPart()
		if err != nil {
			s.partial = s.partial || !errors.Is(err, io.EOF)
			return
		}
		if part.FileName() != "" {
			s.add(sentEntry{name: part.FormName(), value: part.FileName(), isFile: true})
			continue
		}
		value, err := io.ReadAll(part)
		s.partial = s.partial || err != nil
		s.add(sentEntry{name: part.FormName(), value: string(value)})
	}
}

// addJSON names nested values as forms do, such as user[password].
func (s *sentEntries) addJSON(name string, value any) {
	const longestName = 500
	if len(name) > longestName {
		s.partial = true
		return
	}
	switch value := value.(type) {
	case map[string]any:
		if name != "" {
			s.add(sentEntry{name: name})
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if name == "" {
				s.addJSON(key, value[key])
			} else {
				s.addJSON(name+"["+key+"]", value[key])
			}
		}
	case []any:
		for _, item := range value {
			s.addJSON(name, item)
		}
	case nil:
		s.add(sentEntry{name: name})
	default:
		s.add(sentEntry{name: name, value: fmt.Sprint(value)})
	}
}

func (s *sentEntries) params() url.Values {
	params := url.Values{}
	for _, entry := range s.entries {
		params.Add(entry.name, entry.value)
	}
	return params
}
