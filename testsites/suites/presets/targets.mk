# Drives each application's preset in a browser, and counts the calls that the WordPress preset saves.
.PHONY: presets
presets: test-deps
	go test -tags presets -count=1 -timeout 20m -run InABrowser -v ./testsites/suites/presets
