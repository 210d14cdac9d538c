package main

import (
	"maps"
	"testing"
)

func TestParse(t *testing.T) {
	const text = "\ufeff# Version: 17.0.0\n\n0430 ;\t0061 ;\tMA\t# a\n006D ;\t0072 006E ;\tMA\n00F6 ;\t0629 ;\tMA\n1E9A ;\t1EA3 ;\tMA\n"
	version, got, err := parse(text)
	want := map[rune]string{0x430: "a", 'm': "rn", 0x1e9a: "a\u0309"}
	if err != nil || version != "17.0.0" || !maps.Equal(got, want) {
		t.Errorf("got version %q, mappings %+q, error %v", version, got, err)
	}
	for _, bad := range []string{"0430 ; 0061 ; MA\n", text + "<html>\n"} {
		if _, _, err := parse(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
