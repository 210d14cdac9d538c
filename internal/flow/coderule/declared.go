package coderule

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// Declared returns the table of a project's own sources, sinks and sanitizers, up to the first that is malformed.
func Declared(sources, sinks, sanitizers []string) model.Library {
	library, _, _ := parseDeclared(sources, sinks, sanitizers)
	return library
}

// CheckDeclared returns what is wrong with the first malformed entry, and the key of its list.
func CheckDeclared(sources, sinks, sanitizers []string) (key string, err error) {
	_, key, err = parseDeclared(sources, sinks, sanitizers)
	return key, err
}

func parseDeclared(sources, sinks, sanitizers []string) (library model.Library, key string, err error) {
	for _, list := range []struct {
		key   string
		texts []string
		parse func(string) (model.Entry, error)
	}{{"sources", sources, parseSource}, {"sinks", sinks, parseSink}, {"sanitizers", sanitizers, parseSanitizer}} {
		for _, text := range list.texts {
			entry, err := list.parse(text)
			if err != nil {
				return library, list.key, fmt.Errorf("%q %w", text, err)
			}
			library = append(library, entry)
		}
	}
	return library, "", nil
}

// parseSource reads the name of a function whose result is outside input: "queue.Receive".
func parseSource(text string) (model.Entry, error) {
	return model.Entry{Names: text, Source: model.Declared}, checkName(text)
}

// parseSink reads a danger, a function and the position of an argument, from 1: "path:store.Open:2".
// Without a position, every argument counts.
func parseSink(text string) (model.Entry, error) {
	danger, rest, err := cutDanger(text)
	if err != nil {
		return model.Entry{}, err
	}
	name, position, hasPosition := strings.Cut(rest, ":")
	sink := model.Sink{Danger: danger, Arg: "0+"}
	if hasPosition {
		n, err := strconv.Atoi(position)
		if err != nil || n < 1 {
			return model.Entry{}, errors.New("does not end in an argument's position, counted from 1")
		}
		sink.Arg = model.Arg(strconv.Itoa(n - 1))
	}
	return model.Entry{Names: name, Sinks: []model.Sink{sink}}, checkName(name)
}

// parseSanitizer reads a danger and a function that removes it or checks for it: "shell:quoteArg".
func parseSanitizer(text string) (model.Entry, error) {
	danger, name, err := cutDanger(text)
	if err != nil {
		return model.Entry{}, err
	}
	return model.Entry{Names: name, Sanitizes: danger}, checkName(name)
}

func cutDanger(text string) (model.Danger, string, error) {
	switch kind, rest, _ := strings.Cut(text, ":"); kind {
	case "path":
		return model.Traversal, rest, nil
	case "shell":
		return model.Shell, rest, nil
	case "option":
		return model.Option, rest, nil
	default:
		return 0, "", errors.New(`does not start with "path:", "shell:" or "option:"`)
	}
}

func checkName(name string) error {
	if len(FunctionName(name)) < 2 || strings.ContainsAny(name, " \t()*:{}") {
		return errors.New(`does not name a function, as "open" or "store.Open" would`)
	}
	return nil
}

// FunctionName returns a qualified name without its module or class.
func FunctionName(qualified string) string {
	return qualified[strings.LastIndexByte(qualified, '.')+1:]
}
