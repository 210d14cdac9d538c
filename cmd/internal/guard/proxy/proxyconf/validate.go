package proxyconf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
)

const maxMessageCeiling = 1 << 30

func (c Config) validate() error {
	if c.Version < 0 || c.Version > formatVersion {
		return fmt.Errorf("version is %d, and this pawl reads versions 1 to %d", c.Version, formatVersion)
	}
	if c.MaxMessageBytes < 0 || c.MaxMessageBytes > maxMessageCeiling {
		return fmt.Errorf("max_message_bytes must be between 1 and %d", maxMessageCeiling)
	}
	for i, upstream := range c.Upstreams {
		err := upstream.validate()
		if slices.ContainsFunc(c.Upstreams[:i], func(earlier Upstream) bool { return earlier.Name == upstream.Name }) {
			err = errors.New("an earlier upstream has the same name")
		}
		if err != nil {
			return fmt.Errorf("upstream %d (%q): %w", i+1, upstream.Name, err)
		}
	}
	for i, rule := range c.Sinks {
		if err := validateRule(rule); err != nil {
			return fmt.Errorf("sink %d (%q): %w", i+1, rule.Pattern, err)
		}
	}
	for _, class := range effect.Sinks() {
		if err := oneOf("flow."+string(class), c.Flow.Of(class), policy.Deny, policy.RequireApproval); err != nil {
			return err
		}
	}
	return oneOf("ledger.on_failure", cmp.Or(c.Ledger.OnFailure, Warn), Warn, Refuse)
}

func (u Upstream) validate() error {
	isLocal := u.Command != ""
	switch {
	case strings.TrimSpace(u.Name) == "":
		return errors.New("it needs a name")
	case strings.Contains(u.Name, effect.Separator):
		return fmt.Errorf("a name cannot hold %q, which separates it from a tool's", effect.Separator)
	case isLocal == (u.URL != ""):
		return errors.New("it needs either a command or a url")
	case isLocal && len(u.Headers) > 0:
		return errors.New("headers go with a url, not a command")
	case !isLocal && (len(u.Args) > 0 || len(u.Env) > 0 || u.Cwd != ""):
		return errors.New("args, env and cwd go with a command, not a url")
	case !isLocal && !strings.HasPrefix(u.URL, "${") && !isWebURL(u.URL):
		return errNotWebURL
	case slices.Contains(u.RecipientFields, ""):
		return errors.New("recipient_fields has an empty name")
	case isLocal && (u.OAuth.ClientID != "" || u.OAuth.Scopes != nil || u.OAuth.Port != 0):
		return errors.New("oauth goes with a url, not a command")
	case u.OAuth.ClientSecret != "" && u.OAuth.ClientID == "":
		return errors.New("oauth.client_secret needs oauth.client_id")
	case u.MaxTimeout.Duration != 0 && u.MaxTimeout.Duration < u.CallLimit():
		return fmt.Errorf("max_timeout is less than the timeout, %s", u.CallLimit())
	}
	for _, pattern := range u.AddressTools {
		if err := pattern.Validate(); err != nil {
			return fmt.Errorf("address_tools has %q: %w", pattern, err)
		}
	}
	if _, err := u.NewProfile(); err != nil {
		return fmt.Errorf("profile: %w", err)
	}
	return oneOf("trust", cmp.Or(u.Trust, Untrusted), Trusted, Untrusted)
}

var errNotWebURL = errors.New("the url must start with https:// or http://")

func isWebURL(url string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(url), "://")
	return rest != "" && (scheme == "https" || scheme == "http")
}

func validateRule(rule policy.Rule) error {
	if err := rule.Pattern.Validate(); err != nil {
		return fmt.Errorf("the pattern is not valid: %w", err)
	}
	hasDestinations := len(rule.TrustedDestinations) > 0
	if err := oneOf("class", rule.Class, append(effect.Sinks(), effect.None)...); err != nil && (rule.Class != "" || !hasDestinations) {
		return err
	}
	switch {
	case hasDestinations && rule.Class != "" && rule.Class != effect.ExternalSend && rule.Class != effect.DataEgress:
		return fmt.Errorf("the class %s cannot have trusted_destinations", rule.Class)
	case hasDestinations && len(rule.DestinationFields) == 0:
		return errors.New("trusted_destinations needs destination_fields, the arguments to look in")
	case slices.Contains(rule.TrustedDestinations, ""), slices.Contains(rule.DestinationFields, ""):
		return errors.New("a destination or a field is empty")
	case slices.ContainsFunc(rule.TrustedDestinations, func(d string) bool { return strings.Contains(d, "*") }):
		return errors.New("trusted_destinations are exact, and cannot hold *")
	}
	return nil
}

func oneOf[T ~string](key string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; it must be one of %q", key, value, allowed)
}
