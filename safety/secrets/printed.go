package secrets

import (
	"strings"

	"webmcpd/safety/words"
)

// CouldBeSecret reports whether a value has the shape of a password, a code or a key, and not of a word, a date or an amount.
func CouldBeSecret(value string) bool {
	if len(value) < 4 || strings.ContainsAny(value, " ,") {
		return false
	}
	isDate := hasShape(value, "99/99/9999") || hasShape(value, "99.99.9999")
	return !isDate && (isPlausibleSecret(value, false) || len(value) >= shortestKey && all(value, isUpper))
}

// ClassifyPrinted returns the kind of secret that a page prints under or beside this label.
// Cards, accounts and ids are left to their checksums, since an amount is often listed by its means of payment.
func ClassifyPrinted(label string) Secret {
	const longestLabel = 4
	if len(words.Split(label)) > longestLabel {
		return ""
	}
	if kind := Classify(Field{Type: "text", Label: label}); kind.isCredential() {
		return kind
	}
	return ""
}

// ClassifyCaption is ClassifyPrinted for words that only stand before a value, and so must end in the
// secret's name and be no instruction: "FTP password", but not "Password expires" or "Change password".
func ClassifyCaption(caption string) Secret {
	kind := ClassifyPrinted(caption)
	if kind == "" || !followsSecretName(caption, 0) || isInstruction(caption) {
		return ""
	}
	return kind
}

var verbs = words.Load("harmless", "verbs")

// isInstruction reports whether a caption tells the reader to do something, as "Change password" does.
func isInstruction(caption string) bool {
	first := words.Split(caption)[0]
	isNew := strings.HasPrefix(first, "new") || strings.HasPrefix(first, "neu")
	return verbs().Has(caption, "acts", "destroys") || !isNew && verbs().Has(caption, "edits")
}
