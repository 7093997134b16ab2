.PHONY: controls-apps

# Sends a mail in Roundcube, and changes and deploys a flow in Node-RED.
controls-apps: app-deps
	go test -tags realapps -count=1 -timeout 10m -run 'Roundcube|NodeRED' -v ./testsites/suites/controls
