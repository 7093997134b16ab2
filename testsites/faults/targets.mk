FUZZTIME ?= 2m
FUZZ_TARGETS := proxy/splice:FuzzSplicer proxy/coding:FuzzRepeats proxy/csp:FuzzPolicies proxy/addrmap:FuzzMapping synth:FuzzAnySnapshot safety/output:FuzzCursor

.PHONY: faults soak race fuzz

# The faults of make test, and the same at full size.
faults:
	go test -tags heavy -count=1 -timeout 20m -run Faults -v ./testsites/faults

soak:
	go test -tags heavy -count=1 -timeout 30m -run Soak -v ./testsites/faults

# Every package but the browser suites. GOFLAGS also reaches the binary that the fault tests build.
race:
	GOFLAGS=-race go test -count=1 -timeout 30m $$(go list ./... | grep -v /testsites/) ./testsites/demo ./testsites/faults

# A finding is saved under the package's testdata/fuzz, where make test runs it from then on.
fuzz:
	@set -e; for target in $(FUZZ_TARGETS); do \
		go test ./$${target%:*} -run '^$$' -fuzz $${target#*:} -fuzztime $(FUZZTIME) -parallel 1; \
	done
