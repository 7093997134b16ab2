package gate

import (
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLName            = regexp.MustCompile(`\b(?:query|subscription)\s+(\w+)`)
	plural                 = regexp.MustCompile(`\w{2}[^s]s$`)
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
	isOwn := func(p parameter) bool { return p.belongsToGraphQL() || p.key == name && p.value == "" }
	inAddress := slices.DeleteFunc(slices.Clone(op.parameters[:op.inAddress]), isOwn)
	inBody := slices.DeleteFunc(slices.Clone(op.parameters[op.inAddress:]), isOwn)
	isOrder := func(command string) bool {
		return command != name && parameter{"action", command, commandKey}.ordersChange()
	}
	switch {
	case slices.ContainsFunc(op.names, isOrder), slices.ContainsFunc(slices.Concat(inAddress, inBody), parameter.ordersChange):
		return false
	case op.isMessage, to.isGraphQLEndpoint(name):
		return true
	case len(inBody) > 0, to.leadsToRecords():
		// At an address such as /alerts, the document is a field of a record that is being saved.
		return false
	case slices.ContainsFunc(to.segments, segment.isGraphQL):
		return all(inAddress, func(p parameter) bool { return p.isOf(viewingKey, unknownKey) })
	}
	return !op.isBare && all(inAddress, func(p parameter) bool { return p.class == viewingKey || p.value == "" })
}

// isGraphQLEndpoint reports /graphql, and /graphql/Cart for the operation Cart.
func (a address) isGraphQLEndpoint(operationName string) bool {
	at := slices.IndexFunc(a.segments, segment.isGraphQL)
	if at < 0 {
		return false
	}
	rest := a.segments[at+1:]
	isNamedAfterIt := len(rest) == 1 && rest[0].kind == "" && strings.EqualFold(rest[0].joined(), operationName)
	return len(rest) == 0 || isNamedAfterIt
}

// leadsToRecords reports a path that holds a plural, or ends in an id.
func (a address) leadsToRecords() bool {
	isPlural := func(s segment) bool { return plural.MatchString(s.joined()) }
	endsInID := len(a.segments) > 0 && a.segments[len(a.segments)-1].isID
	return endsInID || slices.ContainsFunc(a.segments, isPlural)
}

func (s segment) isGraphQL() bool { return s.joined() == "graphql" || s.joined() == "gql" }

func (s segment) joined() string { return strings.Join(s.words, "") }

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
