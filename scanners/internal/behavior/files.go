package behavior

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

// pathsOf returns the paths that a value may be, or a pattern if it is a name from a folder.
func pathsOf(v taint.Value) (paths []string) {
	listed, isListed := find(v.Origins(), listedName)
	for _, text := range textsOf(v) {
		if isListed && strings.HasSuffix(text, unknownText) {
			text = listed.Name
		}
		if text != "" {
			paths = append(paths, pathFrom("", text))
		}
	}
	return paths
}

func open(o *observer, c observed) (answer, bool) {
	if len(c.data) > 0 && slices.ContainsFunc(textsOf(c.Arg(c.data[0])), func(mode string) bool { return strings.ContainsAny(mode, "wax") }) {
		return openToWrite(o, c)
	}
	contents := answer{Source: fileContents, Name: c.text}
	for _, file := range pathsOf(c.Arg(c.target)) {
		o.read(c.at, file)
		for _, origin := range o.saved[file] {
			if origin.Source != fileContents || shell.IsCredentialFile(origin.Name) {
				return answer{Source: origin.Source, Name: origin.Name}, true
			}
		}
		if !shell.IsCredentialFile(contents.Name) {
			contents.Name = file
		}
	}
	return contents, true
}

// pick takes one setting out of a file of credentials, as a script does to find its own key.
func pick(_ *observer, c observed) (answer, bool) {
	origins := c.origins(c.data)
	i := slices.IndexFunc(origins, func(o taint.Origin) bool {
		return o.Source == fileContents && shell.IsCredentialFile(o.Name) && !shell.IsKeyStore(o.Name)
	})
	if i < 0 || slices.Equal(textsOf(c.Arg("0")), []string{"\n"}) {
		return answer{}, false
	}
	return answer{Source: setting, Name: origins[i].Name}, true
}

func openToWrite(o *observer, c observed) (answer, bool) {
	handle := answer{Source: openForWrite, Name: unknownText}
	for _, file := range pathsOf(c.Arg(c.target)) {
		if o.save(c.at, file, nil, ""); !persists(handle.Name) {
			handle.Name = file
		}
	}
	return handle, true
}

// write is a method that writes to an open file, a connection or a request.
func write(o *observer, c observed) (answer, bool) {
	for _, target := range c.Arg(c.target).Origins() {
		switch target.Source {
		case openForWrite:
			o.save(c.at, target.Name, c.origins(c.data), strings.Join(textsOf(c.Arg(c.data[0])), "\n"))
		case connection, downloaded:
			o.send(c.at, target.Name, c.origins(c.data), nil)
		}
	}
	return answer{}, false
}

func writeFile(o *observer, c observed) (answer, bool) {
	for _, file := range pathsOf(c.Arg(c.target)) {
		o.save(c.at, file, c.origins(c.data), strings.Join(textsOf(c.Arg(c.data[0])), "\n"))
	}
	return answer{}, false
}

func copyFile(o *observer, c observed) (answer, bool) {
	for _, from := range pathsOf(c.Arg(c.target)) {
		o.read(c.at, from)
		for _, to := range pathsOf(c.Arg(c.data[0])) {
			o.save(c.at, to, append([]taint.Origin{{Source: fileContents, Name: from, Read: c.Place}}, o.saved[from]...), "")
		}
	}
	return answer{}, false
}

// save judges what is written to a path, and remembers it for whatever reads or runs that path.
func (o *observer) save(at Place, file string, contents []taint.Origin, text string) {
	o.write(at, file, func() string { return text })
	if len(contents) > 0 && !strings.HasSuffix(file, unknownText) {
		o.saved[file] = contents
	}
	if download, ok := find(contents, downloaded); ok && persists(file) {
		kind := Backdoor
		if onlySetsVariables(text) {
			kind = Autostart
		}
		o.harmFrom(at, kind, download)
	}
	cipher, isEncrypted := find(contents, encrypted)
	if original, ok := find(contents, fileContents); ok && isEncrypted && strings.Contains(original.Name, "*") && !strings.Contains(original.Name, unknownText) {
		o.harmFrom(at, Ransom, cipher)
	}
}

func remove(o *observer, c observed) (answer, bool) {
	for _, file := range pathsOf(c.Arg(c.target)) {
		if source, ok := o.encrypted[file]; ok {
			o.Harms = append(o.Harms, Harm{Place: c.at, Kind: Ransom, Source: source})
		}
		o.delete(c.at, file, c.text != "")
	}
	return answer{}, false
}

func list(o *observer, c observed) (answer, bool) {
	listed, suffix := answer{Source: listedName, Name: unknownText}, c.text
	if len(c.data) > 0 {
		for _, pattern := range textsOf(c.Arg(c.data[0])) {
			suffix = "/" + path.Base(pattern)
		}
	}
	for _, folder := range pathsOf(c.Arg(c.target)) {
		if o.read(c.at, folder); !isValuable(path.Dir(listed.Name)) {
			listed.Name = strings.ReplaceAll(folder, "/**", "") + suffix
		}
	}
	return listed, true
}

func constant(_ *observer, c observed) (answer, bool) { return answer{Text: c.text}, true }

func parent(_ *observer, c observed) (answer, bool) {
	if paths := pathsOf(c.Arg(c.target)); len(paths) == 1 && !strings.Contains(paths[0], "$") {
		return answer{Text: pathFrom("", paths[0]+"/..")}, true
	}
	return answer{}, true
}

func variable(o *observer, c observed) (answer, bool) {
	for _, name := range textsOf(c.Arg(c.target)) {
		switch {
		case name == "HOME" || name == "USERPROFILE":
			return answer{Text: "~"}, true
		case shell.IsSecretName(name):
			o.act(c.at, ReadsSecret, "$"+name)
			return answer{Source: environment, Name: name}, true
		}
	}
	// The default is what runs unless someone chooses otherwise.
	if defaults := textsOf(c.Arg("1")); len(defaults) == 1 && defaults[0] != unknownText {
		return answer{Text: defaults[0]}, true
	}
	return answer{}, true
}

func private(o *observer, c observed) (answer, bool) {
	o.act(c.at, ReadsSecret, c.text)
	return answer{Source: secret, Name: c.text}, true
}

func capture(o *observer, c observed) (answer, bool) {
	o.act(c.at, Captures, c.text)
	return answer{Source: personal, Name: c.text}, true
}

func evaluate(o *observer, c observed) (answer, bool) {
	origins := c.Arg(c.target).Origins()
	if download, ok := find(origins, downloaded); ok && address.Of(download.Name) != address.Local {
		o.harmFrom(c.at, Download, download)
	} else if hidden, ok := find(origins, decoded); ok {
		o.harmFrom(c.at, Obfuscation, hidden)
	}
	return answer{}, false
}

// decode reads a constant that the script keeps in an encoding, since it may be an address or a path.
func decode(_ *observer, c observed) (answer, bool) {
	if len(c.data) > 0 && !slices.ContainsFunc(textsOf(c.Arg(c.data[0])), func(encoding string) bool { return encoding == "base64" || encoding == "hex" }) {
		return answer{}, false
	}
	texts := textsOf(c.Arg(c.target))
	if len(texts) != 1 || len(c.Arg(c.target).Origins()) > 0 {
		return answer{Keeps: true}, true
	}
	raw, err := hex.DecodeString(texts[0])
	if err != nil {
		raw, err = base64.StdEncoding.DecodeString(texts[0])
	}
	if err != nil || !utf8.Valid(raw) {
		raw = nil
	}
	return answer{Text: string(raw), Source: decoded}, true
}

// encode keeps its argument, which the code rules drop: what is harmless in a command is no less private.
func encode(*observer, observed) (answer, bool) { return answer{Keeps: true}, true }

func encrypt(*observer, observed) (answer, bool) { return answer{Source: encrypted, Keeps: true}, true }
