.PHONY: bench

# Needs two cores, and Debian's nginx and caddy. RUN narrows it, as in RUN=Throughput/^records.
bench: app-deps
	@command -v caddy >/dev/null || { echo "make bench needs Caddy: apt-get install caddy" >&2; exit 1; }
	cd testsites/suites/bench && go test -tags bench -count=1 -timeout 30m -run Capture
	cd testsites/suites/bench && go test -tags bench -count=1 -timeout 30m -exec 'taskset -c 0' -run '$(RUN)' $(TESTFLAGS)
