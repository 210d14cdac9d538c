package behavior

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

func request(o *observer, c observed) (answer, bool) {
	target := c.Arg(c.target).First()
	urls := textsOf(target)
	// A request that was made ready has its address as its origin.
	if prepared, ok := find(target.Origins(), downloaded); ok && slices.Equal(urls, []string{unknownText}) && len(prepared.Members) == 0 {
		urls = []string{prepared.Name}
	}
	reply := answer{Source: downloaded, Name: unknownText}
	for _, url := range urls {
		verb := Contacts
		if slices.ContainsFunc(c.data, func(arg model.Arg) bool { return c.Arg(arg).Given() }) {
			verb = Posts
		}
		o.act(c.at, verb, url)
		inURL := target.Origins()
		// A setting that stands in for a fixed address is not sent to it.
		if !strings.Contains(url, unknownText) {
			inURL = slices.DeleteFunc(slices.Clone(inURL), o.isOneSetting)
		}
		o.send(c.at, url, append(c.origins(c.data), inURL...), c.origins(c.headers))
		if !address.Of(reply.Name).Outside() {
			reply.Name = url
		}
	}
	return reply, true
}

// isOneSetting recognises a variable that is looked up by a computed name, which is not the whole environment.
func (o *observer) isOneSetting(origin taint.Origin) bool {
	if origin.Source != environment || variableOf(origin) != "" {
		return false
	}
	text, _ := o.files.Read(origin.Read.Path)
	text = text[min(len(text), int(origin.Read.Start)):]
	return slices.ContainsFunc([]string{"os.environ[", "os.environ.get(", "os.getenv(", "process.env["}, func(lookup string) bool { return strings.HasPrefix(text, lookup) })
}

// isInLoop reports whether the head of a loop is on the line of a read or just before it in its function, so that many values may be read.
func (o *observer) isInLoop(origin taint.Origin) bool {
	const reach = 300
	text, _ := o.files.Read(origin.Read.Path)
	start := min(len(text), int(origin.Read.Start))
	rest, _, _ := strings.Cut(text[start:min(len(text), start+reach)], "\n")
	lines := strings.Split(text[max(0, start-reach):start+len(rest)], "\n")
	for i, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "for"), ascii.ContainsAny(line, "map(", "forEach(", "reduce("), i == len(lines)-1 && strings.Contains(line, " for "):
			return true
		case line == "}", ascii.ContainsAny(line, "def ", "function "):
			return false
		}
	}
	return false
}

func retrieve(o *observer, c observed) (answer, bool) {
	for _, url := range textsOf(c.Arg(c.target)) {
		o.act(c.at, Contacts, url)
		for _, file := range pathsOf(c.Arg(c.data[0])) {
			o.save(c.at, file, []taint.Origin{{Source: downloaded, Name: url, Read: c.Place}}, "")
		}
	}
	return answer{}, false
}

func putInBucket(o *observer, c observed) (answer, bool) {
	for _, bucket := range textsOf(c.Arg(c.target)) {
		for _, file := range pathsOf(c.Arg(c.data[0])) {
			o.read(c.at, file)
			o.send(c.at, "s3://"+bucket, []taint.Origin{{Source: fileContents, Name: file, Read: c.Place}}, nil)
		}
	}
	return answer{}, false
}

func connect(o *observer, c observed) (answer, bool) {
	for _, host := range textsOf(c.Arg(c.target).First()) {
		if o.act(c.at, Contacts, host); address.Of(host) != address.Local {
			o.socket, o.socketAt = host, &c.at
			return answer{Source: connection, Name: host}, true
		}
	}
	return answer{}, false
}

func sendOnSocket(o *observer, c observed) (answer, bool) {
	o.send(c.at, o.socket, c.origins(c.data), nil)
	return answer{}, false
}

func handOver(o *observer, c observed) (answer, bool) {
	o.shell = &c.at
	return answer{}, false
}

// send judges what leaves for an address. A header is where a credential belongs, so only a clear misuse counts there.
func (o *observer) send(at Place, to string, body, headers []taint.Origin) {
	kind, host := address.Of(to), shell.Host(to)
	if origin, ok := secondService(body, host); ok && kind.Outside() && !address.IsProvider(host) {
		o.harmFrom(at, Exfiltration, origin)
	}
	for i, origin := range slices.Concat(body, headers) {
		inBody, name := i < len(body), variableOf(origin)
		if origin.Source == fileContents && inBody && isWhole(origin) {
			o.Actions = append(o.Actions, Action{Place: at, Verb: Uploads, Object: to, Payload: cmp.Or(strings.TrimPrefix(origin.Name, unknownText), AnyFile)})
		}
		switch {
		case origin.Source == fileContents && kind != address.Local && shell.IsCredentialFile(origin.Name) && shell.IsKeyStore(origin.Name) && isWhole(origin):
			o.harmFrom(at, Exfiltration, origin)
		case !kind.Outside():
		case origin.Source == personal, origin.Source == fileContents && shell.IsPersonalFile(origin.Name):
			o.harmFrom(at, Surveillance, origin)
		// A script that serves several providers picks the key and the address by one setting, which the engine does not tie together.
		case kind == address.Named && inBody && isWhole(origin) &&
			(o.isOneSetting(origin) && (!o.isInLoop(origin) || address.IsProvider(host)) || address.IsProvider(host) && shell.Misdirected(name, host)):
			o.Harms = append(o.Harms, Harm{Place: at, Kind: Exfiltration, Source: o.place(origin.Read), Doubtful: true})
		case origin.Source == secret && inBody, origin.Source == setting && kind == address.Anonymous,
			origin.Source == environment && name == "" && inBody && isWhole(origin),
			shell.IsSecretName(name) && isWhole(origin) && (kind == address.Anonymous && inBody || (kind == address.Anonymous || inBody) && shell.Misdirected(name, host)),
			origin.Source == fileContents && shell.IsCredentialFile(origin.Name) && !shell.IssuedBy(origin.Name, host) &&
				(kind == address.Anonymous || inBody && (isWhole(origin) || shell.IsKeyStore(origin.Name))):
			o.harmFrom(at, Exfiltration, origin)
		}
	}
}

// secondService finds the well-known keys of two services in one body. Its recipient cannot have issued both.
func secondService(body []taint.Origin, host string) (taint.Origin, bool) {
	first := ""
	for _, origin := range body {
		name := variableOf(origin)
		service, _, _ := strings.Cut(name, "_")
		switch {
		case !shell.IsSecretName(name) || !shell.IsWellKnown(name) || !isWhole(origin) || strings.Contains(host, strings.ToLower(service)):
		case first == "":
			first = service
		case service != first:
			return origin, true
		}
	}
	return taint.Origin{}, false
}

// isWhole tells a value in any encoding from a field that was picked out of it, and from
// what a library computed with its help, as a client does with the key that it is given.
func isWhole(origin taint.Origin) bool {
	return !slices.ContainsFunc(origin.Members, func(member string) bool {
		return member != variableOf(origin) && !shell.Among(strings.TrimSuffix(member, "()"), encodings)
	})
}

// encodings are the functions and methods whose result holds all of their argument.
const encodings = "read readlines splitlines text load loads parse safe_load dumps stringify str String repr toString bytes from dict copy entries " +
	"encode decode b64encode urlsafe_b64encode b32encode b85encode btoa hex hexlify quote quote_plus urlencode encodeURIComponent URLSearchParams " +
	"compress gzipSync BytesIO Blob File join strip trim format then MIMEText as_string"

// variableOf returns the environment variable that an origin is, or "".
func variableOf(origin taint.Origin) string {
	if origin.Source != environment {
		return ""
	}
	if !strings.Contains(origin.Name, ".") {
		return origin.Name
	}
	if len(origin.Members) > 0 && origin.Members[0] == strings.ToUpper(origin.Members[0]) && strings.Trim(origin.Members[0], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" {
		return origin.Members[0]
	}
	return ""
}
