package deps

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// onHosts returns a lockfile with one entry on each host. A host in «» must be reported,
// and an entry on "" has no address.
func onHosts(name string, hosts ...string) files {
	var entries []string
	for i, host := range hosts {
		bare := strings.Trim(host, "«»")
		address := strings.Replace(host, bare, fmt.Sprintf(`"https://%s/p%d/-/p%[2]d-1.0.0.tgz"`, bare, i), 1)
		switch hash := digest("sha512", ""); {
		case name == "yarn.lock":
			entries = append(entries, fmt.Sprintf("p%d@1:\n  version \"1.0.0\"\n  resolved %s\n  integrity %s\n", i, address, hash))
		case host == "":
			entries = append(entries, fmt.Sprintf(`"node_modules/p%d": {"version": "1.0.0", "integrity": %q}`, i, hash))
		default:
			entries = append(entries, fmt.Sprintf(`"node_modules/p%d": {"version": "1.0.0", "resolved": %s, "integrity": %q}`, i, address, hash))
		}
	}
	if name == "yarn.lock" {
		return files{name: strings.Join(entries, "\n")}
	}
	return files{name: `{"lockfileVersion": 3, "packages": {` + strings.Join(entries, ",\n") + "}}"}
}

func TestSpellingsOfThePublicRegistry(t *testing.T) {
	const yarn, npm = "yarn.lock", "package-lock.json"
	const public, private, foreign = "registry.example.org", "corp.example.com", "«registry.example.org.cdn.invalid»"
	const markedPublic, markedYarn = "«" + public + "»", "«" + yarnHost + "»"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "Yarn's host is the rarer", Files: onHosts(yarn, public, public, yarnHost)},
		{Name: "one of each", Files: onHosts(yarn, public, yarnHost)},
		{Name: "the other is the rarer", Files: onHosts(yarn, yarnHost, yarnHost, yarnHost, markedPublic, public), Severity: finding.Warning},
		{Name: "the other is new", Files: onHosts(yarn, yarnHost, yarnHost, markedPublic), Base: onHosts(yarn, yarnHost), Severity: finding.Error},
		{Name: "a tie with Yarn's host", Files: onHosts(yarn, yarnHost, foreign), Severity: finding.Error},
		{Name: "a tie with the public host", Files: onHosts(npm, foreign, public), Severity: finding.Error},
		{Name: "a tie between strangers", Files: onHosts(npm, foreign, "«"+private+"»"), Severity: finding.Error},
		{Name: "public hosts beside a private one", Files: onHosts(yarn, private, private, markedYarn, markedPublic), Severity: finding.Error},
		{Name: "a look-alike of the usual host", Files: onHosts(npm, public, public, "«registry.other.org»"), Severity: finding.Error},
		{Name: "a new setting redirects the public host", Files: edited(t, onHosts(npm, public), ".npmrc", "", "registry=«https://cdn.invalid»\n"), Base: onHosts(npm, public)},
		{Name: "most addresses omitted", Files: onHosts(npm, "", "", public)},
		{Name: "omitted, but for a stranger", Files: onHosts(npm, "", "", foreign), Severity: finding.Error},
	})
}
