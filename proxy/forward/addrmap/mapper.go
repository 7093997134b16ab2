package addrmap

import (
	"io"
	"slices"
)

// An appender works as Replacer.Append does.
type appender func(dst, text []byte, from int, final bool) ([]byte, int)

// mapper reads a stream through an appender, in constant memory.
type mapper struct {
	src    io.Reader
	change appender
	// keepsLength makes a change of length fail with ErrLateAddress.
	keepsLength bool
	// window holds input, of which done bytes have been mapped, and mapped output, of which sent have been read.
	window, mapped []byte
	done, sent     int
	err            error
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
	from := m.done - dropped
	n, err := m.src.Read(m.window[len(m.window):cap(m.window)])
	m.window, m.sent, m.err = m.window[:len(m.window)+n], 0, err
	m.mapped, m.done = m.change(m.mapped[:0], m.window, from, m.err != nil)
	if m.keepsLength && len(m.mapped) != m.done-from {
		m.mapped, m.err = nil, ErrLateAddress
	}
}
