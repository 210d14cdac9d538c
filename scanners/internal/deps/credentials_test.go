package deps

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestWithoutCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"git+https://me:sesame@example.com/a.git#v1": "git+https://***@example.com/a.git#v1",
		"https://sesame@example.com/a.tgz":           "https://***@example.com/a.tgz",
		"https://me:se@sa/me@example.com/a.tgz":      "https://***@example.com/a.tgz",
		"https://me:ses/ame@example.com/a.tgz":       "https://***@example.com/a.tgz",
		"https://example.com/a.tgz?token=sesame":     "https://example.com/a.tgz?***",
		"github:me:sesame@owner/name":                "github:***@owner/name",
		"patch:a@https%3A//me:sesame@example.com/a":  "patch:a@https%3A//***@example.com/a",
		"git+ssh://git@example.com:owner/name":       "",
		"https://example.com:8443/@scope/a.tgz":      "",
		"git+https://example.com/a@v1":               "",
		"npm:@scope/a@^1":                            "",
		"work:a@^1":                                  "",
		"org.example:text@1.0":                       "",
		"@scope/a@1.0.0":                             "",
	} {
		if want == "" {
			want = text
		}
		if got := withoutCredentials(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestMessagesHoldNoPassword(t *testing.T) {
	// The login is long enough for a message to cut the address short before its "@".
	address := "git+https://me:" + strings.Repeat("sesame", 20) + "@example.com/a.git"
	for name, edits := range map[string][]string{
		"pnpm9": {"package.json", "npm:digits@^7.0.0", address},
		"bun":   {"package.json", `"2.0.0"`, `"` + address + `"`},
	} {
		findings := scantest.Scan(t, Scanners, scantest.Case{Files: hashed(edited(t, project(t, name), edits...))})
		if len(findings) != 1 || !strings.Contains(findings[0].Message, `"git+https://***@example.com/a.git"`) {
			t.Errorf("%s: got %v", name, findings)
		}
	}
}
