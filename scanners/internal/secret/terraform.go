package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// checkGeneratedPassword reads the result of each instance of a random_password in Terraform's state,
// and of a random_string that is named as a secret.
func (s *search) checkGeneratedPassword(hit scan.Hit) {
	const label = `"result":`
	if hit.Start < s.done.resource {
		return
	}
	resource, _, _ := strings.Cut(s.after(hit.End, scan.Margin), `"mode":`)
	s.done.resource = hit.End + len(resource)
	if s.text[hit.Start:hit.End] == `"random_string"` {
		name, _, _ := strings.Cut(resource, `"instances"`)
		if !mentions(name, "pass", "secret", "token", "pwd") {
			return
		}
	}
	for _, rest, found := strings.Cut(resource, label); found; _, rest, found = strings.Cut(rest, label) {
		s.addStateValue(s.done.resource-len(rest), "generated password")
	}
}

// checkSensitiveOutput reads the value of an output that Terraform marks as sensitive, or of an
// encrypted parameter, whatever its name.
func (s *search) checkSensitiveOutput(hit scan.Hit) {
	const label = `"value":`
	if s.text[hit.End-1] == '"' && !strings.Contains(s.file.Path, ".tfstate") { // Azure's templates have that type too.
		return
	}
	object := s.object(scan.Span{Start: hit.Start, End: hit.End})
	if i := strings.Index(object, label); i >= 0 && strings.Contains(object, `"type":`) {
		start := hit.Start - strings.Index(object, s.text[hit.Start:hit.End])
		s.addStateValue(start+i+len(label), "sensitive value")
	}
}

func (s *search) addStateValue(at int, what string) {
	v, ok := assign.StringAt(s.text, at)
	if text := s.slice(v.Span); ok && !value.Placeholder(text) && !value.Location(text) && (s.kind.Label != "" || value.Random(text)) {
		s.addStored(match{Span: v.Span, rule: credentialFile, what: what + " in Terraform's state", newer: true})
	}
}
