package secret

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// vetJWT leaves out tokens that grant nothing: unsigned ones, the samples that tutorials share, and
// Supabase's public role. One that expires has likely done so and is a warning.
func (s *search) vetJWT(m *match) bool {
	// The pack's expression reads on through an escape such as \n.
	parts := strings.SplitN(s.slice(m.Span), ".", 3)
	signature, _, _ := strings.Cut(parts[2], `\`)
	m.End -= len(parts[2]) - len(signature)
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	claims := strings.ReplaceAll(string(payload), " ", "")
	for _, harmless := range [...]string{`"sub":"1234567890"`, `"some":"payload"`, `"role":"anon"`, `"iss":"supabase-demo"`} {
		if strings.Contains(claims, harmless) {
			return false
		}
	}
	if s.isTest() && isSpecimen(payload) {
		return false
	}
	if strings.Contains(claims, `"exp":`) && !strings.Contains(claims, `"role":"service_role"`) {
		m.severity = finding.Warning
	}
	m.host = realIssuer(payload)
	const hs256Length = 43
	if header, _ := base64.RawURLEncoding.DecodeString(parts[0]); !json.Valid(header) || !json.Valid(payload) ||
		strings.Contains(string(header), `"HS256"`) && len(strings.TrimRight(signature, "=")) != hs256Length {
		m.proof = forged
	}
	return value.Random(signature) && !value.Sample(signature) && !s.cutShort(m.Span)
}

// realIssuer returns the real host that a token's claims name as its issuer or audience, or "".
func realIssuer(payload []byte) string {
	var claims struct {
		Iss, Ref string
		Aud      json.RawMessage
	}
	if json.Unmarshal(payload, &claims) != nil {
		return ""
	}
	if claims.Iss == "supabase" && value.Random(claims.Ref) {
		return claims.Ref + ".supabase.co"
	}
	for _, address := range [...]string{claims.Iss, strings.TrimLeft(string(claims.Aud), `[" `)} {
		if host := leadingHost(strings.TrimPrefix(address, "https://")); isPublicHost(host) {
			return host
		}
	}
	return ""
}

// longExpired is the start of 2025. A scan reads no clock, so that its report depends only on the files.
const longExpired = 1_735_689_600

// isSpecimen reports whether a token's claims show that it opens nothing: it has long expired,
// or it names no holder, no right and no identifier.
func isSpecimen(payload []byte) bool {
	var claims map[string]any
	if json.Unmarshal(payload, &claims) != nil {
		return false
	}
	if expiry, ok := claims["exp"].(float64); ok && expiry > 0 && expiry < longExpired {
		return true
	}
	madeUp := false
	for name, claim := range claims {
		switch name {
		case "iat", "nbf", "exp":
		case "message", "msg", "hello", "foo":
			madeUp = true
		case "iss", "aud":
			if !isStockClaim(claim) {
				return false
			}
			madeUp = true
		default:
			return false
		}
	}
	// A service with one user needs no claim but an expiry.
	return madeUp || claims["exp"] == nil
}

func isStockWord(word string) bool {
	switch word {
	case "some", "other", "another", "correct", "wrong", "valid", "invalid", "expected", "issuer", "audience", "example", "test", "foo", "hello":
		return true
	default:
		return false
	}
}

// isStockClaim accepts reserved addresses and names that say they are made up. An issuer can be all that a real token names.
func isStockClaim(claim any) bool {
	switch claim := claim.(type) {
	case string:
		return slices.Contains(strings.FieldsFunc(claim, func(r rune) bool { return strings.ContainsRune("/:@.", r) }), "example") ||
			slices.ContainsFunc(strings.Split(claim, "-"), isStockWord)
	case []any:
		return !slices.ContainsFunc(claim, func(item any) bool { return !isStockClaim(item) })
	default:
		return false
	}
}
