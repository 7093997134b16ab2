package transparency_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"webmcpd/proxy/forward/coding"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const stockPage = "<!doctype html><html><head><title>Stock</title></head><body><h1>Stock room</h1></body></html>"

func compressed(name coding.Coding, text string) string {
	var encoded strings.Builder
	w := coding.NewWriter(name, &encoded)
	defer w.Release()
	io.WriteString(w, text)
	w.Close()
	return encoded.String()
}

func carelessResponses() map[string]string {
	const html = "Content-Type: text/html\r\n"
	status := func(line string) string { return line + "\r\n" + html + "\r\n" + stockPage }
	with := func(header, body string) string { return "HTTP/1.1 200 OK\r\n" + html + header + "\r\n\r\n" + body }
	chunks := func(format string) string { return fmt.Sprintf(format, len(stockPage), stockPage) }
	const chunked, wellChunked = "Transfer-Encoding: chunked", "%x\r\n%s\r\n0\r\n\r\n"
	gzip, deflate, brotli := compressed(coding.Gzip, stockPage), compressed(coding.Deflate, stockPage), compressed(coding.Brotli, stockPage)
	return map[string]string{
		"lower-case":       status("http/1.1 200 OK"),
		"blank-lines":      status("\r\n\r\nHTTP/1.1 200 OK"),
		"byte-order-mark":  status("\xef\xbb\xbfHTTP/1.1 200 OK"),
		"no-status":        status("HTTP/1.1 OK"),
		"no-version":       status("HTTP 200 OK"),
		"sub-status":       status("HTTP/1.1 404.1 Gone"),
		"glued-reason":     status("HTTP/1.1 200OK"),
		"indented-first":   status("HTTP/1.1 200 OK\r\n Server: box"),
		"doubled-returns":  status("HTTP/1.1 200 OK\r\r\nServer: box\r"),
		"no-colon":         with("charset=utf-8", stockPage),
		"spaced-name":      with("Served by Box 4 : yes", stockPage),
		"no-name":          with(": yes", stockPage),
		"control":          with("Server: a\x01b", stockPage),
		"false-trailer":    with("Trailer: Content-Length", stockPage),
		"length-word":      with("Content-Length: unknown", stockPage),
		"length-negative":  with("Content-Length: -1", stockPage),
		"length-list":      with(fmt.Sprintf("Content-Length: %d, %[1]d", len(stockPage)), stockPage),
		"length-short":     with(fmt.Sprint("Content-Length: ", len(stockPage)), stockPage+"\r\nexcess"),
		"identity":         with("Transfer-Encoding: identity", stockPage),
		"chunked-twice":    with(chunked+"\r\n"+chunked, chunks(wellChunked)),
		"chunked-lengths":  with(chunked+"\r\nContent-Length: 1\r\nContent-Length: 2", chunks(wellChunked)),
		"chunk-line-feeds": with(chunked, chunks("%x\n%s\n0\n\n")),
		"chunk-padded":     with(chunked, chunks("%020x ;a\r\n%s\r\n0\r\n\r\n")),
		"chunk-trailer":    with(chunked, chunks("%x\r\n%s\r\n0\r\nthe end\r\n\r\n")),
		"gzip-no-trailer":  with("Content-Encoding: gzip", gzip[:len(gzip)-8]),
		"gzip-checksum":    with("Content-Encoding: gzip", gzip[:len(gzip)-8]+"12345678"),
		"gzip-twice":       with("Content-Encoding: gzip, gzip", compressed(coding.Gzip, gzip)),
		"deflate-no-end":   with("Content-Encoding: deflate", deflate[:len(deflate)-4]),
		"brotli-excess":    with("Content-Encoding: br", brotli+"\n"),
		"charset-coding":   with("Content-Encoding: UTF-8", stockPage),
	}
}

// serveRaw answers each path with those bytes and closes the connection. It returns the server's origin.
func serveRaw(t *testing.T, responses map[string]string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				if r, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					io.WriteString(conn, strings.Replace(responses[r.URL.Path[1:]], "Content-Type", "Connection: close\r\nContent-Type", 1))
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestWhatLoadsFromACarelessServerLoadsThroughTheProxyWithTools(t *testing.T) {
	responses := carelessResponses()
	direct := serveRaw(t, responses)
	tab := browser.Open(t, browser.Native)
	load := func(name string) string {
		return tab.EvalString(`fetch('/` + name + `').then(async r => r.status + ' ' + await r.text()).catch(String)`)
	}
	tab.Goto(direct + "/no-colon")
	want := map[string]string{}
	for name := range responses {
		if want[name] = load(name); !strings.HasSuffix(want[name], stockPage) {
			t.Errorf("%s does not load directly: %s", name, want[name])
		}
	}
	tab.Goto(front.URL(t, direct).URL + "/no-colon")
	wantEachToolOnce(t, tab)
	for name := range responses {
		got := load(name)
		if !strings.HasPrefix(got, want[name][:4]) || !strings.Contains(got, "<h1>Stock room</h1></body></html>") || !strings.Contains(got, "data-webmcpd") {
			t.Errorf("%s: %.300s", name, got)
		}
	}
}
