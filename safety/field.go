package safety

import "strings"

// A Field is what the markup says about one form control.
type Field struct {
	// Type is the input's type in lower case, or "textarea" or "select".
	Type                                       string
	Name, ID, Label, Placeholder, Autocomplete string
	// WasPassword is set for a field that has ever been of type password.
	WasPassword bool
}

// Secret is the kind of secret that a field holds, as an agent is told it. It is
// empty for an ordinary field.
type Secret string

// The kinds of secret.
const (
	Password    Secret = "password"
	Card        Secret = "card"
	OneTimeCode Secret = "one-time code"
	Token       Secret = "token"
	BankAccount Secret = "bank account"
	NationalID  Secret = "national id"
	File        Secret = "file"
)

// Classify returns the kind of secret that a visible field holds.
func Classify(f Field) Secret {
	switch {
	case f.Type == "password" || f.WasPassword:
		return Password
	case f.Type == "file":
		return File
	case strings.Contains(f.Autocomplete, "cc-"):
		return Card
	case strings.Contains(f.Autocomplete, "one-time-code"):
		return OneTimeCode
	}
	return ""
}
