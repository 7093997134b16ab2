# Activates everything on the real applications, declining each prompt. SWEEPFLAGS=-update rewrites the list of actions.
.PHONY: sweep
sweep: app-deps
	go test -tags sweep -count=1 -timeout 90m -run Sweep -v ./testsites/suites/gate $(SWEEPFLAGS)

# Makes secrets in the nine applications, and counts those that leak and the ordinary ids that are masked.
.PHONY: secrets-apps
secrets-apps: app-deps
	go test -tags realapps -count=1 -timeout 20m -run SecretsOnRealApplications -v ./testsites/suites/gate
