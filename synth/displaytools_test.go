package synth

import (
	"slices"
	"testing"

	"webmcpd/policy"
)

func TestDisplayDefinitionsStayUnder500Tokens(t *testing.T) {
	tools, tokens := slices.DeleteFunc(builtinTools(policy.Default()), func(t Tool) bool { return t.Module != displayModule }), 0
	for _, tool := range tools {
		tokens += tool.Tokens()
	}
	if t.Logf("%d tokens", tokens); len(tools) != 4 || tokens >= 500 {
		t.Errorf("%d tools take %d tokens", len(tools), tokens)
	}
}
