// Package proxyconf reads the proxy's configuration, and drafts one from those of MCP clients.
// It imports the packages whose settings the file holds.
package proxyconf

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/oauth"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/profile"
	"github.com/pawl/pawl/internal/parse/document/strictoml"
	"github.com/pawl/pawl/internal/text/charset"
)

const (
	// FileName is the configuration's default name in the state folder.
	FileName = "proxy.toml"

	formatVersion         = 2
	defaultLinkBits       = 64
	defaultMaxTimeout     = 30 * time.Minute
	defaultMaxMessage     = 16 << 20
	defaultTimeout        = time.Minute
	defaultStartupTimeout = 20 * time.Second
)

// Config is proxy.toml. The zero value is valid, and has no servers.
type Config struct {
	Version         int           `toml:"version"`
	MaxMessageBytes int           `toml:"max_message_bytes"`
	Upstreams       []Upstream    `toml:"upstream"`
	Sinks           []policy.Rule `toml:"sink"`
	Flow            Modes         `toml:"flow"`
	Ledger          Ledger        `toml:"ledger"`
}

// MessageLimit returns the size of the largest message, in either direction.
func (c Config) MessageLimit() int { return cmp.Or(c.MaxMessageBytes, defaultMaxMessage) }

// Modes is the [flow] table.
type Modes struct {
	PaymentTransfer policy.Mode `toml:"payment_transfer"`
	ExternalSend    policy.Mode `toml:"external_send"`
	DataEgress      policy.Mode `toml:"data_egress"`
	// These default to the mode of DataEgress, which version 1 has.
	CodeExecution policy.Mode `toml:"code_execution"`
	RemoteDelete  policy.Mode `toml:"remote_delete"`
	AccountChange policy.Mode `toml:"account_change"`
	RemoteChange  policy.Mode `toml:"remote_change"`

	LinkBits *uint `toml:"link_bits"`
}

// Of returns the mode of a class.
func (m Modes) Of(class effect.Class) policy.Mode {
	var mode policy.Mode
	switch class {
	case effect.PaymentTransfer:
		mode = m.PaymentTransfer
	case effect.ExternalSend:
		mode = m.ExternalSend
	case effect.DataEgress:
		mode = m.DataEgress
	case effect.CodeExecution:
		mode = cmp.Or(m.CodeExecution, m.DataEgress)
	case effect.RemoteDelete:
		mode = cmp.Or(m.RemoteDelete, m.DataEgress)
	case effect.AccountChange:
		mode = cmp.Or(m.AccountChange, m.DataEgress)
	case effect.RemoteChange:
		mode = cmp.Or(m.RemoteChange, m.DataEgress)
	case effect.None:
	}
	return cmp.Or(mode, policy.Deny)
}

// LinkBudget returns how many bits the agent's choices among links may tell for each prompt.
func (m Modes) LinkBudget() float64 {
	if m.LinkBits == nil {
		return defaultLinkBits
	}
	return float64(*m.LinkBits)
}

// Ledger is the [ledger] table.
type Ledger struct {
	OnFailure OnFailure `toml:"on_failure"`
}

// OnFailure says what happens to a call that cannot be recorded.
type OnFailure string

// The values of OnFailure. The default is Warn.
const (
	Warn   OnFailure = "warn"
	Refuse OnFailure = "refuse"
)

// Trust says whether a server's results taint.
type Trust string

// The values of Trust. The default is Untrusted.
const (
	Trusted   Trust = "trusted"
	Untrusted Trust = "untrusted"
)

// An Upstream is one server.
type Upstream struct {
	Name    string            `toml:"name"`
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	Cwd     string            `toml:"cwd"`
	URL     string            `toml:"url"`
	Headers map[string]string `toml:"headers"`
	OAuth   oauth.Settings    `toml:"oauth"`

	Trust           Trust    `toml:"trust"`
	AuthorField     string   `toml:"author_field"`
	RecipientFields []string `toml:"recipient_fields"`
	// AddressTools are trusted for the addresses that they list.
	AddressTools []policy.Pattern `toml:"address_tools"`
	Profile      profile.Settings `toml:"profile"`

	Timeout        Duration `toml:"timeout"`
	MaxTimeout     Duration `toml:"max_timeout"`
	StartupTimeout Duration `toml:"startup_timeout"`
}

// CallLimit returns how long a call may take without progress.
func (u Upstream) CallLimit() time.Duration { return cmp.Or(u.Timeout.Duration, defaultTimeout) }

// TotalLimit returns how long a call may take, however much progress it reports.
func (u Upstream) TotalLimit() time.Duration {
	return max(cmp.Or(u.MaxTimeout.Duration, defaultMaxTimeout), u.CallLimit())
}

// NewProfile returns what confines the server.
func (u Upstream) NewProfile() (*profile.Profile, error) {
	home, _ := os.UserHomeDir() // Without one, servers cannot expand "~" either.
	return profile.New(u.Profile, home)
}

// StartupLimit returns how long the handshake, or a listing, may take.
func (u Upstream) StartupLimit() time.Duration {
	return cmp.Or(u.StartupTimeout.Duration, min(u.CallLimit(), defaultStartupTimeout))
}

// A Duration is written as "90s" or "2m", or as a number of seconds.
type Duration struct{ time.Duration }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) (err error) {
	withUnit := string(text)
	if _, err := strconv.ParseFloat(withUnit, 64); err == nil {
		withUnit = strings.ReplaceAll(withUnit, "_", "") + "s"
	}
	if d.Duration, err = time.ParseDuration(withUnit); err != nil || d.Duration <= 0 {
		return errors.New(`a timeout is a positive number of seconds, or a text such as "90s"`)
	}
	return nil
}

// Load reads and checks a configuration.
func Load(path string) (Config, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return Config{}, err
	}
	return Parse(path, charset.Read(raw))
}

// Parse is Load for the text of the named file.
func Parse(name, text string) (Config, error) {
	var config Config
	if err := strictoml.Decode(name, text, &config); err != nil {
		return Config{}, err
	}
	if err := config.validate(); err != nil {
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	return config, nil
}
