package shell

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// verify reports whether the command checks a digest or a signature, and clears what it checks.
func (w *walker) verify(c *Command) bool {
	digest := Among(c.Name, "sha256sum sha512sum sha384sum sha224sum sha1sum shasum sha256 sha512 gsha256sum b2sum b3sum md5sum") ||
		c.Name == "openssl" && HasWord(c.Args, "dgst sha256 sha512 sha384")
	switch {
	case digest && (Grammar{Short: "a"}.Parse(c.Args).Has("-c --check") || HasWord(c.Args, "-verify")), !digest && checksSignature(c):
		// The files are named in a list that cannot be read from here.
		w.steps.Spend(len(w.files))
		for name, d := range w.files {
			// Anyone can name a command "verify", so code from plain HTTP needs a real check.
			if d.download != nil && (!isHelper(c) || !strings.HasPrefix(d.download.Address, "http://")) {
				w.setFile(name, data{})
			}
		}
	case digest && w.captured:
		// A digest that is only printed checks nothing.
		for _, file := range append(c.Args[:len(c.Args):len(c.Args)], c.Reads...) {
			w.setFile(w.key(file.Text), data{})
		}
	case !digest:
		return false
	}
	return true
}

func checksSignature(c *Command) bool {
	switch c.Name {
	case "gpgv", "slsa-verifier", "sqv":
		return true
	case "gpg", "gpg2", "cosign", "minisign", "signify", "ssh-keygen", "gh", "sq", "openssl", "codesign":
		return HasWord(c.Args, "--verify -verify verify verify-blob verify-blob-attestation verify-asset -V -Vm -C")
	}
	return isHelper(c)
}

// isHelper recognises a checking function from a sourced file, which is known only by its name.
func isHelper(c *Command) bool {
	return ascii.ContainsAny(c.Name, "verify", "checksum", "sha256") && !strings.HasSuffix(c.Name, "256sum") && !Among(c.Name, "sha256 slsa-verifier")
}
