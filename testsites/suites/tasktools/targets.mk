.PHONY: task-apps task-images

# Records a job on each of five real applications and replays it, and does the practice tasks with the presets' tools.
task-apps: app-deps
	go test -tags realapps -count=1 -timeout 20m -run 'Presets|RecordedJob' -v $(TESTFLAGS) ./testsites/suites/tasktools

# Takes the picture of Record again, from the demo shop.
task-images: test-deps
	go test -count=1 ./testsites/suites/tasktools -run RecordOnTheDemo -images $(CURDIR)/docs/images
