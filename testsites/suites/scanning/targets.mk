.PHONY: bench-scan test-scan-apps test-lighthouse report-picture

bench-scan:
	go test ./testsites/suites/scanning -run '^$$' -bench . -benchtime 3x

test-scan-apps: test-deps app-deps
	go test -tags realapps -count=1 -timeout 30m -v ./testsites/suites/scanning -run 'LoggedIn|Syncthing' -all-apps

test-lighthouse: test-deps
	go test -tags lighthouse -count=1 -v ./testsites/suites/scanning -run Lighthouse

report-picture: test-deps
	go test -count=1 ./testsites/suites/scanning -run HTMLReport -picture $(CURDIR)/docs/images/report.png
