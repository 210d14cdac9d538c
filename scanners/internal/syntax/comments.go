package syntax

import (
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// CommentSyntaxes lists the ways to write a comment in a file.
// A file that embeds other languages has several, each good in some places only.
func CommentSyntaxes(file *scan.File) []finding.CommentSyntax {
	hash, slashes, markup := finding.CommentSyntax{Open: "#"}, finding.CommentSyntax{Open: "//"}, finding.CommentSyntax{Open: "<!--", Close: "-->"}
	switch language := Of(file); language {
	case Markdown, HTML, XML, Component:
		return []finding.CommentSyntax{slashes, hash, markup}
	case Go, JavaScript, TypeScript, TSX:
		return []finding.CommentSyntax{slashes}
	case Python, YAML, Unknown, PlainText:
		return []finding.CommentSyntax{hash}
	case JSON:
		// pawl would read a comment in any JSON file, but most programs would not.
		if extension := file.Ext(); extension == ".jsonc" || extension == ".json5" {
			return []finding.CommentSyntax{slashes}
		}
	case Table:
	default:
		var spanning []finding.CommentSyntax
		for _, form := range grammars[language] {
			switch {
			case form.kind != Comment || form.reader != delimiters:
			case form.close == "":
				return []finding.CommentSyntax{{Open: form.open}}
			default:
				spanning = append(spanning, finding.CommentSyntax{Open: form.open, Close: form.close})
			}
		}
		return spanning
	}
	return nil
}
