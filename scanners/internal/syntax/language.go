package syntax

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// Language is a file format, or a group of them with the same comments and strings.
type Language uint8

// Class is what a language is for.
type Class uint8

// The classes.
const (
	// Other is the class of files that pawl does not know.
	Other Class = iota
	// Prose is written for people.
	Prose
	// Data is configuration, markup and tables.
	Data
	// Program is a language in which all that is not a comment or a string is names and operators.
	Program
)

// The languages, ordered by class.
const (
	Unknown Language = iota

	PlainText
	Markdown
	TeX

	JSON
	YAML
	TOML
	INI
	Env
	Properties
	Gettext
	Table
	HTML
	XML
	// Component is Vue, Svelte or Astro: markup with script blocks.
	Component
	CSS
	SCSS

	Go
	// JavaScript includes JSX.
	JavaScript
	TypeScript
	TSX
	Python
	Shell
	Dockerfile
	Makefile
	PowerShell
	Batch
	// C includes C++ and Objective-C.
	C
	CSharp
	Java
	// Kotlin includes Scala.
	Kotlin
	// Groovy includes Dart.
	Groovy
	Swift
	Rust
	// CLike is any other language with C's comments and strings.
	CLike
	PHP
	Ruby
	Perl
	Elixir
	// HashScript is any other language with "#" comments, such as R and CMake.
	HashScript
	Lua
	SQL
	HCL
	Nix
	Haskell
	ML
	Lisp
	Erlang
	VisualBasic
	Assembly

	languageCount
)

// Class returns what the language is for.
func (l Language) Class() Class {
	switch {
	case l >= Go:
		return Program
	case l >= JSON:
		return Data
	case l >= PlainText:
		return Prose
	default:
		return Other
	}
}

// Of returns the file's language, going by its name and then by its "#!" line.
func Of(file *scan.File) Language {
	name := strings.ToLower(file.Name())
	if IsQtCatalogue(file) {
		return XML
	}
	for {
		if language := byName(name); language != Unknown {
			return language
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			break
		}
		if language := byExtension(name[dot+1:]); language != Unknown {
			return language
		}
		// As in Dockerfile.dev, .env.local and config.yml.example.
		stem := name[:dot]
		if !isVariantSuffix(name[dot+1:]) && byName(stem) == Unknown {
			break
		}
		name = stem
	}
	return byInterpreter(strings.TrimRight(file.Interpreter(), "0123456789."))
}

// IsQtCatalogue tells Qt's translations from TypeScript, which has the same extension but cannot start like XML.
func IsQtCatalogue(file *scan.File) bool {
	return file.Ext() == ".ts" && (strings.HasPrefix(file.Text, "<?xml ") || strings.HasPrefix(file.Text, "<!DOCTYPE TS>"))
}

func isVariantSuffix(extension string) bool {
	switch extension {
	case "example", "sample", "dist", "in", "template", "tmpl", "j2", "local", "bak", "orig":
		return true
	default:
		return false
	}
}

func byName(name string) Language {
	switch name {
	case "dockerfile", "containerfile":
		return Dockerfile
	case "makefile", "gnumakefile", "justfile":
		return Makefile
	case "gemfile", "rakefile", "podfile", "vagrantfile", "brewfile", "fastfile":
		return Ruby
	case "jenkinsfile":
		return Groovy
	case "cmakelists.txt":
		return HashScript
	case "sconstruct", "sconscript", "tiltfile":
		return Python
	case "pipfile", "cargo.lock", "poetry.lock", "uv.lock", "pdm.lock":
		return TOML
	case "pipfile.lock", "composer.lock", "bun.lock", "deno.lock", "flake.lock", ".babelrc", ".eslintrc", ".swcrc":
		return JSON
	case ".env", ".gitignore", ".gitattributes", ".dockerignore", "codeowners", "requirements.txt":
		return Env
	case ".npmrc", ".pypirc", ".gitconfig", ".gitmodules", ".editorconfig":
		return INI
	case ".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", ".zshenv", ".zprofile", ".envrc", "pkgbuild":
		return Shell
	case ".cursorrules", ".windsurfrules", ".clinerules":
		return Markdown
	case "readme", "license", "copying", "notice", "authors", "contributors", "changelog", "news":
		return PlainText
	default:
		return Unknown
	}
}

func byInterpreter(name string) Language {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "bats":
		return Shell
	case "node", "nodejs", "zx":
		return JavaScript
	case "deno", "bun", "tsx", "ts-node":
		return TypeScript
	case "python", "pypy", "uv":
		return Python
	case "ruby":
		return Ruby
	case "perl":
		return Perl
	case "php":
		return PHP
	case "lua", "luajit":
		return Lua
	case "pwsh":
		return PowerShell
	default:
		return Unknown
	}
}
