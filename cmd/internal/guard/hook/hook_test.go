package hook

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestACrashOrAnOverrunBecomesAnError(t *testing.T) {
	_, err := judgeInTime(t.Context(), func(context.Context) (Verdict, error) { panic("private words") })
	if err == nil || strings.Contains(err.Error(), "private") {
		t.Errorf("after a panic: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err = judgeInTime(ctx, func(context.Context) (Verdict, error) {
		cancel()
		<-t.Context().Done()
		return Verdict{}, nil
	})
	if err == nil {
		t.Error("a guard that never ended gave no error")
	}
	if maxReading+maxJudging >= Timeout {
		t.Error("a host would give up before pawl does")
	}
}

const patch = `*** Begin Patch
*** Add File: a.md
+one
+*** Delete File: quoted
  *** Delete File: b.md
*** Update File: c.md
*** Move to: d.md
@@ func main() {
 context
 *** Add File: also context

-old
+new
@@
+last
*** End of File
*** End Patch
+outside`

func TestParsePatch(t *testing.T) {
	const shared = "context\n*** Add File: also context\n\n"
	want := []Write{
		{Path: "a.md", Text: "one\n*** Delete File: quoted\n"},
		{Path: "b.md"},
		{Path: "c.md"},
		{Path: "d.md", Edits: []Edit{{shared + "old\n", shared + "new\n"}, {"", "last\n"}}},
	}
	for _, text := range []string{patch, strings.ReplaceAll(patch, "\n", "\r\n"), "apply_patch <<'EOF'\n" + patch} {
		if got := ParsePatch(text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add(patch)
	f.Fuzz(func(t *testing.T, text string) {
		for _, write := range ParsePatch(text) {
			if !strings.Contains(text, write.Path) {
				t.Errorf("the path %q is made up", write.Path)
			}
		}
	})
}

func FuzzSalvage(f *testing.F) {
	f.Add([]byte(`{"a":{"b":1,"b":2},"a":"\ud800","c":[1,`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if payload := salvage(data); payload != nil && !json.Valid(payload) {
			t.Errorf("%q is not JSON", payload)
		}
	})
}
