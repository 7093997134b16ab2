package policy

import (
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/goccy/go-yaml"
)

// Load reads and checks a policy file.
func Load(path string) (*Policy, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse checks a policy held in memory. The name appears in messages.
func Parse(name string, data []byte) (*Policy, error) {
	p := Default()
	if err := yaml.UnmarshalWithOptions(data, p, yaml.Strict()); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for i := range p.Rules {
		p.Rules[i].Source = name
	}
	p.fingerprint = fmt.Sprintf("%.8x", sha256.Sum256(data))
	return p, nil
}
