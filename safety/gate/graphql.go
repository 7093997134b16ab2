package gate

import (
	"regexp"
	"slices"
	"strings"
)

var plural = regexp.MustCompile(`\w{2}[^s ]s$`)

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
		namesOperation := name != "" && (p.key == name || p.value == name) && !p.namesTitle()
		return p.belongsToGraphQL() || namesOperation
	}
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
	case len(inBody) > 0, slices.ContainsFunc(inAddress, parameter.describesRecord):
		// The document is a field of a record that is being saved.
		return false
	case op.resource == "" && !op.isBare:
		return true
	case to.leadsToRecords():
		return false
	case slices.ContainsFunc(to.segments, segment.isGraphQL):
		return all(inAddress, func(p parameter) bool { return p.isOf(viewingKey, unknownKey) })
	}
	return !op.isBare && all(inAddress, func(p parameter) bool { return p.class == viewingKey })
}

func (p parameter) namesTitle() bool { return p.key == "name" || p.key == "title" }

func (p parameter) describesRecord() bool {
	return p.namesTitle() || p.isOf(recordKey, stateKey) || readCode(p.key).has(adds)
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

// leadsToRecords reports a path that ends in an id, or holds a plural that /graphql does not follow.
func (a address) leadsToRecords() bool {
	rest := a.segments[slices.IndexFunc(a.segments, segment.isGraphQL)+1:]
	isPlural := func(s segment) bool { return plural.MatchString(strings.Join(s.words, " ")) }
	endsInID := len(rest) > 0 && rest[len(rest)-1].isID
	return endsInID || slices.ContainsFunc(rest, isPlural)
}

func (s segment) isGraphQL() bool { return s.joined() == "graphql" || s.joined() == "gql" }

func (s segment) joined() string { return strings.Join(s.words, "") }

func (p parameter) belongsToGraphQL() bool {
	return slices.Contains([]string{"operationName", "variables", "extensions"}, p.key)
}
