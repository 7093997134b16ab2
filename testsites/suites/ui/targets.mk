.PHONY: images

# Takes the documentation's screenshots again, from the demo shop.
images: test-deps
	go test -count=1 ./testsites/suites/ui -run 'TestRefInTheConsole|OnTheDemo' -images $(CURDIR)/docs/images
