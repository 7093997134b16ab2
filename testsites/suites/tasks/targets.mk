.PHONY: bench-tasks bench-primitives fuzz-snapshots

# RUN narrows it, as in RUN=/webmcpd/adminer. TESTFLAGS=-v prints every call and result.
bench-tasks: test-deps
	cd testsites/suites/tasks && go test -tags bench -count=1 -timeout 30m -run 'TestTasks$(RUN)' $(TESTFLAGS)

bench-primitives: test-deps
	cd testsites/suites/tasks && go test -tags bench -count=1 -timeout 30m -run 'TestPrimitives$(RUN)' $(TESTFLAGS)

fuzz-snapshots:
	go test ./synth -run '^$$' -fuzz FuzzAnySnapshot -fuzztime 1m
