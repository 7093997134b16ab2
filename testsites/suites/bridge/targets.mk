.PHONY: bench-mcp

# The twelve tasks through the TypeScript MCP SDK and a paired Chromium, and the memory of idle tabs.
bench-mcp: test-deps
	go test -count=1 -tags bench -timeout 15m -v -run 'TestTwelveTasks|TestIdleTabs' ./testsites/suites/bridge
