// Package memory bounds what pages, snapshots and their parsed forms take, across all
// requests and sites of the process. Work that does not fit waits for its turn.
package memory

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"

	"webmcpd/proxy/api/inbound"
)

// With one large job (page.MaxCost) and the process at rest, these add up to less than heapLimit.
const (
	// freeBytes is how much input a job keeps uncounted, so that ordinary pages never wait to be read.
	freeBytes = 256 << 10
	// inputBytes is shared by the input that waits to be parsed.
	inputBytes = 32 << 20
	// smallJobBytes is shared by the jobs that cost up to maxSmallJob each.
	smallJobBytes = 48 << 20
	maxSmallJob   = 16 << 20
	// urgentJobBytes is for the urgent ones among them that find no room there.
	urgentJobBytes = maxSmallJob

	heapLimit = 320 << 20
	maxWait   = 30 * time.Second
)

// ErrBusy says that a job's turn did not come in time.
var ErrBusy = errors.New("the server is busy with other pages")

var (
	input      = semaphore.NewWeighted(inputBytes)
	smallJobs  = semaphore.NewWeighted(smallJobBytes)
	urgentJobs = semaphore.NewWeighted(urgentJobBytes)
	// largeJob admits one job of any size. Its holder never waits again, so jobs cannot deadlock.
	largeJob = semaphore.NewWeighted(1)
)

// LimitHeap has Go collect garbage before it adds up to more than the jobs may take, unless GOMEMLIMIT is set.
func LimitHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapLimit)
	}
}

// A Job is the memory that one request holds. The zero value holds none. It serves
// one goroutine, which must call Release, and must not wait for a client before that.
type Job struct {
	// IsUrgent also gives a small job a share of memory that others cannot use up.
	IsUrgent bool

	kept     int64 // bytes of input, of which counted are taken from the shared pool
	counted  int64
	reserved int64 // taken from smallJobs, but for what is urgent
	urgent   int64 // taken from urgentJobs
	isLarge  bool
}

// TryKeep accounts for n more bytes of input, and reports whether there is room for them now.
func (j *Job) TryKeep(n int) bool {
	extra := j.kept + int64(n) - freeBytes - j.counted
	if extra > 0 && !j.isLarge {
		if !input.TryAcquire(extra) {
			return false
		}
		j.counted += extra
	}
	j.kept += int64(n)
	return true
}

// Reader returns src for a caller that keeps all that it reads. It pauses while there is no room.
func (j *Job) Reader(ctx context.Context, src io.Reader) io.Reader {
	return &keptReader{ctx: ctx, job: j, src: src}
}

// Reserve waits until the job may use cost more bytes, as page.Cost estimates them.
// It fails with ErrBusy when ctx ends, or after 30 seconds.
func (j *Job) Reserve(ctx context.Context, cost int) error {
	n := int64(cost)
	isSmall := j.reserved+n <= maxSmallJob
	switch {
	case j.isLarge:
		return nil
	case isSmall && smallJobs.TryAcquire(n):
	case isSmall && j.IsUrgent && urgentJobs.TryAcquire(n):
		j.urgent += n
	case isSmall && j.IsUrgent && j.reserved == 0:
		if err := acquire(ctx, urgentJobs, n); err != nil {
			return err
		}
		j.urgent += n
	case isSmall && j.reserved == 0:
		if err := acquire(ctx, smallJobs, n); err != nil {
			return err
		}
	default:
		return j.becomeLarge(ctx)
	}
	j.reserved += n
	return nil
}

// Release gives back all that the job holds. The job can then be used again.
func (j *Job) Release() {
	if j.counted > 0 {
		input.Release(j.counted)
	}
	if j.reserved > 0 {
		smallJobs.Release(j.reserved - j.urgent)
		urgentJobs.Release(j.urgent)
	}
	if j.isLarge {
		largeJob.Release(1)
	}
	*j = Job{IsUrgent: j.IsUrgent}
}

func (j *Job) becomeLarge(ctx context.Context) error {
	err := acquire(ctx, largeJob, 1)
	j.isLarge = err == nil
	return err
}

func acquire(ctx context.Context, pool *semaphore.Weighted, n int64) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	if err := pool.Acquire(ctx, n); err != nil {
		return GiveUp(ctx, "A page or a call waited too long for memory.")
	}
	return nil
}

// GiveUp returns ErrBusy for a wait that ctx has ended. It counts a refusal, unless the client has left.
func GiveUp(ctx context.Context, reason string) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		inbound.NoteRefusal(reason)
	}
	return ErrBusy
}

type keptReader struct {
	ctx context.Context
	job *Job
	src io.Reader
}

func (r *keptReader) Read(p []byte) (int, error) {
	n, readErr := r.src.Read(p[:min(len(p), freeBytes)])
	if r.job.TryKeep(n) {
		return n, readErr
	}
	if err := r.job.becomeLarge(r.ctx); err != nil {
		return n, err
	}
	return n, readErr
}
