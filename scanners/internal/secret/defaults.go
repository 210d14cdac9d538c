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
	if !shared || isRealHost(m.host) || s.realHostNear(m.Span, false) {
		return false
	}
	// People also choose such a password for a real account, so it takes more to call it a default.
	return value.Default(password) || s.repeatsName(m, password) || value.Perfunctory(password) && !s.namesDeployment(m.Span)
}

// repeatsName reports whether a password of plain words is the name of the user or database that is set beside it, with at most a stock word joined on.
func (s *search) repeatsName(m *match, password string) bool {
	if strings.Trim(password, "abcdefghijklmnopqrstuvwxyz_-") != "" {
		return false
	}
	for line := range strings.Lines(s.around(m.Span)) {
		line = strings.ToLower(strings.TrimRight(line, "\"' \r\n"))
		start := strings.LastIndexAny(line, `"'=: `) + 1
		rest, isSame := strings.CutPrefix(password, line[start:])
		name := strings.TrimRight(line[:start], `"'=: `)
		if isSame && start < len(line) && (rest == "" || value.Default(rest)) && slices.ContainsFunc([]string{"user", "name", "database", "_db"}, func(role string) bool { return strings.HasSuffix(name, role) }) {
			return true
		}
	}
	return false
}

// isForDevelopment recognises what guards only a developer's or a CI job's own copy of an application: the key that it makes for
// itself, and its database's password. A key of another service is as real in development as anywhere.
func (s *search) isForDevelopment(m *match) bool {
	const longestName = 80
	name, _, _ := strings.Cut(strings.ReplaceAll(s.lineBefore(m.Start, longestName), ":", "="), "=")
	name = strings.TrimPrefix(strings.TrimSpace(name), "export ")
	isOwn := s.file.Name() == "database.yml" || isOwnKey(strings.ToLower(name)) || s.isForContainer(m, name)
	return isOwn && (s.isLocalSettings() || s.inLocalSection(m.Start)) && !s.realHostNear(m.Span, true)
}

// isForContainer reports whether the host that is set beside a password, as DB_HOST is beside DB_PASSWORD, is local.
func (s *search) isForContainer(m *match, name string) bool {
	service, isPassword := strings.CutSuffix(name, "PASSWORD")
	_, rest, _ := strings.Cut("\n"+s.around(m.Span), "\n"+service+"HOST=")
	host := leadingHost(strings.TrimLeft(rest, `"'`))
	return isPassword && host != "" && isLocal(host)
}

func (s *search) isLocalSettings() bool {
	words := strings.FieldsFunc(strings.ToLower(s.file.Name()), func(r rune) bool { return r < 'a' || r > 'z' })
	return s.purposes().Has(samples) || slices.Contains(words, "development") || slices.Contains(words, "ci") || mentions(s.file.Dir(), "devcontainer")
}

// inLocalSection recognises the development or test part of a Rails file that takes production's secrets from the environment.
func (s *search) inLocalSection(offset int) bool {
	const reach = 4 << 10
	if s.kind.Label != credfile.Application || !s.fileMentions("<%= env") {
		return false
	}
	section := ""
	for line := range strings.Lines(s.before(offset, reach)) {
		if name, _, isKey := strings.Cut(line, ":"); isKey && line[0] > '#' {
			section = name
		}
	}
	return section == "development" || section == "test"
}

// isMarkedForTesting reports whether the comment above a key, or the one that opens its file, says that it is not for production.
func (s *search) isMarkedForTesting(m *match) bool {
	if !m.isKey() || s.file.Binary {
		return false
	}
	return mentions(s.commentAbove(m.Start)+s.openingComment(), "not use in production", "not for production", "for testing only", "only for testing", "testing purposes", "development only") &&
		!s.isKeyOfRealHost(m.Span)
}

func (s *search) openingComment() string {
	const longest = 600
	end := 0
	for line := range strings.Lines(s.after(0, longest)) {
		if !isComment(line) && strings.TrimSpace(line) != "" {
			break
		}
		end += len(line)
	}
	return s.text[:end]
}

// isOwnKey recognises the name of a key that an application makes for itself. Providers also issue a "token_secret" or a
// "signing_secret", so a longer name needs a word for a framework or a session.
func isOwnKey(name string) bool {
	if slices.Contains([]string{"app_key", "app_secret", "secret_key", "secret_key_base", "secret_token", "auth_secret", "auth_token_secret"}, name) {
		return true
	}
	owned := false
	for word := range strings.SplitSeq(name, "_") {
		switch word {
		case "django", "flask", "rails", "nextauth", "jwt", "session", "cookie", "csrf":
			owned = true
		case "app", "auth", "token", "signing", "secret", "key", "base":
		default:
			return false
		}
	}
	return owned && (strings.Contains(name, "secret") || strings.HasSuffix(name, "signing_key"))
}

// isMessage reports whether a program's string is a sentence about a password, such as the text of an error.
func (s *search) isMessage(m *match) bool {
	const fewestWords = 4
	words := strings.Fields(strings.ToLower(s.slice(m.Span)))
	return s.isCode() && len(words) >= fewestWords && !strings.ContainsAny(s.slice(m.Span), "0123456789") &&
		slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"valid", "invalid", "required", "missing", "incorrect"}, strings.TrimRight(word, ".!"))
		})
}
