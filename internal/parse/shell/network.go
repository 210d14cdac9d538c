package shell

import (
	"net/netip"
	"path"
	"strings"
)

// Host returns the host of a URL, or of "host/path" or "user@host:path", in lower case.
func Host(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = strings.ToLower(address[strings.LastIndexByte(address, '@')+1:])
	if rest, ok := strings.CutPrefix(address, "["); ok {
		host, _, _ := strings.Cut(rest, "]")
		return host
	}
	host, _, _ := strings.Cut(address, ":")
	return strings.TrimSuffix(host, ".")
}

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().IsLoopback() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func isRemote(url string) bool {
	return (strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")) && !IsLoopback(Host(url))
}

// client describes a program that fetches a URL. Its fields are lists of options.
type client struct {
	grammar
	// output names the file to write, body what to send, and upload a file to send.
	output, body, upload string
	// saves is set when the program writes a file unless told otherwise.
	saves bool
}

func clientNamed(name string) (client, bool) {
	switch name {
	case "curl":
		const body = "--data --data-binary --data-raw --data-ascii --data-urlencode --json --form --form-string --url-query"
		return client{
			grammar: grammar{short: "AbcCdDeEFHKmoPQrtTuUwxXyYz", long: body + " --output --output-dir --upload-file --url " +
				"--header --user --user-agent --referer --cookie --request --proto --proto-redir --retry --retry-delay --retry-max-time " +
				"--max-time --connect-timeout --cacert --capath --cert --key --config --netrc-file --write-out --proxy --resolve " +
				"--unix-socket --oauth2-bearer --max-redirs --limit-rate --dump-header --cookie-jar --noproxy"},
			output: "-o --output", body: "-d -F " + body, upload: "-T --upload-file",
		}, true
	case "wget", "wget2":
		return client{
			grammar: grammar{short: "OoaPtTwUei", long: "--output-document --output-file --directory-prefix --post-data --post-file " +
				"--body-data --body-file --header --method --tries --timeout --user --password --user-agent --progress"},
			output: "-O --output-document", body: "--post-data --body-data", upload: "--post-file --body-file", saves: true,
		}, true
	case "fetch", "aria2c":
		return client{grammar: grammar{short: "o", long: "--out"}, output: "-o --out", saves: true}, true
	case "http", "https", "xh", "curlie", "lwp-request", "iwr", "irm", "invoke-webrequest", "invoke-restmethod":
		return client{grammar: grammar{short: "oa", long: "--output --auth"}, output: "-o --output"}, true
	}
	return client{}, false
}

// network handles the commands that talk to other machines.
func (w *walker) network(c *Command, stdin data) (stdout data, ok bool) {
	if program, ok := clientNamed(c.Name); ok {
		return w.request(c, program, stdin), true
	}
	switch c.Name {
	case "nc", "ncat", "netcat", "telnet", "socat":
		return w.connect(c, stdin), true
	case "openssl":
		if !hasWord(c.Args, "s_client") {
			return data{}, false
		}
		return w.connect(c, stdin), true
	case "dig", "nslookup", "host", "ping":
		w.send(c, w.within(c.Args...), "")
		return data{download: c}, true
	case "mail", "mailx", "sendmail":
		w.send(c, stdin, "")
	case "ssh":
		w.send(c, data{secret: stdin.secret}, "")
	case "scp", "rsync":
		files := grammar{short: "iPoFJe", long: "--exclude --include --rsh"}.parse(c.Args).operands
		w.copyOut(c, files, stdin)
	case "aws", "gsutil", "rclone":
		files := grammar{long: "--exclude --include --profile --region --config"}.parse(c.Args).operands
		if !hasWord(files, "cp sync copy copyto") {
			return data{}, false
		}
		w.copyOut(c, files, stdin)
	case "certutil", "bitsadmin":
		n := len(c.Args)
		if n < 2 || !isRemote(c.Args[n-2].Text) {
			return data{}, false
		}
		w.write(c.Args[n-1].Text, data{download: c})
	case "gh":
		if len(c.Args) < 2 || c.Args[0].Text != "gist" || c.Args[1].Text != "create" {
			return data{}, false
		}
		for _, file := range c.Args[2:] {
			stdin = stdin.with(w.read(c, file, stdin))
		}
		w.send(c, stdin, "")
	default:
		return data{}, false
	}
	return data{}, true
}

// copyOut judges a copy whose last operand may be on another machine.
func (w *walker) copyOut(c *Command, files []Word, stdin data) {
	if n := len(files) - 1; n > 0 && strings.Contains(files[n].Text, ":") && !IsLoopback(Host(files[n].Text)) {
		for _, file := range files[:n] {
			w.send(c, data{secret: w.read(c, file, stdin).secret}, "")
		}
	}
}

// target returns the first address that is not on this machine.
func target(a arguments) (url Word, ok bool) {
	urls := a.operands
	if url, ok := a.get("--url"); ok {
		urls = []Word{url}
	}
	var local, certain bool
	for _, candidate := range urls {
		scheme := strings.Contains(candidate.Text, "://")
		switch {
		case strings.HasPrefix(candidate.Text, "file:") || IsLoopback(Host(candidate.Text)):
			local = true
		case scheme && !certain:
			url, ok, certain = candidate, true, true
		case !certain && (!candidate.Static || strings.Contains(candidate.Text, ".")):
			url, ok = candidate, true
		}
	}
	return url, certain || ok && !local
}

func (w *walker) request(c *Command, program client, stdin data) data {
	a := program.parse(c.Args)
	url, ok := target(a)
	if !ok || a.has("--unix-socket") {
		return data{}
	}
	w.sendRequest(c, program, a, url, stdin)
	response := data{download: c}
	file, named := a.get(program.output)
	switch {
	case named && (file.Text == "-" || file.Text == "/dev/stdout"):
		return response
	case !named && (program.saves || c.Name == "curl" && a.has("-O --remote-name --remote-name-all")):
		name, _, _ := strings.Cut(url.Text, "?")
		file.Text = path.Base(name)
	case !named:
		return response
	}
	if dir, ok := a.get("--output-dir --directory-prefix -P"); ok && (!named || c.Name == "curl") {
		file.Text = dir.Text + "/" + file.Text
	}
	w.write(file.Text, response)
	return data{}
}

func (w *walker) sendRequest(c *Command, program client, a arguments, url Word, stdin data) {
	host := Host(url.Text)
	w.sendWord(c, url, host)
	if program.body == "" {
		w.send(c, stdin.with(w.within(a.operands...)), host)
	}
	for _, o := range a.options {
		switch {
		case among(o.name, program.upload):
			w.send(c, w.read(c, o.value, stdin), host)
		case among(o.name, program.body):
			w.sendWord(c, o.value, host)
			if i := strings.IndexAny(o.value.Text, "@<"); i >= 0 {
				file, _, _ := strings.Cut(o.value.Text[i+1:], ";")
				w.send(c, w.read(c, Word{Text: file}, stdin), host)
			}
		case among(o.name, "-H --header -u --user -A --user-agent -b --cookie -e --referer"):
			// A header is where a credential belongs, so only a clear misuse counts.
			d := w.within(o.value)
			if d.secret != nil && !dumpsEnvironment(d.secret) && isAuthorization(o) {
				d.secret = nil
			}
			if issuers(d.variables) == "" {
				d.variables = ""
			}
			w.send(c, d, host)
		}
	}
}

func isAuthorization(o option) bool {
	name, _, _ := strings.Cut(strings.ToLower(o.value.Text), ":")
	return among(o.name, "-u --user") || strings.Contains(name, "auth") || strings.Contains(name, "key") || strings.Contains(name, "token")
}

// sendWord judges each value in a word by itself, so that a rightful credential hides no other.
func (w *walker) sendWord(c *Command, word Word, host string) {
	for part := range strings.SplitAfterSeq(word.Text, "}") {
		w.send(c, w.within(Word{Text: part, Static: word.Static}), host)
	}
}

// send judges data that leaves for a host, which is "" when no service could be owed it.
func (w *walker) send(c *Command, d data, host string) {
	switch {
	case d.session != nil:
		w.report(ReverseShell, c, d.session)
	case d.secret != nil:
		w.report(Exfiltration, c, d.secret)
	case d.variables != "" && leaks(d.variables, host):
		w.report(Exfiltration, c, c)
	}
}

// connect handles the programs that join their input and output to a socket.
func (w *walker) connect(c *Command, stdin data) data {
	executes := false
	for _, arg := range c.Args {
		text := strings.ToLower(arg.Text)
		kind, address, _ := strings.Cut(text, ":")
		if IsLoopback(Host(text)) || IsLoopback(Host(address)) || strings.HasPrefix(kind, "unix") || arg.Text == "-U" {
			return data{}
		}
		executes = executes || c.Name == "socat" && among(kind, "exec system")
	}
	a := grammar{short: "ecpwiqsxX", long: "--exec --sh-exec"}.parse(c.Args)
	if executes || strings.HasPrefix(c.Name, "n") && a.has("-e -c --exec --sh-exec") {
		w.report(ReverseShell, c, c)
		return data{}
	}
	w.send(c, stdin, "")
	return data{socket: c}
}
