package forward

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var errClientBody = errors.New("the request's body broke off")

// steadyBody lets an upload take any time, as long as it does not stall.
type steadyBody struct {
	io.ReadCloser
	client *http.ResponseController
	idle   time.Duration
}

func (b *steadyBody) Read(p []byte) (int, error) {
	// A server without deadlines has its own idea of patience.
	_ = b.client.SetReadDeadline(time.Now().Add(b.idle))
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		return n, fmt.Errorf("%w: %w", errClientBody, err)
	}
	_ = b.client.SetReadDeadline(time.Time{})
	return n, err
}

// steadyWriter lets a download take any time, as long as the client keeps reading.
type steadyWriter struct {
	http.ResponseWriter
	client *http.ResponseController
	idle   time.Duration
	// multiplexed is set for HTTP/2, whose deadline would also end a stream that is merely quiet. There it holds only during a write.
	multiplexed bool
	// started is when the clock that is running began.
	started time.Time
}

func newSteadyWriter(w http.ResponseWriter, r *http.Request, idle time.Duration) *steadyWriter {
	return &steadyWriter{ResponseWriter: w, client: http.NewResponseController(w), idle: idle, multiplexed: r.ProtoMajor > 1}
}

func (w *steadyWriter) Write(p []byte) (int, error) {
	w.startClock()
	defer w.stopClock()
	return w.ResponseWriter.Write(p)
}

func (w *steadyWriter) FlushError() error {
	w.startClock()
	defer w.stopClock()
	return w.client.Flush()
}

func (w *steadyWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// startClock leaves one that has only just begun, since a small response would spend much of its time on timers.
func (w *steadyWriter) startClock() {
	if w.started.IsZero() || time.Since(w.started) > w.idle/100 {
		w.started = time.Now()
		_ = w.client.SetWriteDeadline(w.started.Add(w.idle))
	}
}

func (w *steadyWriter) stopClock() {
	if w.multiplexed {
		w.started = time.Time{}
		_ = w.client.SetWriteDeadline(time.Time{})
	}
}
