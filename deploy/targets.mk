VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST ?= dist

.PHONY: dist image

dist:
	deploy/dist $(DIST) $(VERSION) $(PLATFORMS)

image:
	docker build --build-arg VERSION=$(VERSION) --tag webmcpd .
