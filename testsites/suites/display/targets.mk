.PHONY: display-apps display-images

# Checks the accessible preset's contrast and axe-core findings, and the targets, on the real applications.
display-apps: test-deps
	go test -tags realapps -count=1 -timeout 15m -run RealApplications -v ./testsites/suites/display

# Takes the pair of pictures in docs/display.md again.
display-images: test-deps
	go test -count=1 ./testsites/suites/display -run OnTheShop -images $(CURDIR)/docs/images
