//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const browserEncodings = "gzip, deflate, br, zstd"

// A workload makes the next request.
type workload func() string

var visits atomic.Int64

// browse goes round the pages that pass the test, as a browser would ask for them. No record comes twice.
func (s *site) browse(wanted func(livePage) bool, encodings string, novel novelty) workload {
	var chosen []int
	for i, page := range s.pages {
		if wanted(page) {
			chosen = append(chosen, i)
		}
	}
	return func() string {
		visit := int(visits.Add(1))
		index := chosen[visit%len(chosen)]
		return request(s.pages[index].target(visit), "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8\r\n"+
			fmt.Sprintf("Sec-Fetch-Dest: document\r\nAccept-Encoding: %s\r\nCookie: page=%d-%d-%s", encodings, index, visit, novel))
	}
}

func imageRequest(target string) workload {
	return func() string {
		return request(target, "Accept: image/*\r\nSec-Fetch-Dest: image\r\nAccept-Encoding: "+browserEncodings)
	}
}

// request leaves the Host header and the blank line to the connection.
func request(target, headers string) string {
	return "GET " + target + " HTTP/1.1\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36\r\n" +
		"Accept-Language: en-GB,en;q=0.9\r\nSec-Fetch-Site: same-origin\r\n" + headers + "\r\n"
}

type connection struct {
	net.Conn
	reader *bufio.Reader
}

func connect(address string) (connection, error) {
	conn, err := net.Dial("tcp", address)
	return connection{conn, bufio.NewReaderSize(conn, 64<<10)}, err
}

// exchange returns the response with its body unread, and the wait for its first byte.
func (c connection) exchange(request string) (*http.Response, time.Duration, error) {
	sent := time.Now()
	c.SetDeadline(sent.Add(time.Minute))
	if _, err := io.WriteString(c, request+"Host: "+c.RemoteAddr().String()+"\r\n\r\n"); err != nil {
		return nil, 0, err
	}
	c.reader.Peek(1)
	wait := time.Since(sent)
	res, err := http.ReadResponse(c.reader, nil)
	if err == nil && res.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s for %.60q", res.Status, request)
	}
	return res, wait, err
}

// sample is what one spell of load showed, for each request.
type sample struct {
	cpu, wall, firstByte time.Duration
	bytes                float64
}

// load sends count requests over that many connections.
func (s server) load(t testing.TB, requests workload, count, connections int) sample {
	var next, received atomic.Int64
	var group errgroup.Group
	waits := make([]time.Duration, count)
	cpu, began := s.cpuTime(), time.Now()
	for range connections {
		group.Go(func() error {
			conn, err := connect(s.address)
			if err != nil {
				return err
			}
			defer conn.Close()
			buffer := make([]byte, 64<<10)
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				res, wait, err := conn.exchange(requests())
				if err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
				size, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, res.Body, buffer)
				if waits[i] = wait; err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
				received.Add(size)
			}
			return nil
		})
	}
	must(t, group.Wait())
	each := time.Duration(count)
	return sample{(s.cpuTime() - cpu) / each, time.Since(began) / each, median(waits), float64(received.Load()) / float64(count)}
}

func median[T time.Duration | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// compare gives the servers short turns, so that whatever else the machine does falls on all alike, and returns their medians.
func compare(t testing.TB, servers []server, requests workload, count, connections int) []sample {
	turns := make([][]sample, len(servers))
	for round := range *rounds + 1 {
		for i, s := range servers {
			if turn := s.load(t, requests, count, connections); round > 0 { // the first warms up
				turns[i] = append(turns[i], turn)
			}
		}
	}
	medians := make([]sample, len(servers))
	for i, samples := range turns {
		of := func(field func(sample) time.Duration) time.Duration {
			var values []time.Duration
			for _, s := range samples {
				values = append(values, field(s))
			}
			return median(values)
		}
		medians[i] = sample{
			cpu: of(func(s sample) time.Duration { return s.cpu }), wall: of(func(s sample) time.Duration { return s.wall }),
			firstByte: of(func(s sample) time.Duration { return s.firstByte }), bytes: samples[0].bytes,
		}
	}
	return medians
}
