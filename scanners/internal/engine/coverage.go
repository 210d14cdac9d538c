package engine

import (
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func (w *worker) addGap(kind finding.GapKind, subject, path string) {
	w.result.Gaps = append(w.result.Gaps, finding.Gap{Kind: kind, Subject: subject, Path: path})
}

// noteCoverage records a file of the tree that stands for other content, or that no code rule reads.
func (w *worker) noteCoverage(s subject, file *scan.File) {
	if s.name != s.path || file.Binary {
		return
	}
	if isLFSPointer(file.Text) {
		w.addGap(finding.LFSPointer, "", s.path)
	} else if language := languageOf(file.Ext()); language != "" && w.code != 0 {
		if onHit, always := w.interest(file, w.code); onHit|always == 0 {
			w.addGap(finding.NoCodeRules, language, s.path)
		}
	}
}

func isLFSPointer(text string) bool {
	const longest = 1024
	return len(text) < longest && strings.HasPrefix(text, "version https://git-lfs.github.com/spec/") && strings.Contains(text, "\noid sha256:")
}

// languageOf names the common languages in which a program can open files and start others.
func languageOf(extension string) string {
	switch extension {
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp":
		return "C and C++"
	case ".cs":
		return "C#"
	case ".clj", ".cljs", ".cljc":
		return "Clojure"
	case ".dart":
		return "Dart"
	case ".ex", ".exs":
		return "Elixir"
	case ".erl":
		return "Erlang"
	case ".groovy":
		return "Groovy"
	case ".hs":
		return "Haskell"
	case ".java":
		return "Java"
	case ".jl":
		return "Julia"
	case ".kt", ".kts":
		return "Kotlin"
	case ".lua":
		return "Lua"
	case ".ml":
		return "OCaml"
	case ".pl", ".pm":
		return "Perl"
	case ".php":
		return "PHP"
	case ".ps1", ".psm1":
		return "PowerShell"
	case ".r":
		return "R"
	case ".rb", ".rake":
		return "Ruby"
	case ".rs":
		return "Rust"
	case ".scala":
		return "Scala"
	case ".swift":
		return "Swift"
	case ".vb":
		return "Visual Basic"
	case ".zig":
		return "Zig"
	default:
		return ""
	}
}
