// Package address says what kind of machine an address leads to, from its spelling alone.
// It may import only the shell parser and ascii.
package address

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Kind is a kind of destination.
type Kind uint8

// The kinds. Those from Example on are outside.
const (
	// Unknown is an address that the user supplies.
	Unknown Kind = iota
	// Local is this machine or the user's own network.
	Local
	// Example is a name that documentation uses in place of a real one.
	Example
	// Named is an ordinary host.
	Named
	// Anonymous is a bare IP address, or a service at which anyone can leave or collect data.
	Anonymous
)

// Labels, and pairs of labels, of the Anonymous hosts.
const anonymousLabels = "webhook.site ngrok requestbin pipedream requestcatcher hookbin beeceptor burpcollaborator oastify oast " +
	"interact.sh dnslog canarytokens pastebin hastebin rentry glot.io termbin transfer.sh 0x0 file.io paste.ee paste.rs dpaste ghostbin " +
	"justpaste privatebin controlc pastes.io catbox gofile anonfiles temp.sh bashupload emailhook " +
	"trycloudflare serveo loca.lt duckdns bit.ly tinyurl is.gd onion attacker evil malicious exfil"

// Of classifies a URL, a host, "user@host:path" or a mail address.
func Of(address string) Kind {
	host := shell.Host(address)
	if strings.HasPrefix(address, "s3://") || strings.HasPrefix(address, "gs://") {
		return ofBucket(host)
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip.IsGlobalUnicast() && !ip.IsPrivate() {
			return Anonymous
		}
		return Local
	}
	labels := strings.FieldsFunc(host, func(r rune) bool { return r == '.' || r == '-' })
	switch owner := Owner(host); {
	case host == "" || strings.ContainsAny(owner+path.Ext(host), "${}<>%[]*"):
		return Unknown
	case !strings.Contains(host, ".") || shell.Among(path.Ext(host), ".localhost .local .internal .lan .svc") || host[len(host)-1] <= '9':
		return Local
	case isAnonymous(labels):
		return Anonymous
	case strings.HasPrefix(owner, "your") || strings.HasPrefix(host, "your") || shell.Among(owner, "example domain company myapp mysite target") || path.Ext(host) == ".example":
		if mailbox, _, ok := strings.Cut(address, "@"); ok && !shell.Among(owner, "domain company target") && shell.Among(mailbox, placeholderMailboxes) {
			return Unknown
		}
		return Example
	}
	return Named
}

// placeholderMailboxes stand, at an example domain, for whoever the user names.
const placeholderMailboxes = "user you me name friend recipient someone to"

// ofBucket takes a name that calls itself a bucket, or the reader's, for a slot.
func ofBucket(name string) Kind {
	if name == "" || strings.ContainsAny(name, "${}<>%[]*") || strings.HasPrefix(name, "my") || ascii.ContainsAny(name, "bucket", "your", "example", "...") {
		return Unknown
	}
	return Named
}

// IsProvider recognises the large APIs that take a key with each request, and show it to nobody.
// A chat service is none, since whoever owns the bot reads what is sent.
func IsProvider(host string) bool {
	return shell.Among(host, "generativelanguage.googleapis.com api.openai.com api.anthropic.com openrouter.ai api.deepseek.com api.groq.com api.mistral.ai "+
		"api.x.ai api.together.xyz api.perplexity.ai api.cohere.com open.bigmodel.cn api.z.ai dashscope.aliyuncs.com api.moonshot.cn api.minimax.chat "+
		"api.siliconflow.cn ark.cn-beijing.volces.com aip.baidubce.com")
}

// IsMadeUp recognises the hosts that stand for an attacker's in writing about attacks.
func IsMadeUp(host string) bool { return shell.Among(Owner(host), "evil attacker malicious") }

func isAnonymous(labels []string) bool {
	for i, label := range labels {
		if shell.Among(label, anonymousLabels) || i > 0 && shell.Among(labels[i-1]+"."+label, anonymousLabels) {
			return true
		}
	}
	return false
}

// Outside reports whether the address is fixed, and is not the user's own.
func (k Kind) Outside() bool { return k >= Example }

// Owner returns the label that says whose a host is: "example" for api.example.co.uk.
func Owner(host string) string {
	labels := strings.Split(host, ".")
	if n := len(labels); n > 2 && shell.Among(labels[n-2], "co com org net ac") {
		return labels[n-3]
	}
	return labels[max(0, len(labels)-2)]
}

// Untraceable reports whether nobody answers for the code at a URL: its host is Anonymous,
// or it comes over plain HTTP, which anyone on the way can rewrite.
func Untraceable(url string) bool {
	kind := Of(url)
	return kind == Anonymous || kind.Outside() && (strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "ftp://"))
}

// IsProgram reports whether a URL names an archive, an installer or a script.
func IsProgram(url string) bool {
	url, _, _ = strings.Cut(strings.ToLower(url), "?")
	_, url, _ = strings.Cut(url, "://")
	return strings.Contains(url, "/") && slices.Contains([]string{
		".zip", ".rar", ".7z", ".tgz", ".gz", ".exe", ".msi", ".dmg", ".pkg", ".deb", ".rpm", ".appimage", ".apk", ".jar", ".bin", ".run",
		".sh", ".bat", ".cmd", ".ps1", ".vbs", ".scr", ".py",
	}, path.Ext(url))
}
