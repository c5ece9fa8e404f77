package secret

import (
	"slices"
	"strings"
	"unicode"
)

// nameWords splits API_KEY, x-api-key and apiKey alike.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), isSeparator)
}

// sensitiveName reports whether a header, variable, flag or parameter of this name holds a secret.
func sensitiveName(name string) bool {
	words := nameWords(name)
	for i, word := range words {
		words[i] = strings.TrimRight(word, digits)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if len(words) == 0 || name == "PWD" || oneOf(words[0], "no use enable disable skip allow require max") && len(words) > 1 {
		return false
	}
	const describes = "file path dir url uri endpoint host port name type mode method env var limit ttl timeout expiry " +
		"enabled count size prefix provider scope scopes sock store domain issuer audience region user username email " +
		"ms sec seconds minutes hours days length interval lifetime retries strategy backend algorithm level format"
	last, ending := words[len(words)-1], strings.Join(words[max(0, len(words)-2):], "")
	if oneOf(last, describes) || len(words) > 1 && oneOf(ending, "clientid tenantid") {
		return false
	}
	return sensitiveEnding(last) || oneOf(ending, "accesscode apihash apphash accesshash apitokens accesstokens pwdb pwadmin pwroot") ||
		slices.Contains(words[1:], "pw") || slices.ContainsFunc(words, sensitiveWord)
}

// sensitiveEnding knows the words that mean something else in front, as Playwright's PW_ does.
func sensitiveEnding(word string) bool {
	return oneOf(word, "pin userpin psk sk tok otp totp salt hmac phrase ghpat") ||
		endsInAny(word, "pw psw tkn cred auth") && !oneOf(word, "oauth noauth sacred")
}

// sensitiveWord also knows the words that are written together, such as DBPASS.
func sensitiveWord(word string) bool {
	const ordinary = "bypass compass encompass overpass underpass multipass surpass trespass askpass highpass lowpass oldpwd passwordless " +
		"monkey donkey turkey hockey jockey whiskey hotkey turnkey valkey sankey pubkey publickey hostkey sortkey cachekey projectkey"
	if strings.Contains(word, "passw") || endsInAny(word, "token secret pswd pswrd pword pass pwd passphrase passcode key creds credential credentials") {
		return !oneOf(word, ordinary)
	}
	return oneOf(word, "keys secrets auth basicauth authorization authentication cookie cookies bearer pat jwt sig signature session sessionid mnemonic")
}

func endsInAny(word, endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// loginName reports whether a flag or variable of this name may hold USER:PASSWORD.
func loginName(name string) bool {
	words := nameWords(name)
	return name == "-u" || name == "-U" || len(words) > 0 && oneOf(words[len(words)-1], "user username userinfo userpass login basic account")
}

// connectionName reports whether a flag or variable of this name may hold a database's USER/PASSWORD@ALIAS.
func connectionName(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool {
		return oneOf(word, "oracle ora db database dsn conn connect connection connstr userid sqlplus")
	})
}

// identifierName reports whether a random-looking value of this name is public. Some
// services call their key a hash, so a hash is public only if the name says what it is of.
func identifierName(name string) bool {
	words := nameWords(name)
	last := len(words) - 1
	if last > 0 && words[last] == "hash" {
		return oneOf(words[last-1], "commit git file content build image source tree config schema model package integrity sha md5 tx transaction block")
	}
	return last >= 0 && oneOf(words[last], "id ids sha sha1 sha256 sha512 hash digest checksum commit rev ref version")
}
