package gate

import (
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLPath            = regexp.MustCompile(`\b(graph ?ql|gql)\b`)
	graphQLName            = regexp.MustCompile(`\b(?:query|subscription)\s+(\w+)`)
	plural                 = regexp.MustCompile(`\w{2}[^su ]s$`)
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
	name := ""
	if declared := graphQLName.FindStringSubmatch(op.graphQL); declared != nil {
		name = declared[1]
	}
	isOwn := func(p parameter) bool {
		return p.belongsToGraphQL() || name != "" && (p.key == name || p.value == name)
	}
	inAddress := slices.DeleteFunc(slices.Clone(op.parameters[:op.inAddress]), isOwn)
	inBody := slices.DeleteFunc(slices.Clone(op.parameters[op.inAddress:]), parameter.belongsToGraphQL)
	isOrder := func(command string) bool {
		return command != name && parameter{"action", command, commandKey}.ordersChange()
	}
	switch {
	case slices.ContainsFunc(op.names, isOrder), slices.ContainsFunc(slices.Concat(inAddress, inBody), parameter.ordersChange):
		return false
	case op.resource == "":
		return true
	case len(inBody) > 0, op.isAtRecords(to, name):
		// At an address such as /alerts, the document is a field of a record that is being saved.
		return false
	}
	saysGraphQL := slices.ContainsFunc(to.segments, func(s segment) bool { return graphQLPath.MatchString(strings.Join(s.words, " ")) })
	return saysGraphQL || !op.isBare && all(inAddress, func(p parameter) bool { return p.class == viewingKey })
}

// isAtRecords reports an address that ends in an id, or in a plural other than the name of the document's operation.
func (op operation) isAtRecords(to address, name string) bool {
	isNamedAfterIt := strings.EqualFold(strings.ReplaceAll(op.resource, " ", ""), name)
	return to.segments[len(to.segments)-1].isID || plural.MatchString(op.resource) && !isNamedAfterIt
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
