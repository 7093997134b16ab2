package coding

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"sync"

	"github.com/klauspost/compress/flate"

	"webmcpd/proxy/inject/stencil"
)

const (
	// packLevel can be slow, since it is paid once.
	packLevel = 7
	// shortestStretch is the least between two holes that is worth a compressed block of its own.
	shortestStretch = 24

	gzipHeader = gzipMagic + "\x08\x00\x00\x00\x00\x00\x00\xff"
	// emptyBlockEnd ends what a flush writes: the length of a stored block, and its complement.
	emptyBlockEnd = "\x00\x00\xff\xff"
)

// Packed is a body's gzip stream without its changing words, which go between the parts as stored blocks.
type Packed struct {
	parts []part
	last  []byte
}

// part is a compressed stretch that ends with the start of a stored block, and the holes whose bytes fill that block.
type part struct {
	compressed          []byte
	firstHole, lastHole int
}

// Append appends, without compressing it, a body that differs from the packed one only in its holes.
// It returns nil if a word is too long for that.
func (p *Packed) Append(dst, body []byte, holes []stencil.Hole) []byte {
	dst = append(dst, gzipHeader...)
	for _, part := range p.parts {
		stored := body[holes[part.firstHole].Start:holes[part.lastHole].End]
		if len(stored) > math.MaxUint16 {
			return nil
		}
		dst = binary.LittleEndian.AppendUint16(append(dst, part.compressed...), uint16(len(stored)))
		dst = append(binary.LittleEndian.AppendUint16(dst, ^uint16(len(stored))), stored...)
	}
	dst = binary.LittleEndian.AppendUint32(append(dst, p.last...), crc32.ChecksumIEEE(body))
	return binary.LittleEndian.AppendUint32(dst, uint32(len(body)))
}

var packers = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, packLevel) // fails only for an invalid level
	return w
}}

// Pack returns nil for a body that would come out a tenth longer than if it were compressed anew.
//
// The compressor is given zeros for what is stored. No stretch has any, so one may refer back to
// another but never to a hole. Past an elastic hole the distances vary, so there it starts afresh.
func Pack(body []byte, holes []stencil.Hole) *Packed {
	if bytes.IndexByte(body, 0) >= 0 {
		return nil
	}
	var p Packed
	var out bytes.Buffer // takes every write, so the compressor cannot fail
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	packer.Reset(&out)
	compress := func(text []byte, finish func() error) []byte {
		out.Reset()
		_, _ = packer.Write(text)
		_ = finish()
		return bytes.Clone(out.Bytes())
	}
	done := 0
	for first := 0; first < len(holes); {
		last, elastic := first, holes[first].Elastic
		for ; last+1 < len(holes) && holes[last+1].Start-holes[last].End < shortestStretch; last++ {
			elastic = elastic || holes[last+1].Elastic
		}
		stretch, flushed := bytes.CutSuffix(compress(body[done:holes[first].Start], packer.Flush), []byte(emptyBlockEnd))
		if !flushed {
			return nil
		}
		p.parts = append(p.parts, part{stretch, first, last})
		if elastic {
			packer.Reset(&out)
		} else {
			compress(make([]byte, holes[last].End-holes[first].Start), packer.Flush)
		}
		done, first = holes[last].End, last+1
	}
	p.last = compress(body[done:], packer.Close)
	if encoded := p.Append(nil, body, holes); encoded == nil || len(encoded) > len(Append(nil, Gzip, body))*11/10 {
		return nil
	}
	return &p
}
