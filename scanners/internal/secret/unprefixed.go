package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

const awsSecret = "AWS secret access key"

// addIfAWSSecret is for a key that is known by its name, or by the key id in front of it.
func (s *search) addIfAWSSecret(span scan.Span) bool {
	const length = 40
	key := s.slice(span)
	if len(key) != length || value.Span(key, 0, value.IsBase64) < length || value.Hex(key) || !value.Random(key) || value.Sample(key) {
		return false
	}
	s.add(match{Span: span, rule: providerToken, what: awsSecret})
	return true
}

func (s *search) checkAWSSecretName(a assignment) bool {
	name := strings.ToLower(s.slice(a.name))
	return strings.Contains(name, "secret") && (strings.Contains(name, "aws") || strings.Contains(name, "access") && strings.HasSuffix(name, "key")) &&
		s.addIfAWSSecret(a.Span)
}

// checkAfterAWSKeyID reads the next word, as in a downloaded CSV file or a constructor's arguments.
func (s *search) checkAfterAWSKeyID(end int) {
	const reach = 80
	rest := s.after(end, reach)
	start := value.Span(rest, 0, func(c byte) bool { return !value.IsBase64(c) })
	s.addIfAWSSecret(scan.Span{Start: end + start, End: end + value.Span(rest, start, value.IsBase64)})
}

// checkSignedURL reports the signature of an Azure shared access signature. It warns, since most expire.
func (s *search) checkSignedURL(hit scan.Hit) {
	const reach, shortest = 400, 43
	rest := s.after(hit.End, reach)
	signature := rest[:value.Span(rest, 0, func(c byte) bool { return value.IsBase64(c) || c == '%' || c == '=' })]
	if len(signature) < shortest || !strings.Contains(s.before(hit.Start, reach)+rest, "sv=20") || !value.Random(signature) || value.Sample(signature) {
		return
	}
	span := scan.Span{Start: hit.End, End: hit.End + len(signature)}
	s.add(match{Span: span, rule: providerToken, severity: finding.Warning, what: "Azure shared access signature"})
}

// checkTelegram reads a bot's number, a colon, and its key, which starts with "AA".
func (s *search) checkTelegram(hit scan.Hit) {
	const fewestDigits, mostDigits, keyLength = 8, 10, 35
	head, key := s.before(hit.Start, mostDigits+1), s.after(hit.Start+1, keyLength+1)
	digits := len(head) - len(strings.TrimRight(head, "0123456789"))
	key = key[:value.Span(key, 0, isEncodedByte)]
	if digits < fewestDigits || digits > mostDigits || len(key) != keyLength || key[:2] != "AA" || !value.Random(key) || value.Sample(key) {
		return
	}
	span := scan.Span{Start: hit.Start - digits, End: hit.Start + 1 + keyLength}
	s.add(match{Span: span, rule: providerToken, what: "Telegram bot token", id: "telegram-bot-api-token"})
}
