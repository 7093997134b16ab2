package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
)

// A position is where a connection's reader stands in the site's responses.
type position int

const (
	betweenResponses position = iota
	beforeHead
	beforeChunk
	afterChunk
	inTrailers
	// unframed lasts until the connection closes.
	unframed
)

var errMalformedChunk = errors.New("malformed chunked encoding")

// lenientConn rewrites the framing of a site's responses into the strict form that net/http demands.
// Browsers accept much that it refuses, and old sites have been tested with nothing else.
type lenientConn struct {
	net.Conn
	in *bufio.Reader
	// awaited is the request whose response comes next.
	awaited atomic.Pointer[http.Request]
	isHead  bool

	position position
	// rewritten is read first, and then content bytes straight from the site.
	rewritten bytes.Buffer
	content   int64
	err       error
}

func newLenientConn(conn net.Conn, err error) (net.Conn, error) {
	if err != nil {
		return nil, err
	}
	return &lenientConn{Conn: conn, in: bufio.NewReader(conn)}, nil
}

// Read waits only while it has nothing to give.
func (c *lenientConn) Read(p []byte) (int, error) {
	total := 0
	for total < len(p) && c.err == nil && (total == 0 || c.hasMore()) {
		var n int
		n, c.err = c.readPart(p[total:])
		total += n
	}
	if total > 0 {
		return total, nil
	}
	return 0, c.err
}

func (c *lenientConn) hasMore() bool {
	buffered, _ := c.in.Peek(c.in.Buffered())
	switch {
	case c.rewritten.Len() > 0:
		return true
	case c.content > 0, c.position == unframed:
		return len(buffered) > 0
	case c.position == betweenResponses, c.position == beforeHead:
		return false
	}
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (c *lenientConn) readPart(p []byte) (int, error) {
	switch {
	case c.rewritten.Len() > 0:
		return c.rewritten.Read(p)
	case c.content > 0:
		n, err := c.in.Read(p[:min(int64(len(p)), c.content)])
		c.content -= int64(n)
		return n, err
	case c.position == unframed:
		return c.in.Read(p)
	case c.position == betweenResponses:
		return 0, c.awaitResponse()
	case c.position == beforeHead:
		return 0, c.rewriteHead()
	}
	return 0, c.rewriteChunkLine()
}

func (c *lenientConn) awaitResponse() error {
	if _, err := c.in.Peek(1); err != nil {
		return err
	}
	request := c.awaited.Swap(nil)
	if request == nil {
		// Nobody asked for this. At the sight of it net/http closes the connection.
		c.position = unframed
		return nil
	}
	c.isHead = request.Method == http.MethodHead
	c.position = beforeHead
	return nil
}

func (c *lenientConn) rewriteHead() error {
	head, err := readHead(c.in)
	if err != nil {
		return err
	}
	hasBody := !c.isHead && head.status != http.StatusNoContent && head.status != http.StatusNotModified
	switch {
	case head.status == http.StatusSwitchingProtocols:
		c.position = unframed
	case head.status < http.StatusOK:
		c.position = beforeHead
	case !hasBody:
		c.position = betweenResponses
	case head.chunked:
		c.position = beforeChunk
	case head.length >= 0:
		c.position, c.content = betweenResponses, head.length
	default:
		c.position = unframed
	}
	// What a site sends past the stated end must not be taken for the next visitor's response.
	hasExcess := c.position == betweenResponses && int64(c.in.Buffered()) > c.content
	head.write(&c.rewritten, hasExcess)
	return nil
}

func (c *lenientConn) rewriteChunkLine() error {
	line, err := readLine(c.in, maxHead)
	if err != nil {
		if c.position == inTrailers && errors.Is(err, io.EOF) {
			// The last chunk has come, so the body is whole.
			c.rewritten.WriteString("\r\n")
			c.position = unframed
			return nil
		}
		return err
	}
	switch {
	case c.position == beforeChunk:
		return c.startChunk(line)
	case c.position == afterChunk && line != "":
		return errMalformedChunk
	case c.position == afterChunk:
		c.rewritten.WriteString("\r\n")
		c.position = beforeChunk
	case line == "":
		c.rewritten.WriteString("\r\n")
		c.position = betweenResponses
	default:
		if trailer, ok := parseField(line); ok {
			trailer.write(&c.rewritten)
		}
	}
	return nil
}

func (c *lenientConn) startChunk(line string) error {
	digits, _, _ := strings.Cut(line, ";")
	size, err := strconv.ParseUint(strings.Trim(digits, " \t"), 16, 63)
	if err != nil {
		return errMalformedChunk
	}
	fmt.Fprintf(&c.rewritten, "%x\r\n", size)
	c.position, c.content = afterChunk, int64(size)
	if size == 0 {
		c.position = inTrailers
	}
	return nil
}

// CloseWrite lets an upgraded connection be closed in one direction.
func (c *lenientConn) CloseWrite() error {
	if conn, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return errors.ErrUnsupported
}
