package act

import "testing"

func TestASecretThatSpellsAnotherIsMaskedInItsOwnForms(t *testing.T) {
	var target Target
	target.sent.add("open sesame", "open+sesame")
	if got := target.Mask("b3BlbitzZXNhbWU open%2Bsesame"); got != "*** ***" {
		t.Errorf("got %q", got)
	}
}
