.PHONY: bench-slow-link

bench-slow-link: test-deps
	cd testsites/suites/finding && go test -tags bench -count=1 -run TestSlowLink $(TESTFLAGS)
