SIDE ?= webmcpd
SET ?= practice
LIVE_PORT ?= 8790
OUT ?= $(CURDIR)/.tools/live-$(SIDE)

.PHONY: live
live: app-deps
	go build -o .tools/agent ./testsites/suites/live/agent
	@echo "Give your model the command 'LIVE_PORT=$(LIVE_PORT) $(CURDIR)/.tools/agent'. Transcripts go to $(OUT)."
	cd testsites/suites/live && go test -tags live -count=1 -timeout 4h \
		-side $(SIDE) -set $(SET) -only '$(ONLY)' -port $(LIVE_PORT) -out $(OUT) $(TESTFLAGS)
