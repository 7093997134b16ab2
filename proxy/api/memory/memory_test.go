package memory

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"webmcpd/proxy/api/health"
)

// ended returns a context with which a job fails instead of waiting.
func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestLargeJobsTakeTurnsAndSmallOnesPassThem(t *testing.T) {
	var first, second, small Job
	defer second.Release()
	defer small.Release()
	if err := first.Reserve(t.Context(), 2*maxSmallJob); err != nil {
		t.Fatal(err)
	}
	if err := second.Reserve(ended(), 2*maxSmallJob); !errors.Is(err, ErrBusy) {
		t.Errorf("a second large job got %v", err)
	}
	if err := small.Reserve(ended(), maxSmallJob); err != nil {
		t.Errorf("a small job got %v", err)
	}
	go first.Release()
	if err := second.Reserve(t.Context(), 2*maxSmallJob); err != nil {
		t.Errorf("after the first, the second large job got %v", err)
	}
}

func TestAWaitThatTimesOutIsARefusalButAClientThatLeavesIsNone(t *testing.T) {
	var first, second Job
	defer first.Release()
	if err := first.Reserve(t.Context(), 2*maxSmallJob); err != nil {
		t.Fatal(err)
	}
	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	for want, ctx := range []context.Context{ended(), late} {
		before := health.Total(health.Limit)
		err := second.Reserve(ctx, 2*maxSmallJob)
		if counted := health.Total(health.Limit) - before; !errors.Is(err, ErrBusy) || counted != want {
			t.Errorf("%v: got %v and %d refusals", ctx.Err(), err, counted)
		}
	}
}

func TestInputWaitsForRoomButOneJobAlwaysGoesOn(t *testing.T) {
	var full, next, third, ordinary Job
	for _, job := range []*Job{&full, &next, &third, &ordinary} {
		defer job.Release()
	}
	read := func(ctx context.Context, job *Job, size int) error {
		_, err := io.Copy(io.Discard, job.Reader(ctx, bytes.NewReader(make([]byte, size))))
		return err
	}
	if !full.TryKeep(freeBytes+inputBytes) || full.TryKeep(1) {
		t.Fatal("the pool does not hold exactly its size")
	}
	if err := read(t.Context(), &next, 1<<20); err != nil {
		t.Errorf("the next job got %v", err)
	}
	if err := read(ended(), &third, 1<<20); !errors.Is(err, ErrBusy) {
		t.Errorf("the third job got %v", err)
	}
	if err := read(ended(), &ordinary, freeBytes); err != nil {
		t.Errorf("an ordinary page got %v", err)
	}
}

func TestUrgentJobsUseTheCommonRoomAndThenTheirOwn(t *testing.T) {
	for range 2 { // all is given back
		jobs := make([]Job, (smallJobBytes+urgentJobBytes)/maxSmallJob+1)
		for i := range jobs {
			jobs[i].IsUrgent = true
			hasRoom := i < len(jobs)-1
			if err := jobs[i].Reserve(ended(), maxSmallJob); (err == nil) != hasRoom {
				t.Errorf("job %d: %v", i, err)
			}
		}
		for i := range jobs {
			jobs[i].Release()
		}
	}
}
