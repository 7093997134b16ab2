package gate

// Reads the text of a GraphQL document, as far as a verdict needs it.

import (
	"regexp"
	"strings"
)

var (
	graphQLName            = regexp.MustCompile(`\b(?:query|subscription)\s+(\w+)`)
	graphQLStringOrComment = regexp.MustCompile(`"""(?s:.*?)"""|"(?:\\.|[^"\\])*"|#.*`)
	graphQLMutation        = regexp.MustCompile(`\bmutation\b[^{]*\{`)
	graphQLID              = regexp.MustCompile(`(\bid|_id|Id|ID)s?\s*:`)
	// graphQLToken captures a field, but not an alias, a directive or __typename.
	graphQLToken = regexp.MustCompile(`[{}]|\w+\s*:|@\w+|__\w+|(\w+)`)
	// graphQLArguments allows for one inner pair of brackets, as a variable's directive has.
	graphQLArguments = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)`)
	// graphQLSelections matches what is left of a document without its arguments: names and punctuation, but no values.
	graphQLSelections = regexp.MustCompile(`^(?:[\s,{}:@]|\.\.\.|\b[A-Za-z_]\w*)*\}[\s,]*$`)
)

// isGraphQLDocument tells a document from a text that only starts like one: {job="api"}, or "query by region".
func isGraphQLDocument(text string) bool { return graphQLSelections.MatchString(withoutValues(text)) }

// mutationFields returns the fields at the top of a document's first mutation, which name what it does.
func mutationFields(document string) []string {
	text := withoutValues(document)
	start := graphQLMutation.FindStringIndex(text)
	if start == nil {
		return nil
	}
	var fields []string
	depth := 1
	for _, token := range graphQLToken.FindAllStringSubmatch(text[start[1]:], -1) {
		switch {
		case depth == 0:
			return fields
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case depth == 1 && token[1] != "":
			fields = append(fields, token[1])
		}
	}
	return fields
}

// withoutValues leaves out a document's comments and arguments.
func withoutValues(text string) string {
	text = graphQLStringOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "#") {
			return ""
		}
		return `""`
	})
	return graphQLArguments.ReplaceAllString(text, " ")
}
