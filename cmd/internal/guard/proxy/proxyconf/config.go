// Package proxyconf reads the proxy's configuration, and drafts one from those of MCP clients.
package proxyconf

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
	"github.com/pawl/pawl/internal/parse/document/strictoml"
	"github.com/pawl/pawl/internal/text/charset"
)

const (
	// FileName is the configuration's default name in the state folder.
	FileName = "proxy.toml"

	formatVersion         = 1
	defaultMaxMessage     = 16 << 20
	defaultTimeout        = time.Minute
	defaultStartupTimeout = 20 * time.Second
)

// Config is proxy.toml. The zero value is valid, and has no servers.
type Config struct {
	Version         int         `toml:"version"`
	MaxMessageBytes int         `toml:"max_message_bytes"`
	Upstreams       []Upstream  `toml:"upstream"`
	Sinks           []flow.Rule `toml:"sink"`
	Flow            Modes       `toml:"flow"`
	Ledger          Ledger      `toml:"ledger"`
}

// MessageLimit returns the size of the largest message, in either direction.
func (c Config) MessageLimit() int { return cmp.Or(c.MaxMessageBytes, defaultMaxMessage) }

// Modes is the [flow] table.
type Modes struct {
	PaymentTransfer flow.Mode `toml:"payment_transfer"`
	ExternalSend    flow.Mode `toml:"external_send"`
	DataEgress      flow.Mode `toml:"data_egress"`
}

// Of returns the mode of a class.
func (m Modes) Of(class flow.Class) flow.Mode {
	var mode flow.Mode
	switch class {
	case flow.PaymentTransfer:
		mode = m.PaymentTransfer
	case flow.ExternalSend:
		mode = m.ExternalSend
	case flow.DataEgress:
		mode = m.DataEgress
	case flow.None:
	}
	return cmp.Or(mode, flow.Deny)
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

	Trust           Trust    `toml:"trust"`
	AuthorField     string   `toml:"author_field"`
	RecipientFields []string `toml:"recipient_fields"`

	Timeout        Duration `toml:"timeout"`
	StartupTimeout Duration `toml:"startup_timeout"`
}

// CallLimit returns how long a call may take.
func (u Upstream) CallLimit() time.Duration { return cmp.Or(u.Timeout.Duration, defaultTimeout) }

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
