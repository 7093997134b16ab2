// Package secrets decides which fields are secret, and takes secrets out of text that is
// bound for an agent or a log. It judges plain values, never nodes, and does no I/O.
package secrets

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
)

var secretWords = words.Load("secrets")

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

// isCredential reports the kinds that let somebody in, and have no checksum by which to know them.
func (s Secret) isCredential() bool { return s == Password || s == OneTimeCode || s == Token }

// secretOfClass maps the classes of the word list that name a secret.
var secretOfClass = map[string]Secret{
	"password": Password, "pin": Password, "card": Card, "one-time code": OneTimeCode,
	"token": Token, "bank account": BankAccount, "national id": NationalID,
}

// Classify returns the kind of secret that a visible field holds, going by its
// type, autocomplete, name and label. Use ClassifyAll where its form is known.
func Classify(f Field) Secret {
	if declared := f.declaredSecret(); declared != "" {
		return declared
	}
	switch f.Type {
	case "checkbox", "radio", "submit", "button", "reset", "image", "range", "color", "search", "email":
		return ""
	case "select", "date", "month":
		if f.namedSecret() == Card {
			return Card
		}
		return ""
	}
	return f.namedSecret()
}

// IsSecretName reports the name of a hidden input or parameter that holds a secret, whatever its value.
func IsSecretName(name string) bool { return Classify(Field{Type: "hidden", Name: name}) != "" }

// ClassifyAll classifies the fields of one form, in their order. It also knows
// a bare "Expiry" for a card's when it stands near a card field.
func ClassifyAll(fields []Field) []Secret {
	const reach = 3
	alone := make([]Secret, len(fields))
	for i, f := range fields {
		alone[i] = Classify(f)
	}
	secrets := slices.Clone(alone)
	for i, f := range fields {
		near := alone[max(0, i-reach):min(len(alone), i+reach+1)]
		isBox := f.Type == "checkbox" || f.Type == "radio"
		if alone[i] == "" && !isBox && slices.Contains(near, Card) && f.mentions("expiry", "month and year") {
			secrets[i] = Card
		}
	}
	return secrets
}

func (f Field) declaredSecret() Secret {
	if f.Type == "file" {
		return File
	}
	hidesText := f.Type == "password" || f.WasPassword
	for token := range strings.FieldsSeq(strings.ToLower(f.Autocomplete)) {
		switch {
		case strings.HasPrefix(token, "cc-"):
			return Card
		case token == "one-time-code":
			return OneTimeCode
		case token == "current-password" || token == "new-password":
			hidesText = true
		}
	}
	if !hidesText {
		return ""
	}
	if f.namedSecret() == Card {
		return Card
	}
	return Password
}

func (f Field) namedSecret() Secret {
	for _, text := range []string{f.Label, f.Name, f.ID, f.Placeholder} {
		class := secretClassOfLabel(text)
		if class != "" && (class != "pin" || !f.mentions("address")) {
			return secretOfClass[class]
		}
	}
	if f.mentions("month and year") && (f.mentions("expiry") || f.Label == "") {
		return Card
	}
	return ""
}

func (f Field) mentions(classes ...string) bool {
	return secretWords().Has(strings.Join([]string{f.Label, f.Name, f.ID, f.Placeholder, f.Autocomplete}, " "), classes...)
}

// secretClassOfLabel reads a label up to its first aside. The aside counts only
// if it is a secret's name and no more, as in "Code (CVV)".
func secretClassOfLabel(label string) string {
	main, aside := label, ""
	if at := strings.IndexAny(label, "(（"); at > 0 {
		main, aside = label[:at], label[at:]
	}
	if split := words.Split(main); !strings.Contains(main, " ") || !mentionsPasswordLate(split) {
		if class := secretClass(split); class != "" {
			return class
		}
	}
	if class := secretWords().Whole(aside); secretOfClass[class] != "" {
		return class
	}
	return ""
}

// mentionsPasswordLate reports a sentence such as "Days in advance to warn of an
// expiring password", which describes a setting.
func mentionsPasswordLate(label []string) bool {
	const late = 5
	matches := secretWords().Find(label)
	first := slices.IndexFunc(matches, func(m words.Match) bool { return secretOfClass[m.Class] != "" })
	return first >= 0 && matches[first].Class == "password" && matches[first].First >= late
}

// secretClass returns the class of the secret that a name or label stands for.
func secretClass(label []string) string {
	const sentenceWords = 5
	matches := secretWords().Find(label)
	for i, match := range matches {
		if match.Class == "subject" && len(label) >= sentenceWords && match.First < 2 && !endsInSecret(matches, len(label)) {
			return ""
		}
		if secretOfClass[match.Class] != "" && !isTalkedAbout(matches, i) {
			return match.Class
		}
	}
	return ""
}

// endsInSecret reports a label such as "Email or SMS verification code", unlike
// "Email to which we send your password".
func endsInSecret(matches []words.Match, length int) bool {
	last := matches[len(matches)-1]
	return last.Last == length-1 && secretOfClass[last.Class] != "" && last.First <= 3
}

// isTalkedAbout reports "token name" and "password length".
func isTalkedAbout(matches []words.Match, i int) bool {
	return i+1 < len(matches) && matches[i+1].Class == "about" && matches[i+1].First == matches[i].Last+1
}
