package rules

import (
	"slices"
	"sync"
)

// Catalog lists every rule. Findings of one severity are reported in this order.
var Catalog = sync.OnceValue(func() []Rule {
	return slices.Concat(
		planRules(), packageRules(), consentRules(), edgeRules(), quirkRules(), deploymentRules(), handshakeRules(), authorizationRules(), processRules(),
		streamRules(), sessionRules(), listRules(), callRules(), toolRules(), widgetRules(), messageRules(), securityRules(), refusalRules(), listingRules(), clientRules())
})
