# Fills and sends the dialogs of Syncthing and Node-RED.
.PHONY: dialog-apps
dialog-apps: app-deps
	go test -tags realapps -count=1 -timeout 10m -run RealApp -v ./testsites/suites/synthesis
