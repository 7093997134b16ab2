package gate

// NamesCommand reports words that are a command and nothing more, such as "Edit" or "Delete permanently",
// and so are not the name of a record.
func NamesCommand(words string) bool {
	const longest = 2
	name := readName(words)
	isVerbal := name.startsWith(destroys, acts, mayAct, adds, edits, looks, searches)
	return name.isBareCommand() || isVerbal && name.isAllListed() && len(name.words) <= longest
}
