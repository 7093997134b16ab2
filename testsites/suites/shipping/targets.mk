PREVIOUS ?= $(shell git describe --tags --abbrev=0 HEAD^ 2>/dev/null || echo HEAD^)

.PHONY: image-test release-test upgrade-test

# Builds and runs the Dockerfile with buildah, as root. It needs no engine and no registry.
image-test: test-deps
	go test -tags release -count=1 -timeout 30m -run Image -v ./testsites/suites/shipping

# Installs from an archive and from a clone of the latest commit, outside the checkout.
release-test: test-deps
	go test -tags release -count=1 -timeout 30m -run Install -v ./testsites/suites/shipping

# Replaces a build of the commit PREVIOUS with this one, and back, under an open page.
upgrade-test: test-deps
	go test -count=1 -timeout 30m -run Upgrade -v ./testsites/suites/shipping -previous $(PREVIOUS)

.PHONY: status-image
images: status-image
status-image: test-deps
	go test -count=1 ./testsites/suites/shipping -run StatusPage -images $(CURDIR)/docs/images
