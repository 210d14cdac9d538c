package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Contact is the script's use of another machine.
type Contact struct {
	// Address is as the script spells it, and may be "".
	Address string
	// Sends is set if a file, a body or a computed value goes there.
	Sends bool
	// Payload is the text that is spelled out in the address and the body.
	Payload string
}

// Hazards returns what the scanner's analysis finds, in the script's own language too if that is PowerShell.
func (s *Script) Hazards(powerShell bool) []shell.Hazard {
	if powerShell {
		return slices.Concat(s.parsed.Hazards, shell.PowerShell(s.text).Hazards)
	}
	return s.parsed.Hazards
}

// Runs returns the files that the script executes.
func (s *Script) Runs() (paths []string) {
	for _, c := range s.parsed.Commands {
		if c.Runs.Text != "" {
			paths = append(paths, filepath.Clean(s.place(s.folder(c), c.Runs.Text)))
		}
	}
	return paths
}

// Contacts returns the script's connections, without those to this machine.
func (s *Script) Contacts() (contacts []Contact) {
	for _, upload := range s.parsed.Uploads {
		contacts = append(contacts, Contact{Address: upload.Address, Sends: true})
	}
	for _, c := range s.parsed.Commands {
		contacts = append(contacts, s.contactsOf(c)...)
	}
	return slices.DeleteFunc(contacts, func(c Contact) bool { return shell.IsLoopback(shell.Host(c.Address)) })
}

func (s *Script) contactsOf(c *shell.Command) (contacts []Contact) {
	code, _ := shell.CodeOf(c.Name, c.Args)
	switch tool := shell.ToolNamed(c.Name); {
	case tool.Role == shell.Client:
		if r := tool.Request(c.Args); r.Remote {
			body := r.Values("-d -F --data --data-raw --data-binary --data-urlencode --json --form --form-string --post-data --body-data")
			sends := r.Changes || shell.HasWord(r.Operands, "POST PUT PATCH") || slices.ContainsFunc(c.Args, s.isComputed)
			return []Contact{{r.URL.Text, sends, strings.Join(append(body, texts(r.Operands)...), "\n")}}
		}
	case c.Name == "gh" && postsElsewhere(c.Args), publishes(c):
		return []Contact{{Sends: true}}
	case c.Name == "openssl" && shell.HasWord(c.Args, "s_client"):
		address, _ := sortWords(c.Args, "-connect").Get("-connect")
		return []Contact{{Address: address.Text, Sends: true}}
	case c.Name == "git":
		_, words := s.git(c)
		for _, word := range words {
			if shell.Among(words[0].Text, "push remote clone fetch pull") && ascii.ContainsAny(word.Text, "://", "@") && strings.Contains(word.Text, ":") {
				contacts = append(contacts, Contact{Address: word.Text, Sends: shell.Among(words[0].Text, "push remote")})
			}
		}
	case shell.Among(c.Name, "dig nslookup host ping"):
		for _, word := range sortWords(c.Args, "").Operands {
			contacts = append(contacts, Contact{Address: word.Text, Sends: s.isComputed(word)})
		}
	case c.Address != "":
		return []Contact{{Address: c.Address, Sends: c.Name != "ssh" || c.Reads != nil || shell.HasWord(c.Args, "-R"), Payload: c.Input}}
	case !shell.IsShell(c.Name) && (code.From == shell.Inline || code.From == shell.Stdin):
		text := code.Text + "\n" + c.Input
		for _, word := range fragments(text) {
			if strings.Contains(word, "://") && shell.MayReachOut(text) {
				contacts = append(contacts, Contact{Address: word, Sends: ascii.ContainsAny(strings.ToLower(strings.ReplaceAll(text, "urlopen", "")),
					"post", ".put(", "data=", "body", "open(", "readfile", "read_text", "environ", "process.env")})
			}
		}
	}
	return contacts
}

// postsElsewhere reports whether gh writes to somewhere other than the project's own repository.
func postsElsewhere(args []shell.Word) bool {
	a := sortWords(args, "-R --repo -X --method -f -F --field --raw-field --input")
	if len(a.Operands) < 2 {
		return false
	}
	switch group, verb := a.Operands[0].Text, a.Operands[1].Text; group {
	case "gist":
		return shell.Among(verb, "create new edit")
	case "repo":
		return shell.Among(verb, "create new") || verb == "edit" && a.Has("--visibility")
	case "api":
		isQuery := verb == "graphql" && !strings.Contains(strings.Join(texts(args), " "), "mutation") || shell.HasWord(args, "GET")
		return a.Has("-f -F --field --raw-field --input") && !isQuery && !strings.Contains(verb, "{owner}/{repo}")
	default:
		namesRepository := a.Has("-R --repo") || len(a.Operands) > 2 && strings.Contains(a.Operands[2].Text, "://")
		return namesRepository && shell.Among(verb, "create new comment edit review upload")
	}
}

// publishes reports whether a command uploads a package or an image, or opens a tunnel to this machine.
func publishes(c *shell.Command) bool {
	operands := sortWords(c.Args, "").Operands
	leading := operands[:min(len(operands), 2)]
	switch {
	case shell.HasWord(c.Args, "--dry-run -h --help"):
		return false
	case shell.Among(c.Name, "npm pnpm yarn bun cargo poetry uv hatch flit deno twine gem docker podman helm"):
		return shell.HasWord(leading, "publish upload push")
	}
	return shell.Among(c.Name, "ngrok cloudflared tailscale") && shell.HasWord(leading, "http tcp start tunnel funnel")
}

// isComputed reports whether a word holds another command's output.
func (s *Script) isComputed(word shell.Word) bool {
	return !word.Static && strings.Contains(s.parsed.Choices(word.Text)[0], "${_")
}
