package proxy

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
// Its deadline holds only during a write, since HTTP/2 would also end a stream that is merely quiet.
type steadyWriter struct {
	http.ResponseWriter
	client *http.ResponseController
	idle   time.Duration
}

func newSteadyWriter(w http.ResponseWriter, idle time.Duration) *steadyWriter {
	return &steadyWriter{w, http.NewResponseController(w), idle}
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

func (w *steadyWriter) startClock() { _ = w.client.SetWriteDeadline(time.Now().Add(w.idle)) }
func (w *steadyWriter) stopClock()  { _ = w.client.SetWriteDeadline(time.Time{}) }
