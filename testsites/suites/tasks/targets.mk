.PHONY: bench-features fuzz-snapshots

# RUN narrows it by page, size and interface, as in RUN=rows/2000/tab.
bench-features: test-deps
	cd testsites/suites/tasks && go test -tags bench -count=1 -timeout 30m -run 'TestTimings/$(RUN)' $(TESTFLAGS)

fuzz-snapshots:
	go test ./synth -run '^$$' -fuzz FuzzAnySnapshot -fuzztime 1m
