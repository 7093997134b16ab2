package addrmap

import (
	"bytes"
	"context"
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

// spool reads a mapped body to its end, to learn its new length, and makes that the body of r.
// It reports false, and reads nothing, if there is no room.
func spool(r *http.Request, body io.Reader) (held bool, err error) {
	size := r.ContentLength
	if file := newTempFile(r.Context(), size); file != nil {
		r.ContentLength, err = io.Copy(file, body)
		r.Body = io.NopCloser(io.NewSectionReader(file, 0, r.ContentLength))
		return true, err
	}
	if !memoryRoom.TryAcquire(size) {
		return false, nil
	}
	context.AfterFunc(r.Context(), func() { memoryRoom.Release(size) })
	buffer := bytes.NewBuffer(make([]byte, 0, size+ReadAhead))
	r.ContentLength, err = buffer.ReadFrom(body)
	r.Body = io.NopCloser(buffer)
	return true, err
}

// newTempFile returns a file that lasts until ctx ends, or nil if there is no room.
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
