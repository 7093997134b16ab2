// Command webmcpd gives an existing site WebMCP tools, without changing the site.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"webmcpd/proxy/api/memory"
)

func main() {
	memory.LimitHeap()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends a process that is still draining.
	context.AfterFunc(ctx, stop)
	if err := newRootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "webmcpd:", err)
		os.Exit(1)
	}
}
