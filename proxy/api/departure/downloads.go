package departure

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward/coding"
	"webmcpd/synth"
)

// Path starts the address at which a page collects a download, by its key.
const Path = "/_webmcpd/download/"

const (
	maxKept = 64
	// keptFor is how long a download waits to be collected, and longestWait how long its collector waits for its end.
	keptFor     = time.Minute
	longestWait = 10 * time.Second
)

// Downloads copies the start of each file that an agent downloads, as it passes to the browser.
// So the page can read it without asking the site again, which might repeat a write.
type Downloads struct{ kept *lru.Cache[string, *download] }

// New returns a site's Downloads.
func New() *Downloads {
	kept, _ := lru.New[string, *download](maxKept) // fails only for a size below one
	return &Downloads{kept}
}

// download stands in for a response's body.
type download struct {
	io.ReadCloser
	file   synth.Download
	coding coding.Coding
	// room is how many bytes are kept.
	room int
	// ended is closed when no more will be read.
	ended chan struct{}
	end   func()

	mutex      sync.Mutex
	start      []byte
	length     int64
	isComplete bool
}

// keep returns the key to the file. It is made here, since a neighbouring site can set a visitor's cookies but not read them.
func (d *Downloads) keep(r Request, res *http.Response) string {
	_, params, _ := mime.ParseMediaType(res.Header.Get("Content-Disposition"))
	encoding, isDecodable := coding.Parse(res.Header["Content-Encoding"])
	kept := &download{ReadCloser: res.Body, coding: encoding, ended: make(chan struct{})}
	kept.end = sync.OnceFunc(func() { close(kept.ended) })
	kept.file = synth.Download{Name: params["filename"], Type: res.Header.Get("Content-Type"), Size: -1}
	if encoding == coding.Identity {
		kept.file.Size = res.ContentLength
	}
	if isDecodable && !r.IsExcluded {
		kept.room = synth.MaxDownload
	}
	res.Body = kept
	key := rand.Text()
	d.kept.Add(key, kept)
	time.AfterFunc(keptFor, func() { d.kept.Remove(key) })
	return key
}

func (d *download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.start = append(d.start, p[:min(n, d.room-len(d.start))]...)
	d.length += int64(n)
	d.isComplete = errors.Is(err, io.EOF)
	hasAllThatMatters := d.file.Size > int64(d.room) && len(d.start) == d.room
	if err != nil || hasAllThatMatters {
		d.end()
	}
	return n, err
}

func (d *download) Close() error {
	d.end()
	return d.ReadCloser.Close()
}

// describe returns what is known of the file by now.
func (d *download) describe() synth.Download {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	file := d.file
	decoded := coding.NewReader(d.coding, bytes.NewReader(d.start))
	defer decoded.Release()
	body, err := io.ReadAll(io.LimitReader(decoded, synth.MaxDownload+1))
	file.Body = body[:min(len(body), synth.MaxDownload)]
	isAllKept := d.length == int64(len(d.start)) && len(body) <= synth.MaxDownload
	switch {
	case d.isComplete && d.coding == coding.Identity:
		file.Size = d.length
	case d.isComplete && isAllKept && err == nil:
		file.Size = int64(len(body))
	}
	return file
}

// ServeHTTP hands a download over, once.
func (d *Downloads) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	key := strings.TrimPrefix(r.URL.Path, Path)
	kept, ok := d.kept.Get(key)
	if !ok || !d.kept.Remove(key) {
		http.NotFound(w, r)
		return
	}
	select {
	case <-kept.ended:
	case <-time.After(longestWait):
	case <-r.Context().Done():
	}
	inbound.WriteJSON(w, http.StatusOK, kept.describe())
}
