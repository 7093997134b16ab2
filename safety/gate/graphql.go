package gate

import (
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLPath            = regexp.MustCompile(`^(graphql|gql)$`)
	graphQLStringOrComment = regexp.MustCompile(`"""(?s:.*?)"""|"(?:\\.|[^"\\])*"|#.*`)
	// graphQLArguments allows for one inner pair of brackets, as a variable's directive has.
	graphQLArguments = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)`)
	// graphQLSelections matches what is left of a document without its arguments: names and punctuation, but no values.
	graphQLSelections = regexp.MustCompile(`^(?:[\s,{}:@]|\.\.\.|\b[A-Za-z_]\w*)*\}[\s,]*$`)
)

// runsGraphQL reports an operation that has a GraphQL document run, and does nothing else.
func (op operation) runsGraphQL(to address) bool {
	if !isGraphQLDocument(op.graphQL) || slices.ContainsFunc(op.names, op.isOtherOrder) {
		return false
	}
	return op.resource == "" || !op.maySaveDocument(to)
}

// isOtherOrder reports a command such as action=save, unlike the name of the document's own operation.
func (op operation) isOtherOrder(name string) bool {
	command := parameter{key: "action", value: name, class: commandKey}
	return command.ordersChange() && !strings.Contains(op.graphQL, name)
}

// maySaveDocument reports a request to a named resource, such as /alerts, whose document may be a record or a field of one.
func (op operation) maySaveDocument(to address) bool {
	isBeside := func(p parameter) bool { return !p.belongsToGraphQL() }
	isData := func(p parameter) bool { return isBeside(p) && p.class != viewingKey }
	hasFields := slices.ContainsFunc(op.parameters[:op.inAddress], isData) || slices.ContainsFunc(op.parameters[op.inAddress:], isBeside)
	saysGraphQL := slices.ContainsFunc(to.segments, func(s segment) bool { return graphQLPath.MatchString(strings.Join(s.words, "")) })
	holdsRecords := to.hasIDInPath() || strings.HasSuffix(op.resource, "s")
	return hasFields || holdsRecords && !saysGraphQL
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
