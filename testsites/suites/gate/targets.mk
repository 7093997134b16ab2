# Activates everything on the real applications, declining each prompt. SWEEPFLAGS=-update rewrites the list of actions.
.PHONY: sweep
sweep: test-deps
	go test -tags sweep -count=1 -timeout 90m -run Sweep -v ./testsites/suites/gate $(SWEEPFLAGS)
