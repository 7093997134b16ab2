# Sets the widgets of Gitea, Roundcube, Redmine and Node-RED.
.PHONY: widget-apps
widget-apps: app-deps
	go test -tags realapps -count=1 -timeout 10m -run RealApp -v ./testsites/suites/widgets
