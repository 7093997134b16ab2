package addrmap

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"

	"golang.org/x/sync/semaphore"
)

// The room that all spools share. Memory is for machines without a writable temporary folder.
var (
	diskRoom   = semaphore.NewWeighted(2 << 30)
	memoryRoom = semaphore.NewWeighted(48 << 20)
)

// A spool holds a long request body while it is mapped, to learn its new length.
type spool struct {
	// One of these is nil.
	file   *os.File
	buffer *bytes.Buffer
}

// newSpool returns a spool that lasts until ctx ends, or nil if there is no room.
func newSpool(ctx context.Context, size int64) *spool {
	if file := newTempFile(ctx, size); file != nil {
		return &spool{file: file}
	}
	if !memoryRoom.TryAcquire(size) {
		return nil
	}
	context.AfterFunc(ctx, func() { memoryRoom.Release(size) })
	return &spool{buffer: bytes.NewBuffer(make([]byte, 0, size+ReadAhead))}
}

func newTempFile(ctx context.Context, size int64) *os.File {
	if !diskRoom.TryAcquire(size) {
		return nil
	}
	file, err := os.CreateTemp("", "webmcpd-body-")
	if err != nil {
		diskRoom.Release(size)
		return nil
	}
	// Without a name it is gone even after a crash. Windows removes only closed files.
	stillNamed := os.Remove(file.Name()) != nil
	context.AfterFunc(ctx, func() {
		_ = file.Close() // nothing will read it
		if stillNamed {
			_ = os.Remove(file.Name())
		}
		diskRoom.Release(size)
	})
	return file
}

// fill reads body to its end, and makes that the body of r.
func (s *spool) fill(r *http.Request, body io.Reader) (err error) {
	if s.file == nil {
		r.ContentLength, err = s.buffer.ReadFrom(body)
		r.Body = io.NopCloser(s.buffer)
	} else {
		r.ContentLength, err = io.Copy(s.file, body)
		r.Body = io.NopCloser(io.NewSectionReader(s.file, 0, r.ContentLength))
	}
	if err != nil {
		return fmt.Errorf("holding a request's body: %w", err)
	}
	return nil
}
