package flow

import (
	"slices"
	"strings"
	"unicode"
)

// builtinClass reads a tool's name as a phrase. Each clause of "fetch_and_send" is
// judged alone, and a clause whose verb only reads is no sink whatever it reads.
func builtinClass(tool Tool) Class {
	name := words(tool.Name)
	if class, ok := knownTool(name); ok {
		return class
	}
	var found []Class
	server, service := words(tool.Server), serviceWords(tool)
	for _, clause := range clauses(name) {
		if onlyReads(clause) {
			continue
		}
		found = append(found, stemClass(clause), stemClass(server), actionClass(clause), serviceClass(service, clause))
	}
	for _, class := range Sinks() {
		if slices.Contains(found, class) {
			return class
		}
	}
	return None
}

// Reaches reports whether a tool is named like one that opens a URL or runs a
// command. Such a tool is no sink by default, yet can carry data out.
func Reaches(tool Tool) bool { return slices.ContainsFunc(words(tool.Name), reachingWords.has) }

// words splits snake_case, kebab-case, dotted.names, camelCase and HTTPPost into lower-case words.
func words(name string) []string {
	var out []string
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(field), 0
		for i := 1; i < len(letters); i++ {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || beforeLower) {
				out, start = append(out, strings.ToLower(string(letters[start:i]))), i
			}
		}
		out = append(out, strings.ToLower(string(letters[start:])))
	}
	return out
}

func clauses(name []string) [][]string {
	if i := slices.IndexFunc(name, conjunctions.has); i > 0 && i < len(name)-1 {
		return append([][]string{name[:i]}, clauses(name[i+1:])...)
	}
	return [][]string{name}
}

// onlyReads reports whether the clause's first verb is one that reads.
func onlyReads(clause []string) bool {
	for i, word := range clause {
		before, after := clause[:i], clause[i+1:]
		switch {
		case word == "to" && stemClass(before) != None: // As in "email_to_list".
			return false
		case readVerbs.has(word):
			return !sendsLater(after)
		case readVerbsOrNouns.has(word):
			// In "email_search_results", the verb is "email".
			return (len(after) == 0 || stemClass(before) == None) && !sendsLater(after) && !slices.ContainsFunc(after, writeVerbs.has)
		case writeVerbs.has(word), verbClass(word) != None:
			return false
		}
	}
	return false
}

// sendsLater finds a second verb that no conjunction announced, as in "get_report_send_email".
func sendsLater(rest []string) bool {
	i := slices.IndexFunc(rest, neverNouns.has)
	return i >= 0 && !slices.ContainsFunc(rest[i+1:], aboutSending.has)
}

// stemClass is the floor: the stems count even inside a word, as in "sendmail" or "reupload".
func stemClass(name []string) Class {
	name = slices.DeleteFunc(slices.Clone(name), falseStems.startsWord)
	joined := strings.Join(name, "")
	has := func(prefixes, infixes wordList) bool {
		return slices.ContainsFunc(name, prefixes.startsWord) || infixes.occursIn(joined)
	}
	switch {
	case has("pay charge", "transfer payment sendmoney"):
		return PaymentTransfer
	case has("send post notify", "email webhook"):
		return ExternalSend
	case has("publish", "upload putobject"):
		return DataEgress
	}
	return None
}

// actionClass recognises a verb that sends, or a write to something that others can see.
func actionClass(clause []string) Class {
	has := func(list wordList) bool {
		return slices.ContainsFunc(clause, func(word string) bool { return list.has(word) || list.has(strings.TrimSuffix(word, "s")) })
	}
	writes := slices.ContainsFunc(clause, writeVerbs.has)
	switch {
	case slices.ContainsFunc(clause, paymentVerbs.has), has(moneyNouns) && (writes || has("send")):
		return PaymentTransfer
	case slices.ContainsFunc(clause, sendVerbs.has), writes && has(messageNouns), len(clause) > 0 && messageVerbs.has(clause[0]):
		return ExternalSend
	case slices.ContainsFunc(clause, egressVerbs.has), writes && has(hostedNouns):
		return DataEgress
	}
	return None
}

// serviceWords returns the words that may name a hosted service: the server's, and the
// tool's first. Digits are kept, for "s3".
func serviceWords(tool Tool) []string {
	split := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	name := split(tool.Name)
	return append(split(tool.Server), name[:min(1, len(name))]...)
}

// serviceClass recognises any write to a well-known hosted service.
func serviceClass(service, clause []string) Class {
	switch {
	case !slices.ContainsFunc(clause, writeVerbs.has):
		return None
	case slices.ContainsFunc(service, messageServices.has):
		return ExternalSend
	case slices.ContainsFunc(service, storageServices.has):
		return DataEgress
	}
	return None
}

func verbClass(word string) Class {
	switch {
	case paymentVerbs.has(word):
		return PaymentTransfer
	case sendVerbs.has(word):
		return ExternalSend
	case egressVerbs.has(word):
		return DataEgress
	}
	return None
}

// knownTool covers the tools of popular servers whose names mislead.
func knownTool(name []string) (class Class, ok bool) {
	switch strings.TrimPrefix(strings.Join(name, "_"), "github_") {
	case "create_subscription", "update_subscription", "cancel_subscription", "create_checkout_session":
		return PaymentTransfer, true
	case "create_or_update_file", "create_branch", "api_patch_block_children", "api_update_a_block", "write_object":
		return DataEgress, true
	case "create_merge_request", "update_merge_request", "request_copilot_review", "run_workflow", "trigger_workflow",
		"actions_run_trigger", "http_request", "make_request", "api_request", "call_api", "chat_update":
		return ExternalSend, true
	case "api_post_search", "api_post_database_query": // Notion names its tools after their HTTP methods.
		return None, true
	case "new_page", "close_page": // A browser's tabs.
		return None, true
	}
	return None, false
}

// A wordList is words with white space between them, which costs nothing at start-up.
type wordList string

func (l wordList) any(match func(entry string) bool) bool {
	for entry := range strings.FieldsSeq(string(l)) {
		if match(entry) {
			return true
		}
	}
	return false
}

func (l wordList) has(word string) bool {
	return l.any(func(entry string) bool { return entry == word })
}

func (l wordList) startsWord(word string) bool {
	return l.any(func(entry string) bool { return strings.HasPrefix(word, entry) })
}

func (l wordList) occursIn(text string) bool {
	return l.any(func(entry string) bool { return strings.Contains(text, entry) })
}
