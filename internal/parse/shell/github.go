package shell

import "strings"

// github judges the gh commands that publish files or text. "gh secret set" is where credentials belong.
func (w *walker) github(c *Command, stdin data) {
	if len(c.Args) < 2 {
		return
	}
	var sent data
	attach := func(files ...string) {
		for _, file := range files {
			sent = sent.with(w.read(c, Word{Text: file}, stdin))
		}
	}
	switch group, verb := c.Args[0].Text, c.Args[1].Text; {
	case group == "gist" && verb == "create", group == "release" && Among(verb, "create upload"):
		for _, file := range c.Args[2:] {
			attach(file.Text)
		}
		w.send(c, sent.with(stdin), "")
		return
	case Among(group, "issue pr") && Among(verb, "create comment edit review"):
		attach(Grammar{Short: "Fbt", Long: "--body-file --body --title"}.Parse(c.Args).Values("-F --body-file")...)
	case group == "api":
		a := ToolNamed("gh api").Parse(c.Args)
		attach(a.Values("--input")...)
		for _, field := range a.Values("-F --field") {
			if _, file, ok := strings.Cut(field, "=@"); ok {
				attach(file)
			}
		}
	default:
		return
	}
	w.send(c, sent.with(w.within(c.Args...)).private(), "github.com")
}
