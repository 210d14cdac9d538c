package credfile

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// Environment is the label of .env files.
const Environment = "an environment file"

// environmentFile knows .env under the names that people give its variants and copies, such as .env-prod and ".env copy".
func environmentFile(name string) Kind {
	const dotted = ".env"
	if name == ".flaskenv" || name == ".renviron" || name == ".secrets" || name == ".dev.vars" || name == "dotenv" {
		return Kind{Label: Environment}
	}
	if name == "env" || name == "_env" || name == "env.txt" {
		return Kind{Likely: true}
	}
	rest, hidden := strings.CutPrefix(name, dotted)
	suffixed := path.Ext(name) == dotted
	switch {
	case hidden:
	case suffixed:
		rest = "." + strings.TrimSuffix(name, dotted)
	case strings.HasPrefix(name, "env."), strings.HasPrefix(name, "env-"), strings.HasPrefix(name, "env_"):
		rest = name[len("env"):]
	default:
		return Kind{}
	}
	if rest != "" && ascii.IsLetter(rest[0]) || isTemplate(rest) {
		return Kind{}
	}
	for word := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if !keepsRealValues(word) && (word != "development" || !strings.HasSuffix(rest, ".local")) {
			return Kind{Likely: (hidden || suffixed) && !isProgram(path.Ext(name)) || word == "list"}
		}
	}
	return Kind{Label: Environment}
}

// keepsRealValues reports whether the word names a deployment or a copy, and not the defaults that a project shares.
func keepsRealValues(word string) bool {
	switch word {
	case "local", "prod", "production", "staging", "stage", "live", "secret", "secrets", "old", "bak", "backup", "orig", "save", "copy":
		return true
	}
	return false
}

func isProgram(ext string) bool { return ext == ".js" || ext == ".ts" || ext == ".md" }
