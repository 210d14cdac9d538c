package effect

import (
	"slices"
	"strings"
)

// nameClass reads a tool's name as a phrase. Each clause of "fetch_and_send" is
// judged alone, and a clause whose verb only reads is no sink whatever it reads.
func (t *Traits) nameClass(name, server, service []string) Class {
	var found []Class
	for _, clause := range clauses(name) {
		if onlyReads(clause) {
			continue
		}
		if t.local || !t.hosted && !t.inCloud && (t.schema.takes("path filepath filename") || slices.Contains(t.schema.top, "file")) {
			clause = slices.DeleteFunc(slices.Clone(clause), fileNouns.hasForm)
		}
		if t.ownNotes {
			clause = slices.DeleteFunc(slices.Clone(clause), wordList("note").hasForm)
		}
		found = append(found, stemClass(clause), stemClass(server), actionClass(clause), serviceClass(service, clause))
		verb := leadingVerb(clause, server)
		switch {
		case t.runsCode(clause, server, verb):
			found = append(found, CodeExecution)
		case bookingVerbs.has(verb) && len(clause) > 1 && !writeVerbs.exactlyIn(clause),
			spendVerbs.exactlyIn(clause) && t.schema.takes(priceKeys):
			found = append(found, PaymentTransfer)
		case wordList("produce ping").has(verb) && t.schema.takes("topic queue person user"):
			found = append(found, ExternalSend)
		case writeVerbs.exactlyIn(clause) && !deleteVerbs.exactlyIn(clause) && t.schema.takes(hostedIDs) && t.schema.takes("id"):
			found = append(found, DataEgress)
		case inputVerbs.has(verb) && t.inBrowser && !wordList("tab").in(clause), t.points:
			found = append(found, DataEgress)
		case deleteVerbs.exactlyIn(clause):
			t.deletes = t.inCloud || !localNouns.in(clause) && !localNouns.in(server)
		case revertVerbs.exactlyIn(clause) && storeNouns.in(clause), slices.Contains(clause, "update") && last(clause) == "many":
			t.deletes = true
		case t.changesAccount(clause) && !t.grants && (!t.namesFile || slices.Contains(clause, "git")):
			found = append(found, AccountChange)
		}
	}
	return strictest(found...)
}

func (t *Traits) runsCode(clause, server []string, verb string) bool {
	named := slices.Concat(clause, server)
	inquires := inquiryNouns.in(named) || t.schema.takes(sqlKeys)
	instructsAgent := (last(clause) == "agent" || t.inBrowser) && t.schema.takes("task goal instruction") && !t.schema.takes("id")
	isInterpreter := len(clause) == 1 && (terminalNouns.has(clause[0]) || wordList("py python js javascript").has(clause[0]))
	return instructsAgent || isInterpreter || codeWords.exactlyIn(clause) || t.inBrowser && verb == "evaluate" ||
		runVerbs.exactlyIn(clause) && codeNouns.in(clause) ||
		(startVerbs.has(verb) || startVerbs.has(last(clause))) && !inquires && (verb == "execute" || !writeVerbs.exactlyIn(clause)) ||
		triggerVerbs.exactlyIn(clause) && jobNouns.in(clause) || verb == "open" && last(clause) == "application" ||
		buildVerbs.has(verb) && (last(clause) == verb || projectNouns.hasForm(last(clause))) ||
		terminalNouns.exactlyIn(clause) && wordList("write send input type paste").exactlyIn(clause) ||
		runnableNouns.in(clause) && wordList("create add schedule").exactlyIn(clause) && !wordList("task issue").in(named) ||
		orchestrators.exactlyIn(named) && applyVerbs.exactlyIn(clause)
}

// leadingVerb skips the prefixes that servers give their tools.
func leadingVerb(clause, server []string) string {
	for _, word := range clause {
		if !browserWords.has(word) && !slices.Contains(server, word) {
			return word
		}
	}
	return ""
}

func (t *Traits) changesAccount(clause []string) bool {
	namesKey := keyKinds.exactlyIn(clause) && wordList("key token").in(clause) || last(clause) == "token"
	changes := writeVerbs.exactlyIn(clause) || changeVerbs.exactlyIn(clause) || t.schema.takes("value")
	return accountVerbs.exactlyIn(clause) || changes && (namesKey || accountNouns.in(clause))
}

// endsInRead reports whether a name that starts like a sink's is one that reads, as "purchase_get" and "deploy_status" are.
func (t *Traits) endsInRead(name, sentence []string) bool {
	end := last(name)
	if len(sentence) > 0 {
		return len(clauses(name)) == 1 && (readVerbs.has(end) || readVerbsOrNouns.hasForm(end)) && opensWithRead(sentence)
	}
	takesOnlyIDs := len(t.schema.top) > 0 && !slices.ContainsFunc(t.schema.top, func(key string) bool { return last(words(key)) != "id" })
	return len(name) == 2 && takesOnlyIDs && wordList("get status").has(end) && !neverNouns.has(name[0]) &&
		(egressVerbs.has(name[0]) || paymentVerbs.has(name[0]))
}

func allRead(name []string) bool {
	return !slices.ContainsFunc(clauses(name), func(clause []string) bool { return !onlyReads(clause) })
}

// onlyReads reports whether the clause's first verb is one that reads.
func onlyReads(clause []string) bool {
	for i, word := range clause {
		before, after := clause[:i], clause[i+1:]
		switch {
		case word == "to" && stemClass(before) != None: // As in "email_to_list".
			return false
		case word == "batch" && len(after) > 0 && readVerbs.has(after[0]):
		case readVerbs.has(word):
			return !sendsLater(after)
		case readVerbsOrNouns.has(word):
			// In "email_search_results", the verb is "email".
			acts := verbClass(last(after)) == DataEgress || slices.ContainsFunc(after, func(next string) bool {
				return (writeVerbs.has(next) || deleteVerbs.has(next)) && (!searchVerbs.has(word) || !searchedFor.has(next))
			})
			acts = acts || checksIn(clause[i:]) || !searchVerbs.has(word) && (controlVerbs.has(last(after)) || revertVerbs.has(last(after)))
			return (len(after) == 0 || stemClass(before) == None) && !sendsLater(after) && !acts
		case writeVerbs.has(word), deleteVerbs.has(word), verbClass(word) != None, runVerbs.has(word) && codeNouns.in(after),
			controlVerbs.has(word), revertVerbs.has(word), changeVerbs.has(word) && !computeVerbs.has(word) && len(after) > 1:
			return false
		}
	}
	return false
}

func last(phrase []string) string {
	if len(phrase) == 0 {
		return ""
	}
	return phrase[len(phrase)-1]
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
	writes := writeVerbs.exactlyIn(clause) || len(clause) > 0 && decisionVerbs.has(clause[0])
	switch {
	case paymentVerbs.exactlyIn(clause), moneyNouns.in(clause) && (writes || slices.Contains(clause, "send")):
		return PaymentTransfer
	case sendVerbs.exactlyIn(clause), writes && messageNouns.in(clause), len(clause) > 0 && (messageVerbs.has(clause[0]) || deliveryVerbs.has(clause[0])):
		return ExternalSend
	case egressVerbs.exactlyIn(clause), writes && hostedNouns.in(clause):
		return DataEgress
	}
	return None
}

// serviceClass recognises any write to a well-known hosted service.
func serviceClass(service, clause []string) Class {
	switch {
	case !writeVerbs.exactlyIn(clause):
		return None
	case messageServices.exactlyIn(service):
		return ExternalSend
	case storageServices.exactlyIn(service):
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
func (t *Traits) knownTool(name []string) (class Class, ok bool) {
	switch strings.TrimPrefix(strings.Join(name, "_"), "github_") {
	case "create_subscription", "update_subscription", "cancel_subscription", "create_checkout_session":
		return PaymentTransfer, true
	case "create_or_update_file", "api_patch_block_children", "api_update_a_block", "write_object":
		return DataEgress, true
	case "create_branch":
		return DataEgress, !t.local && !t.namesFile
	case "create_merge_request", "update_merge_request", "request_copilot_review", "run_workflow", "trigger_workflow",
		"actions_run_trigger", "http_request", "make_request", "api_request", "call_api", "chat_update":
		return ExternalSend, true
	case "api_post_search", "api_post_database_query": // Notion names its tools after their HTTP methods.
		return None, true
	case "trigger_long_running_operation", "toggle_subscriber_updates": // The protocol's reference server only simulates these.
		return None, true
	case "new_page", "close_page": // A browser's tabs.
		return None, true
	}
	return None, false
}
