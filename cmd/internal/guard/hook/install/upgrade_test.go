package install

import (
	"os"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
)

func installOver(t *testing.T, agent host.Agent, text string) string {
	t.Helper()
	once, err := addHooks(agent, []byte(text), "pawl hook "+agent.Name)
	if err != nil {
		t.Fatal(err)
	}
	if twice, _ := addHooks(agent, once, "pawl hook "+agent.Name); string(twice) != string(once) {
		t.Errorf("a second run made %s\nof %s", twice, once)
	}
	return string(once)
}

func firstRelease(t *testing.T, agent host.Agent) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + agent.Name + "-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestAnUpgradeEqualsANewInstallation(t *testing.T) {
	for _, agent := range host.All() {
		if got, want := installOver(t, agent, firstRelease(t, agent)), installOver(t, agent, ""); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAnUpgradeKeepsTheUsersChanges(t *testing.T) {
	gemini, _ := host.Named("gemini")
	first := firstMatcher("gemini", "AfterTool")
	const added = `"^(read_background_output|list_mcp_resources)$"`
	for name, c := range map[string]struct {
		old, edited string
		want        map[string]int
	}{
		"program": {`"pawl hook`, `"/opt/pawl hook`, map[string]int{`"/opt/pawl hook`: 3, `"pawl hook`: 0, first: 0}},
		"timeout": {"20000", "45000", map[string]int{"45000": 2, "read_background_output": 1, added: 0}},
		"matcher": {first, "read_file", map[string]int{`"read_file"`: 1, added: 1, "grep_search": 0}},
		"all":     {first, "*", map[string]int{`"*"`: 1, "read_background_output": 0}},
		"shared":  {`"hooks": [`, `"hooks": [{"command": "lint"},`, map[string]int{first: 1, `"lint"`: 2, added: 1}},
	} {
		got := installOver(t, gemini, strings.ReplaceAll(firstRelease(t, gemini), c.old, c.edited))
		for part, want := range c.want {
			if n := strings.Count(got, part); n != want {
				t.Errorf("%s: %s occurs %d times, not %d, in %s", name, part, n, want, got)
			}
		}
	}
}
