package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	heapHeadroom = 8 << 20
	// smallestHeap is the size that Go takes any smaller heap for.
	smallestHeap = 4 << 20
)

// paceCollector lets the heap grow by heapHeadroom and half its size between collections, unless GOGC
// is set. Go's default, to let it double, collects a small heap too often and a busy one too late.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(50 + int(100*heapHeadroom/max(live[0].Value.Uint64(), smallestHeap)))
	// Nothing holds this object, so the next collection calls again.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
