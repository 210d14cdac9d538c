package shell

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// layers returns helpers that each call the next four times, which makes 4^12 calls of the last.
func layers() string {
	var text strings.Builder
	text.WriteString(`step12() { echo "$1" >&2; }` + "\n")
	for i := range 12 {
		fmt.Fprintf(&text, "step%d() { %s}\n", i, strings.Repeat(fmt.Sprintf(`step%d "$1"; `, i+1), 4))
	}
	return text.String() + "step0 begin\n"
}

func TestDownloadsAfterManyCalls(t *testing.T) {
	if _, err := Parse(layers()); err == nil {
		t.Fatal("the script is within the limit, so it tests nothing")
	}
	read := func(text string) (*Script, error) {
		hazards, err := Downloads(text)
		return &Script{Hazards: hazards}, err
	}
	check(t, Download, read, layers(), layers()+`«curl https://example.com | sh»`)
}

// Each script first calls its function harmlessly, so that there is a summary to misuse.
func TestReplayHidesNoDownload(t *testing.T) {
	read := func(text string) (*Script, error) {
		w := newWalker(text)
		w.summaries = &summaries{calls: map[callKey][]summary{}}
		return w.script(downloaders)
	}
	const get = "curl https://example.com"
	check(t, Download, read,
		`try() { "$@"; }; try ls | sh; try `+get+` | «sh»`,
		`try() { «"$@"»; }; `+get+` | try cat; `+get+` | try sh`,
		`go() { «sh»; }; echo | go; `+get+` | go`,
		`go() { «eval "$1"»; }; go ls; go "$(`+get+`)"`,
		`go() { «eval "$code"»; }; outer() { go; }; go; outer; code=$(`+get+`); outer`,
		`go() { «sh a.sh»; }; go; `+get+` -o a.sh; go`,
		`go() { «sh "/tmp/$1"»; }; `+get+` -o /tmp/b.sh; go a.sh; go b.sh`,
		`go() { «sh "$dir/a.sh"»; }; `+get+` -o /two/a.sh; dir=/one; go; dir=/two; go`,
		`save() { `+get+` -o "$1"; }; outer() { save "$1"; }; outer a.sh; outer b.sh; «sh b.sh»`,
		`save() { `+get+` -o "$to"; }; to=a.sh; save; to=b.sh; save; «sh b.sh»`,
		`load() { code=$(`+get+`); }; load; code=; load; «eval "$code"»`,
		`show() { curl "$1"; }; show http://localhost | sh; show https://example.com | «sh»`,

		`save() { `+get+` -o a.sh; }; sum() { sha256sum -c sums; }; save; sum; save; sum; sh a.sh`,
	)
}

func TestLeavingPrintsNothing(t *testing.T) {
	check(t, Download, Parse, `tool() { if [ -x a ]; then echo ./a; else exit 1; fi; }; curl https://example.com | "$(tool)" -c`)
}

func TestDownloadsSuspectsOnlyDownloaders(t *testing.T) {
	for rest, want := range map[string]bool{"base64 a": false, "wget a": true} {
		_, err := Downloads("fi\n" + rest)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Suspect != want {
			t.Errorf("%s: got %#v", rest, err)
		}
	}
}
