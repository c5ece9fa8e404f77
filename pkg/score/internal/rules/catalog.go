package rules

import (
	"slices"
	"sync"
)

// Catalog lists every rule. Findings of one severity are reported in this order.
var Catalog = sync.OnceValue(func() []Rule {
	return slices.Concat(
		planRules(), packageRules(), consentRules(), edgeRules(), quirkRules(), deploymentRules(), metByRuns(handshakeRules()), authorizationRules(),
		metByRuns(processRules()), streamRules(), sessionRules(), metByRuns(listRules(), callRules(), toolRules()),
		widgetRules(), metByRuns(messageRules()), securityRules(), refusalRules(), listingRules(), clientRules(), runRules())
})
