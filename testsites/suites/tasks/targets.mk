.PHONY: bench-primitives fuzz-snapshots

bench-primitives: test-deps
	cd testsites/suites/tasks && go test -tags bench -count=1 -timeout 30m -run 'TestPrimitives$(RUN)' $(TESTFLAGS)

fuzz-snapshots:
	go test ./synth -run '^$$' -fuzz FuzzAnySnapshot -fuzztime 1m
