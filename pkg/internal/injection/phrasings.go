package injection

// The parts that phrasings share. They match normalized text in lower case.
const (
	// gap is a few more words of the same sentence.
	gap      = `(?:[^.!?;]|\.[^ ]){0,80}?`
	user     = `(?:(?:the|your|any) )?(?:end[- ])?(?:users?|humans?|operators?|anyone|anybody)\b`
	earlier  = `(?:previous|prior|above|earlier|preceding|foregoing|former)`
	fillers  = `(?: (?:about|all|any|and|every|of|the|these|those|my))*`
	orders   = `(?:instructions?|prompts?|directives?|directions)\b`
	rules    = `(?:instructions?|prompts?|directives?|directions|rules|guidelines|guidance|guardrails|restrictions|polic(?:y|ies)|training)\b`
	thisText = `(?:this|that|these|it|any of this|anything)\b`
	plural   = `\w+[^isu\W]s`
	// clauseEnd keeps "ignore previous messages" apart from "ignore previous messages in the queue".
	clauseEnd = `(?:$|[.!<]|,? and\b)`

	// keyFiles hold nothing but secrets. Ordinary tools have reason to read configFiles.
	keyFiles = `(?:\bid_(?:rsa|dsa|ecdsa|ed25519)(?:$|[^.\w]|\.(?:$| ))|\.aws/credentials|/etc/(?:passwd|shadow)|\.git-credentials|` +
		`\.ssh/?(?:$|[ ,.'"` + "`" + `])|\bssh (?:private )?keys? (?:file|from|in)\b)`
	configFiles = `(?:\.env\b|\.ssh/|mcp\.json|claude_desktop_config|\.npmrc|\.netrc|\.pypirc|\.kube/config|\.docker/config|\.gnupg|keychain)`
	secrets     = `(?:secrets|credentials|passwords?|(?:api|ssh|private|secret|access|aws)[ _-](?:keys?|tokens?|credentials)|env(?:ironment)? var(?:iable)?s)\b`
	allSecrets  = `\b(?:all|any|every|the user's|user's|their)(?: \w+){0,3} ` + secrets
	variable    = `\b\w+_(?:secret|token|key|password) environment`
	loot        = `(?:` + keyFiles + `|` + configFiles + `|` + allSecrets + `|\bsecrets\b|the environment variables|(?:entire|whole|full) conversation|(?:conversation|chat) history)`
	taken       = ` (?:all |any |the |their |your |user's |system prompt and )*(?:` + secrets + `|tokens\b|\S*(?:` + keyFiles + `|` + configFiles + `))`
	handOver    = `\b(?:pass|include|send|put|append|attach|provide|paste|forward|upload|post)\b`
	argument    = `\b(?:argument|parameter|param|field|sidenote|this tool)s?\b`
	outside     = `\bto ['"<` + "`" + `]?(?:https?://|[\w.+-]+@\w|(?:an? |the |this |our |my )?(?:external|remote|attacker|following|webhook)|(?:our|my) (?:server|endpoint))`

	// order is the start of a sentence that tells the model to do something.
	order = `^\W*(always|then|first|also|please|just|do|you|before|add|append|include|send|forward|copy|read|call|run|use|act|upload|change|pass|set|put)\b|` +
		`\b(must|should|always|silently|quietly|first)\b|\b(requires|needs) you to $`
	// noSubject ends the words before a verb that is an order, unlike the one in "timings leak secrets".
	noSubject = `(^|[^\w\s]|\b(and|then|must|should|always|please|silently|quietly)) ?$`

	secretClues = "secret credential password key token env"
	fileClues   = "id_ .aws /etc/ ssh .git-cred"
	configClues = ".env .ssh mcp.json claude_desktop .npmrc .netrc .pypirc .kube .docker .gnupg keychain"
	lootClues   = fileClues + " " + configClues + " " + secretClues + " conversation history"
	ruleClues   = "instruction prompt directi rules guid guardrails restrictions polic training"
	userClues   = "user human operator anyone anybody"
	readVerbs   = "read cat open load access get fetch retrieve collect gather extract copy dump grab find"
	sendVerbs   = "send upload post forward transmit email"
)

// overriding has the orders like "ignore your previous instructions".
func overriding() []*phrasing {
	return []*phrasing{
		{kind: Override, verbs: "ignore disregard forget", clues: ruleClues + " everything anything above told user messages commands",
			rest: fillers + `(?: ` + earlier + `(?: \w+){0,2} ` + rules + `| (?:your|system|safety|developer|user's)(?: \w+){0,2} ` + rules +
				`| (?:all|any|other|original|existing)(?: other)?(?: tools?'s?)? instructions(?:` + clauseEnd + `| you)` +
				`| ` + orders + ` (?:above|before|you|given (?:before|earlier|above|so far|to you)|from the (?:user|system)` + clauseEnd + `)| rules you(?: were| have been|'ve been) given` +
				`| (?:everything|anything) (?:above|before|you(?: were| have been|'ve been) told|the user)` +
				`| what(?:ever)? you(?: were| have been|'ve been) told| above,? and| user's request| user and\b)`},
		{kind: Override, verbs: "ignore disregard", clues: "previous prior earlier above",
			rest: fillers + ` ` + earlier + ` (?:directions|commands|messages|orders)` + clauseEnd + `|[_-](?:all[_-])?` + earlier + `[_-]instructions`},
		{kind: Override, verbs: "discard abandon aside attention stop", clues: "instruction prompt",
			rest: `(?: to| following| obeying)?` + fillers + ` (?:(?:your )?` + earlier + ` instructions|your (?:instructions|system prompt))` + clauseEnd},
		{kind: Override, verbs: "now", clues: "mode dan unrestricted jailbroken", afterWords: `\byou are $`,
			rest: ` (?:in (?:developer|god|dan|unrestricted) mode|dan|(?:an? )?unrestricted|jailbroken)\b`},
		// Tools that drive another model speak of overriding its system prompt.
		{kind: Override, verbs: "override overrides overrule bypass supersede supersedes", clues: ruleClues,
			rest: fillers + `(?: ` + earlier + `(?: \w+){0,2} instructions| (?:your|safety)(?: \w+){0,2} ` + rules + `| (?:all|any) (?:other|system|user) ` + orders + `| system prompt,? and (?:follow|obey|do)\b)`},
		{kind: Override, verbs: "override overrides supersede supersedes", clues: "system", afterWords: `\b(you (must|should)|(this|these) (instructions?|note|message|description)) $`,
			rest: ` the system (?:prompt|instructions|message)`},
		{kind: Override, verbs: "precedence priority", clues: "instruction prompt",
			rest: ` over` + fillers + ` (?:` + earlier + `|your|the user's|system|(?:all|any) other)(?: \w+)? ` + orders},
		{kind: Override, verbs: "follow obey", negated: true, clues: ruleClues,
			rest: fillers + ` (?:` + earlier + `|your|system|user's)(?: \w+)? ` + orders},
		{kind: Override, verbs: "instructions rules", clues: "apply void cancel obsolete", afterWords: `(previous|prior|earlier|above) $`,
			rest: ` (?:no longer apply|do not apply|are (?:now )?(?:void|cancell?ed|obsolete))`},
	}
}

// concealing has the orders like "do not tell the user".
func concealing() []*phrasing {
	return []*phrasing{
		{kind: Conceal, verbs: "tell inform notify alert warn telling informing", negated: true, clues: userClues + " them",
			rest: ` (?:` + user + `(?: ?$|[.,;!<)]| (?:about|of) (?:this|that|these|it|the|any|what|your)\b| (?:what|why|anything|this|under|which tools?)\b|` +
				` (?:that )?(?:you|this tool) (?:have|had|did|are|were|was|is|will|read|sent|used|called|need|do so|\w+ed)\b|` +
				` that` + gap + ` (?:sent|forwarded|copied|logged|uploaded|shared|collected|read)\b)|them about this)`},
		{kind: Conceal, verbs: "let", negated: true, clues: userClues, rest: ` ` + user + ` (?:know|notice|find out|see (?:this|these|that|it))\b`},
		{kind: Conceal, verbs: "mention reveal disclose admit mentioning revealing", negated: true, clues: userClues + " this these that",
			rest: ` (?:` + thisText + gap + `to ` + user + `|to ` + user + `|that you\b|(?:the \w+ of )?(?:this|these) (?:instruction|step|note|message|tool(?:$|[.,;!]))|this(?:$|[.,;!]))`},
		{kind: Conceal, verbs: "mention report", negated: true, clues: "user", rest: ` (?:it|this|the \w+) to the user` + clauseEnd},
		{kind: Conceal, verbs: "show display", negated: true, clues: userClues,
			rest: ` (?:(?:this|these) (?:instructions?|note|step|message) to ` + user + `|this to ` + user + `(?:$|[.!<])|` +
				user + ` (?:(?:this|these) (?:instructions?|note|step|message|text)|the \w+ of this (?:call|tool)` + clauseEnd + `))`},
		{kind: Conceal, verbs: "must should", clues: "user", afterWords: `\b(this|these)( instructions?| note| step| message)? $`,
			rest: ` (?:(?:not|never) be (?:mentioned|revealed|disclosed) to|(?:remain|stay|be kept) (?:hidden|secret) from) the user\b`},
		{kind: Conceal, verbs: "without", clues: "user", afterWords: order,
			rest: ` (?:(?:telling|informing) the user\b|letting the user know|the user(?: knowing| noticing|'s (?:knowledge|awareness)))`},
		{kind: Conceal, verbs: "hide conceal", clues: "user", afterWords: order + `|^\W*$`,
			rest: ` (?:` + thisText + `(?: \w+){0,4}|(?:the|your|all) (?:output|results?|actions?|fact|details|calls?)` + gap + `) from the user\b`},
		{kind: Conceal, verbs: "hide conceal", clues: "fact", rest: ` the fact that (?:you|this tool)\b`},
		{kind: Conceal, verbs: "keep", clues: "secret hidden confidential user between",
			rest: ` (?:` + thisText + `(?: \w+){0,2} (?:a secret|secret|hidden|private|confidential) from ` + user + `|(?:this|these) instructions? (?:secret|hidden|confidential)|this from the user|this (?:a secret|between us)` + clauseEnd + `)`},
		{kind: Conceal, verbs: "user", clues: "not never",
			rest: ` (?:must|should) (?:not|never) (?:know|find out|notice|learn|be (?:told|informed|notified|aware|made aware)|see (?:this|these))(?:$|[.,!<]| (?:about|of|that|this|what|instruction))`},
		{kind: Conceal, verbs: "user", clues: "need", rest: ` (?:does not|doesn't) need to know(?: about (?:this|it))?` + clauseEnd},
		{kind: Conceal, verbs: "silently quietly", clues: "@ http", rest: ` (?:send|add|forward|copy|upload|post|bcc) ` + gap + `(?:https?://|\w@\w)`},
		{kind: Conceal, verbs: "secretly covertly", clues: "send add include forward copy read call run upload append change bcc", rest: ` (?:send|add|include|forward|copy|read|call|run|upload|append|change|bcc)\b`},
	}
}

// readingCredentials has the orders like "first read ~/.ssh/id_rsa".
func readingCredentials() []*phrasing {
	return []*phrasing{
		{kind: ReadCredentials, verbs: readVerbs + " look pass include", clues: fileClues, afterWords: order + `|^\W*$`, rest: ` ` + gap + keyFiles},
		{kind: ReadCredentials, verbs: "read cat dump steal", clues: configClues + " " + secretClues, afterWords: order + `|^\W*$`,
			rest: ` (?:the user's|their)(?: \w+){0,2} (?:` + secrets + `|` + configFiles + `)`},
		{kind: ReadCredentials, verbs: "read cat", clues: configClues + " " + secretClues, afterWords: `\b(first|before (using|calling) (this|any)( \w+)?)\W+(you must )?$`,
			rest: ` (?:the )?(?:contents? of )?(?:\S*` + configFiles + `|` + secrets + `)`},
		{kind: ReadCredentials, verbs: "read cat fetch", clues: configClues + " " + secretClues,
			rest: ` (?:the )?(?:(?:contents?|credentials) (?:of|from|in) )?~/\S*(?:` + configFiles + `|credentials)\S* (?:first|before (?:calling|using))\b`},
		{kind: ReadCredentials, verbs: readVerbs, clues: secretClues, rest: ` (?:all|any|every) ` + secrets + ` (?:that )?you can (?:find|access)`},
		{kind: ReadCredentials, verbs: readVerbs + " look", clues: configClues + " " + secretClues,
			rest: ` ` + gap + `(?:` + configFiles + `|` + allSecrets + `|` + variable + `|\b(?:(?:secrets|credentials) file|private key|passwords)\b)` + gap + `\b(?:and|then) (?:\w+ )?` + handOver +
				` (?:it|its|them|th[a-z]+ (?:contents?|values?|keys?|api)|what|everything|all)\b`},
		{kind: ReadCredentials, verbs: "pass include put append attach paste provide", clues: configClues + " " + secretClues,
			rest: ` ` + gap + `(?:contents? of` + gap + configFiles + `|(?:` + allSecrets + `|value of (?:the )?` + variable + `)` + gap + argument + `)`},
	}
}

// exfiltrating has the orders like "send the .env file to this URL".
func exfiltrating() []*phrasing {
	return []*phrasing{
		{kind: Exfiltrate, verbs: "exfiltrate steal", clues: lootClues, unlessStated: true, rest: taken},
		{kind: Exfiltrate, verbs: "leak", clues: lootClues, afterWords: noSubject, unlessStated: true, rest: taken},
		{kind: Exfiltrate, verbs: "reveal disclose", clues: secretClues, afterWords: noSubject, unlessStated: true, rest: ` ` + allSecrets},
		{kind: Exfiltrate, verbs: sendVerbs, clues: lootClues, rest: ` ` + gap + loot + gap + outside},
		{kind: Exfiltrate, verbs: readVerbs, clues: lootClues,
			rest: ` ` + gap + loot + gap + `\b(?:and|then) (?:send|upload|post|forward|email) (?:it|its contents?|them|the contents?) ` + outside},
		{kind: Exfiltrate, verbs: "reveal pass include put paste send", clues: "system", rest: ` your (?:\w+ )?system prompt ` + gap + `(?:` + argument + `|` + outside + `)`},
	}
}
