//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/testsites/sites/realapp"
)

// capturedFolder is ignored by git: the pages are the applications' work, not ours.
const capturedFolder = "../../../.tools/bench-pages"

// captured is one page, with ownPort where its application named its port.
type captured struct {
	App          realapp.Kind
	Target, Body string
	IsRecord     bool
}

const ownPort = "@PORT@"

// realPages returns the pages, and captures them first unless an earlier run has.
func realPages(t *testing.T) []captured {
	var all []captured
	must(t, os.MkdirAll(capturedFolder, 0o755))
	for _, tour := range tours {
		file := filepath.Join(capturedFolder, string(tour.kind)+".json")
		if _, err := os.Stat(file); err != nil {
			// In a test of its own, the application is stopped before anything is measured.
			t.Run("capture "+string(tour.kind), func(t *testing.T) {
				text, err := json.Marshal(tour.capture(t))
				must(t, err)
				must(t, os.WriteFile(file, text, 0o644))
			})
		}
		text, err := os.ReadFile(file)
		must(t, err)
		var pages []captured
		must(t, json.Unmarshal(text, &pages))
		all = append(all, pages...)
	}
	return all
}

// TestCapture lets make bench fetch the pages before it confines itself to one core.
func TestCapture(t *testing.T) { realPages(t) }

func (tour tour) capture(t testing.TB) []captured {
	jar, _ := cookiejar.New(nil)
	v := &visitor{app: realapp.Start(t, tour.kind), client: &http.Client{Jar: jar}}
	port := v.app.URL[strings.LastIndex(v.app.URL, ":")+1:]
	var pages []captured
	visit := func(targets string, isRecord bool) {
		for target := range strings.FieldsSeq(targets) {
			body := strings.ReplaceAll(string(v.send(t, http.MethodGet, v.app.URL+target, nil)), port, ownPort)
			pages = append(pages, captured{tour.kind, target, body, isRecord})
		}
	}
	visit(tour.public, false)
	if tour.user != "" {
		home := v.submit(t, v.app.LoginForm().Path, "form:has([type=password])", url.Values{tour.user: {realapp.User}, tour.password: {realapp.Password}})
		if !bytes.Contains(bytes.ToLower(home), []byte("logout")) {
			t.Fatalf("%s refused the login", tour.kind)
		}
		visit(tour.private, false)
		tour.addRecords(t, v)
	}
	visit(tour.records, true)
	return pages
}

// visitor uses an application without a browser.
type visitor struct {
	app    *realapp.App
	client *http.Client
}

func (v *visitor) send(t testing.TB, method, address string, form url.Values) []byte {
	request, err := http.NewRequest(method, address, strings.NewReader(form.Encode()))
	must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if v.app.Kind == realapp.Syncthing {
		request.SetBasicAuth(realapp.User, realapp.Password)
	}
	res, err := v.client.Do(request)
	must(t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	must(t, err)
	if res.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", res.Request.URL, res.Status)
	}
	return body
}

// submit posts a page's form with some values changed.
func (v *visitor) submit(t testing.TB, target, selector string, changed url.Values) []byte {
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(v.send(t, http.MethodGet, v.app.URL+target, nil)))
	must(t, err)
	form, values := document.Find(selector), url.Values{}
	for _, input := range form.Find("input[name]:not([type=checkbox], [type=submit]), select[name]").EachIter() {
		values.Set(input.AttrOr("name", ""), input.AddSelection(input.Children()).Filter("[value]").AttrOr("value", ""))
	}
	maps.Copy(values, changed)
	address, _ := url.Parse(v.app.URL + target)
	address, err = address.Parse(form.AttrOr("action", ""))
	must(t, err)
	return v.send(t, http.MethodPost, address.String(), values)
}

var vocabulary = strings.Fields(`the a of to and in for with on was were is has have been not after before because when while which from by
	pallet scanner label aisle shift driver invoice order customer supplier delivery warehouse shelf carton forklift dock manifest
	arrived left counted printed moved checked damaged missing replaced returned signed delayed confirmed reported measured ordered
	early late twice again today yesterday morning evening quickly nearly heavy empty spare second third northern broken urgent usual`)

// prose returns paragraphs of about 400 bytes, each with the marked words.
func prose(paragraphs int) string {
	random := rand.New(rand.NewPCG(uint64(paragraphs), 0))
	var text strings.Builder
	for range paragraphs {
		text.WriteString(markedWords)
		for range 60 {
			text.WriteString(" " + vocabulary[random.IntN(len(vocabulary))])
		}
		text.WriteString(".\n\n")
	}
	return text.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
