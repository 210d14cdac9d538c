package secret

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/secret/credfile"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// isDefault recognises a password such as "changeme" in the settings that projects share, where no real server is named.
func (s *search) isDefault(m *match) bool {
	password := s.slice(m.Span)
	if m.decoded != "" {
		password = m.decoded
	}
	shared := m.id == idManifest || s.kind.Label == credfile.Environment || s.kind.Label == credfile.Application
	return shared && (value.Default(password) || s.repeatsName(m, password)) && !s.realHostNear(m.Span, false)
}

// repeatsName reports whether a password of plain words is also the name of the user or database that is set beside it.
func (s *search) repeatsName(m *match, password string) bool {
	if strings.Trim(password, "abcdefghijklmnopqrstuvwxyz_-") != "" {
		return false
	}
	for line := range strings.Lines(s.around(m.Span)) {
		name, isSame := strings.CutSuffix(strings.TrimRight(line, "\"' \n"), password)
		name = strings.ToLower(strings.TrimRight(name, `"'=: `))
		if isSame && slices.ContainsFunc([]string{"user", "name", "database", "_db"}, func(role string) bool { return strings.HasSuffix(name, role) }) {
			return true
		}
	}
	return false
}

// isForDevelopment recognises a secret in the development or test part of a Rails file that takes production's from the environment.
func (s *search) isForDevelopment(m *match) bool {
	const reach = 4 << 10
	if s.kind.Label != credfile.Application || !s.fileMentions("<%= env") || s.realHostNear(m.Span, false) {
		return false
	}
	section := ""
	for line := range strings.Lines(s.before(m.Start, reach)) {
		if name, _, isKey := strings.Cut(line, ":"); isKey && line[0] > '#' {
			section = name
		}
	}
	return section == "development" || section == "test"
}

// signsLocalSessions recognises the key that an application makes for itself, in the settings of a developer's or a CI job's copy.
func (s *search) signsLocalSessions(m *match) bool {
	const longestName = 80
	words := strings.FieldsFunc(strings.ToLower(s.file.Path), func(r rune) bool { return r < 'a' || r > 'z' })
	isLocalCopy := s.purposes().Has(samples) ||
		slices.ContainsFunc(words, func(word string) bool { return word == "development" || word == "devcontainer" || word == "ci" })
	name, _, _ := strings.Cut(strings.TrimPrefix(s.lineBefore(m.Start, longestName), "export "), "=")
	return isLocalCopy && slices.Contains([]string{
		"APP_KEY", "APP_SECRET", "SECRET_KEY", "SECRET_KEY_BASE", "DJANGO_SECRET_KEY", "JWT_SECRET", "SESSION_SECRET", "COOKIE_SECRET", "AUTH_SECRET", "NEXTAUTH_SECRET",
	}, strings.TrimSpace(name))
}

// isMarkedForTesting reports whether the start of a key's file says that it is not for production.
func (s *search) isMarkedForTesting(m *match) bool {
	const header = 600
	return m.isKey() && !s.file.Binary && !s.isKeyOfRealHost(m.Span) && mentions(s.after(0, header)+s.before(m.Start, objectReach),
		"not use in production", "not for production", "for testing only", "only for testing", "testing purposes", "development only")
}
