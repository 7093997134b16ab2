package tasks

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"webmcpd/testsites/harness/npm"
)

const countScript = `
const encoding = require(process.argv[1]).getEncoding('o200k_base');
const texts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(texts.map((text) => encoding.encode(text, 'all').length)));`

// CountTokens returns the number of o200k_base tokens in each text. It takes a second or two to start.
func CountTokens(t testing.TB, texts []string) map[string]int {
	t.Helper()
	input, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", "-e", countScript, filepath.Dir(npm.Path(t, "js-tiktoken/package.json")))
	command.Stdin = bytes.NewReader(input)
	printed, err := command.Output()
	var counts []int
	if err == nil {
		err = json.Unmarshal(printed, &counts)
	}
	if err != nil {
		t.Fatalf("counting tokens: %v", err)
	}
	byText := map[string]int{}
	for i, text := range texts {
		byText[text] = counts[i]
	}
	return byText
}
