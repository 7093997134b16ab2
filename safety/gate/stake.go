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

// StakeOf tells by its name, icon, method, address and body whether an action deletes, pays or writes to somebody.
func StakeOf(a Action) Stake {
	if a.Method == http.MethodDelete || deletes(a.Hints) {
		return Deletion
	}
	texts := []string{a.Name}
	if a.Kind == Request && a.Destination != nil {
		for _, op := range readOperations(a) {
			texts = append(texts, op.texts()...)
		}
	}
	var found []Stake
	for _, text := range texts {
		found = append(found, stakesIn(text)...)
	}
	for _, stake := range []Stake{Deletion, Payment, Message} {
		if slices.Contains(found, stake) {
			return stake
		}
	}
	return ""
}

func stakesIn(text string) []Stake {
	var found []Stake
	for _, class := range stakeWords().Classes(text) {
		found = append(found, Stake(class))
	}
	if deletes(text) {
		found = append(found, Deletion)
	}
	if purposeWords().Has(text, "payment") {
		found = append(found, Payment)
	}
	return found
}

func deletes(text string) bool {
	return readCode(text).has(destroys) && !stakeWords().Has(text, "ending")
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

func covers(word int) func(words.Match) bool {
	return func(m words.Match) bool { return m.First <= word && word <= m.Last }
}
