package shell

// Origin is where a file's contents came from: a Download, Obfuscation for what was decoded, or Exfiltration for credentials.
type Origin struct {
	Kind Kind
	// URL is the address of a download, as far as it is known.
	URL string
}

// Resume is Parse for a script that runs after others. It takes the origins of the files that those left, and
// returns the same for after this one. A name has slashes, and is absolute, relative to the start, or under "${HOME}".
func Resume(text string, files map[string]Origin) (*Script, map[string]Origin, error) {
	w := newWalker(text)
	for name, origin := range files {
		switch earlier := (&Command{Address: origin.URL}); origin.Kind {
		case Download:
			w.files[name] = data{download: earlier}
		case Obfuscation:
			w.files[name] = data{decoded: earlier}
		default:
			w.files[name] = data{secret: earlier}
		}
	}
	script, err := w.script(riskyPrograms)
	left := map[string]Origin{}
	for name, d := range w.files {
		switch {
		case d.secret != nil:
			left[name] = Origin{Kind: Exfiltration}
		case d.download != nil:
			left[name] = Origin{Download, d.download.Address}
		case d.decoded != nil:
			left[name] = Origin{Kind: Obfuscation}
		}
	}
	return script, left, err
}
