.PHONY: bench-mcp test-mcp-clients test-firefox

MCP_CLIENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @modelcontextprotocol/conformance@0.1.16

# The twelve tasks through the TypeScript MCP SDK and a paired Chromium, and the memory of idle tabs.
bench-mcp: test-deps
	go test -count=1 -tags bench -timeout 15m -v -run 'TestTwelveTasks|TestIdleTabs' ./testsites/suites/bridge

# Claude Code, Codex and Gemini CLI, each with a scripted model, and MCP's conformance suite.
test-mcp-clients: test-deps .tools/node-22/bin/node
	PATH="$(CURDIR)/.tools/node-22/bin:$$PATH" npm install --prefix .tools/mcp-clients --save-exact --no-audit --no-fund $(MCP_CLIENTS)
	go test -count=1 -tags mcpclients -timeout 20m -v -run 'TestRealClients|TestConformance' $(TESTFLAGS) ./testsites/suites/bridge

.tools/node-22/bin/node:
	micromamba create -qy -p $(CURDIR)/.tools/node-22 -c conda-forge nodejs=22

# Pairing, the gate and the panel in Firefox.
test-firefox: test-deps
	@FIREFOX=1 .ci/deps ensure
	go test -count=1 -tags firefox -v -run TestFirefox ./testsites/suites/bridge
