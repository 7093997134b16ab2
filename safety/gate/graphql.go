package gate

import (
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLStringOrComment = regexp.MustCompile(`"""(?s:.*?)"""|"(?:\\.|[^"\\])*"|#.*`)
	// graphQLArguments allows for one inner pair of brackets, as a variable's directive has.
	graphQLArguments = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)`)
	// graphQLSelections matches what is left of a document without its arguments: names and punctuation, but no values.
	graphQLSelections = regexp.MustCompile(`^(?:[\s,{}:@]|\.\.\.|\b[A-Za-z_]\w*)*\}[\s,]*$`)
)

// runsGraphQL reports an operation that has a GraphQL document run, and does nothing else.
func (op operation) runsGraphQL(to address) bool {
	if !isGraphQLDocument(op.graphQL) {
		return false
	}
	// At an address such as /alerts, a "query" among other fields is part of a record that is being saved.
	isAlone := all(op.parameters[op.inAddress:], parameter.belongsToGraphQL)
	return op.resource == "" || isAlone && !slices.ContainsFunc(to.parameters, parameter.ordersChange)
}

func (p parameter) belongsToGraphQL() bool {
	return slices.Contains([]string{"operationName", "variables", "extensions"}, p.key)
}

// isGraphQLDocument tells a document from a text that only starts like one: {job="api"}, or "query by region".
func isGraphQLDocument(text string) bool {
	text = graphQLStringOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "#") {
			return ""
		}
		return `""`
	})
	return graphQLSelections.MatchString(graphQLArguments.ReplaceAllString(text, " "))
}
