package gate

import (
	"net/http"
	"slices"
	"strings"

	"webmcpd/safety/words"
)

var (
	stakeWords   = words.Load("stakes")
	confirmWords = words.Load("confirming")
)

// A Stake is a kind of action that cannot be taken back. Most actions have none.
type Stake string

// The stakes, which are also the classes of stakes.txt.
const (
	Deletion Stake = "deletion"
	Payment  Stake = "payment"
	Message  Stake = "message"
)

// ending is the class of stakes.txt that has no stake.
const ending = "ending"

// StakeOf tells by its name, icon, method, address and body whether an action deletes, pays or writes to somebody.
func StakeOf(a Action) Stake {
	losesRecord := slices.ContainsFunc(a.Sent.Edits, func(edit Edit) bool { return edit.Deletes })
	if a.Method == http.MethodDelete || deletes(a.Hints) || losesRecord {
		return Deletion
	}
	texts := []string{a.Name, a.Icon}
	if a.Kind == Request && a.Destination != nil {
		for _, op := range readOperations(a) {
			texts = append(texts, op.withOnly(a.Sent.Edits).texts()...)
		}
	}
	names := func(stake Stake) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return stakeWords().Has(text, string(stake)) })
	}
	pays := func(text string) bool { return purposeWords().Has(text, "payment") }
	switch {
	case names(Deletion), slices.ContainsFunc(texts, deletes):
		return Deletion
	case names(Payment), slices.ContainsFunc(texts, pays):
		return Payment
	case names(Message):
		return Message
	}
	return ""
}

// deletes reports a verb that destroys, besides those for logging out.
func deletes(text string) bool {
	destroying := readCode(text).count(destroys)
	return destroying > readWith(stakeWords(), words.Split(text)).count(ending)
}

// withOnly leaves out all of a document but what has been edited in it, if that is known. The address still counts.
func (op operation) withOnly(edits []Edit) operation {
	if edits == nil {
		return op
	}
	op.parameters = slices.Clone(op.parameters[:op.inAddress])
	for _, edit := range edits {
		for _, key := range edit.Keys[max(0, len(edit.Keys)-1):] {
			op.parameters = append(op.parameters, parameter{key, edit.Value, classOfKey(key)})
		}
	}
	return op
}

// texts returns the words that may say what an operation does, as opposed to the data that it carries.
func (op operation) texts() []string {
	texts := append(slices.Clone(op.names), op.resource)
	for _, p := range op.parameters {
		isOff := slices.Contains([]string{"", "0", "false", "null", "[]"}, p.value)
		isReference := p.class == recordKey
		switch {
		case isOff, isReference:
		case p.key == "to" && strings.Contains(p.value, "@"):
			texts = append(texts, "recipient")
		case len(words.Split(p.value)) == 1 && stakeWords().Whole(p.value) == string(Deletion):
			texts = append(texts, p.key, p.value)
		default:
			texts = append(texts, p.key)
		}
	}
	return texts
}
