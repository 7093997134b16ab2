FUZZTIME ?= 2m
FUZZ_TARGETS := proxy/inject/splice:FuzzSplicer proxy/forward/coding:FuzzRepeats proxy/forward/csp:FuzzPolicies proxy/forward/addrmap:FuzzMapping synth:FuzzAnySnapshot synth/result:FuzzCursor

.PHONY: faults soak race fuzz

# The faults of make test, and the same at full size.
faults:
	go test -tags heavy -count=1 -timeout 20m -run Faults -v ./testsites/suites/faults

soak:
	go test -tags heavy -count=1 -timeout 30m -run Soak -v ./testsites/suites/faults

# Every package but the browser suites. GOFLAGS also reaches the binary that the fault tests build.
race:
	GOFLAGS=-race go test -count=1 -timeout 30m $$(go list ./... | grep -v /testsites/) ./testsites/sites/demo ./testsites/suites/faults

# A finding is saved under the package's testdata/fuzz, where make test runs it from then on.
fuzz:
	@set -e; for target in $(FUZZ_TARGETS); do \
		go test ./$${target%:*} -run '^$$' -fuzz $${target#*:} -fuzztime $(FUZZTIME) -parallel 1; \
	done
