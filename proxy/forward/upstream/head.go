package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	// maxHead is Chromium's limit for a response's status line and headers.
	maxHead = 256 << 10
	// maxJunk is how many bytes browsers skip before a status line, such as a byte order mark or line ends.
	maxJunk = 4
)

var (
	errNotHTTP     = errors.New("the response is not HTTP")
	errHeadTooLong = errors.New("the response's headers are over 256 KiB")
	errTwoLengths  = errors.New("the response states two different lengths")
)

// A head is a response's status and headers, as a browser understands them.
type head struct {
	isHTTP10 bool
	status   int
	// fields are all headers but those that frame the body.
	fields  []field
	chunked bool
	// length is -1 if none is stated.
	length int64
}

type field struct{ name, value string }

func readHead(in *bufio.Reader) (*head, error) {
	if err := skipJunk(in); err != nil {
		return nil, err
	}
	lines, err := readHeadLines(in)
	if err != nil {
		return nil, err
	}
	h := &head{length: -1, fields: make([]field, 0, len(lines))}
	h.readStatusLine(lines[0])
	mayContinue := false
	for _, line := range lines[1:] {
		if line[0] == ' ' || line[0] == '\t' {
			if mayContinue {
				h.fields[len(h.fields)-1].value += " " + cleanValue(line)
			}
			continue
		}
		var header field
		header, mayContinue = parseField(line)
		if mayContinue {
			h.fields = append(h.fields, header)
		}
	}
	return h, h.readFraming()
}

func skipJunk(in *bufio.Reader) error {
	for range maxJunk + 1 {
		start, err := in.Peek(len("HTTP"))
		if err != nil {
			return err
		}
		if bytes.EqualFold(start, []byte("HTTP")) {
			return nil
		}
		_, _ = in.Discard(1) // it has been peeked
	}
	return errNotHTTP
}

// readHeadLines returns the lines before the first empty one. A carriage return alone also ends a line.
func readHeadLines(in *bufio.Reader) ([]string, error) {
	lines := make([]string, 0, 16)
	for room := maxHead; ; {
		line, err := readLine(in, room)
		// Some devices close the connection in place of the empty line.
		if line == "" && (err == nil || errors.Is(err, io.EOF)) {
			return lines, nil
		}
		if err != nil {
			return nil, err
		}
		room -= len(line) + 1
		lines = slices.AppendSeq(lines, strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\r' }))
	}
}

// readLine returns a line without its LF or CRLF.
func readLine(in *bufio.Reader, limit int) (string, error) {
	var line string
	for len(line) <= limit {
		part, err := in.ReadSlice('\n')
		line += string(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), err
		}
	}
	return "", errHeadTooLong
}

// readStatusLine takes a version that it cannot read for 1.0, and such a status for 200.
func (h *head) readStatusLine(line string) {
	version, rest, _ := strings.Cut(line, " ")
	_, number, _ := strings.Cut(version, "/")
	h.isHTTP10 = !strings.Contains(number, ".") || number < "1.1"

	rest = strings.TrimLeft(rest, " ")
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	h.status, _ = strconv.Atoi(digits)
	if h.status < 100 || h.status > 999 {
		h.status = http.StatusOK
	}
}

// parseField reports false for a line that is no header, which browsers skip.
func parseField(line string) (field, bool) {
	name, value, hasColon := strings.Cut(line, ":")
	name = strings.TrimRight(name, " \t")
	return field{name, cleanValue(value)}, hasColon && httpguts.ValidHeaderFieldName(name)
}

var controlCharacter = regexp.MustCompile(`[[:cntrl:]]`)

// cleanValue puts spaces for control characters, and leaves the bytes of any charset alone.
func cleanValue(value string) string {
	if !httpguts.ValidHeaderFieldValue(value) {
		value = controlCharacter.ReplaceAllString(value, " ")
	}
	return strings.Trim(value, " \t")
}

// readFraming takes the headers that say where the body ends out of the fields.
func (h *head) readFraming() error {
	var lengths []string
	h.fields = slices.DeleteFunc(h.fields, func(header field) bool {
		switch {
		case strings.EqualFold(header.name, "Content-Length"):
			for length := range strings.SplitSeq(header.value, ",") {
				lengths = append(lengths, strings.TrimSpace(length))
			}
		case strings.EqualFold(header.name, "Transfer-Encoding"):
			h.chunked = h.chunked || !h.isHTTP10 && httpguts.HeaderValuesContainsToken([]string{header.value}, "chunked")
		case strings.EqualFold(header.name, "Trailer"):
			return slices.ContainsFunc(strings.Split(header.value, ","), isNoTrailer)
		default:
			return false
		}
		return true
	})
	if h.chunked || lengths == nil {
		return nil
	}
	if len(slices.Compact(lengths)) > 1 {
		return errTwoLengths
	}
	if length, err := strconv.ParseUint(lengths[0], 10, 63); err == nil {
		h.length = int64(length)
	}
	return nil
}

func isNoTrailer(name string) bool { return !httpguts.ValidTrailerHeader(strings.TrimSpace(name)) }

func (h *head) write(out *bytes.Buffer, closes bool) {
	version := "HTTP/1.1 "
	if h.isHTTP10 {
		version = "HTTP/1.0 "
	}
	out.WriteString(version + strconv.Itoa(h.status) + " " + http.StatusText(h.status) + "\r\n")
	if h.chunked {
		h.fields = append(h.fields, field{"Transfer-Encoding", "chunked"})
	}
	if h.length >= 0 {
		h.fields = append(h.fields, field{"Content-Length", strconv.FormatInt(h.length, 10)})
	}
	if closes {
		h.fields = append(h.fields, field{"Connection", "close"})
	}
	for _, header := range h.fields {
		header.write(out)
	}
	out.WriteString("\r\n")
}

func (f field) write(out *bytes.Buffer) { out.WriteString(f.name + ": " + f.value + "\r\n") }
