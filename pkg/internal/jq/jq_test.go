package jq

import (
	"errors"
	"strings"
	"testing"
)

func prepare(t *testing.T, source string) (*Query, any) {
	t.Helper()
	query, compileErr := Compile(source)
	input, decodeErr := Decode([]byte(`{"big":9007199254740993,"ms":1.5,"list":[1,2],"object":{}}`))
	if err := errors.Join(compileErr, decodeErr); err != nil {
		t.Fatal(err)
	}
	return query, input
}

func TestHoldsOnlyOnBooleans(t *testing.T) {
	t.Setenv("JQ_TEST_SECRET", "x")
	for source, want := range map[string]string{
		`.big == 9007199254740993 and .big != 9007199254740992`: "true",
		`.ms > 1`:                  "true",
		`.list[] > 0`:              "true",
		`env == {} and $ENV == {}`: "true",
		`.list[] > 1`:              "false",
		`.misspelt`:                "null, not a boolean",
		`"true"`:                   "string, not a boolean",
		`true, .object`:            "object, not a boolean",
		`empty`:                    "no result",
		`true, error("stop")`:      "stop",
		`true, halt`:               "halt",
	} {
		query, input := prepare(t, source)
		holds, err := query.Holds(input)
		wantsError := want != "true" && want != "false"
		if holds != (want == "true") || (err != nil) != wantsError || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v and %v, want %s", source, holds, err, want)
		}
	}
}

func TestSelectsLikeJq(t *testing.T) {
	for source, want := range map[string]bool{
		`.object`: true, `.list`: true, `0`: true, `.list[] > 1`: true, `.misspelt`: false, `false`: false, `empty`: false,
	} {
		query, input := prepare(t, source)
		if got, err := query.Selects(input); got != want || err != nil {
			t.Errorf("%s: got %v and %v", source, got, err)
		}
	}
}

func TestEachStopsWhenAsked(t *testing.T) {
	query, input := prepare(t, `repeat(1)`)
	enough := errors.New("enough")
	if err := query.Each(input, func(any) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}

func TestCompileRefusesMistakesAndFiles(t *testing.T) {
	for _, source := range []string{`.a ==`, `nosuchfunction`, `$unset`, `import "x" as x; .`, `input`} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s compiles", source)
		}
	}
}
