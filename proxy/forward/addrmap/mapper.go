package addrmap

import (
	"io"
	"slices"
)

// An appender works as Replacer.Append does.
type appender func(dst, text []byte, from int, final bool) ([]byte, int)

// mapper reads a stream through an appender, and holds only what that leaves undecided.
type mapper struct {
	src    io.Reader
	change appender
	// window holds input, of which done bytes have been mapped.
	window []byte
	done   int
	// mapped holds output, of which sent bytes have been read.
	mapped []byte
	sent   int
	err    error
}

// newMapper carries on from a start, of which done bytes have been mapped.
func newMapper(src io.Reader, change appender, start []byte, done int) *mapper {
	dropped := max(0, done-lookBehind)
	return &mapper{src: src, change: change, window: slices.Clone(start[dropped:]), done: done - dropped}
}

func (m *mapper) Read(p []byte) (int, error) {
	for m.sent == len(m.mapped) {
		if m.err != nil {
			return 0, m.err
		}
		m.fill()
	}
	n := copy(p, m.mapped[m.sent:])
	m.sent += n
	return n, nil
}

func (m *mapper) fill() {
	dropped := max(0, m.done-lookBehind)
	m.window = slices.Grow(slices.Delete(m.window, 0, dropped), 32<<10)
	n, err := m.src.Read(m.window[len(m.window):cap(m.window)])
	m.window = m.window[:len(m.window)+n]
	m.err = err
	m.sent = 0
	m.mapped, m.done = m.change(m.mapped[:0], m.window, m.done-dropped, err != nil)
}
