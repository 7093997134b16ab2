package gate

import "webmcpd/safety/words"

// NamesLogin reports words such as "Sign in".
func NamesLogin(name string) bool { return readWith(loginWords(), words.Split(name)).has(login) }

// NamesCommand reports words that are a command and nothing more, such as "Edit" or "Delete permanently",
// and so are not the name of a record.
func NamesCommand(text string) bool {
	const longest = 2
	name := readName(text)
	isVerbal := name.startsWith(destroys, acts, mayAct, adds, edits, looks, searches)
	return name.isBareCommand() || isVerbal && name.isAllListed() && len(name.words) <= longest
}
