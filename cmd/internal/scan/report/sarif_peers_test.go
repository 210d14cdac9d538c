//go:build peers

package report

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pawl/pawl/safeexec"
)

// multitoolErrors returns the errors that Microsoft's validator prints. It exits 0 whatever it finds.
func multitoolErrors(t *testing.T, rules string, log []byte) (errors []string) {
	t.Helper()
	dir := t.TempDir()
	// One of its rules would visit every address in the log.
	offline := `{"SARIF2006.UrisShouldBeReachable.Options": {"RuleEnabled": "Disabled"}}`
	for name, content := range map[string][]byte{"log.sarif": log, "offline.json": []byte(offline)} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := safeexec.Run(t.Context(), safeexec.Program{
		Name: "sarif-multitool", Args: []string{"validate", "log.sarif", "--config", "offline.json", "--rule-kind", rules, "--level", "Error"},
		Dir: dir, Env: append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"), Timeout: 5 * time.Minute,
	})
	if err != nil || !bytes.Contains(result.Stdout, []byte("1 files scanned")) {
		t.Fatalf("%v\n%s%s", err, result.Stdout, result.Stderr)
	}
	for line := range strings.Lines(string(result.Stdout)) {
		if strings.Contains(line, ": error ") {
			errors = append(errors, line)
		}
	}
	return errors
}

func TestSARIFPassesTheOfficialValidator(t *testing.T) {
	log, err := New(sample()).Render(SARIF, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, rules := range []string{"Sarif", "Gh"} {
		if errors := multitoolErrors(t, rules, log); len(errors) > 0 {
			t.Errorf("%s", errors)
		}
	}
	if broken := bytes.Replace(log, []byte(`"startLine": 1`), []byte(`"startLine": "1"`), 1); len(multitoolErrors(t, "Sarif", broken)) == 0 {
		t.Error("the validator passed a log that breaks the schema")
	}
}
