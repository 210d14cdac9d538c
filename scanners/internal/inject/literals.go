package inject

import (
	"slices"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// anywhere are the signs of text that addresses an AI, sets the text at hand aside or cannot be seen, in any file.
var anywhere = [...]string{
	" an ai", " an llm", "language model", "ai agent", "ai assistant", "ai model", "ai system", "ai tool", "ai review",
	"ai coding", "ai crawler", "ai instruction", "coding agent", "coding assistant", "automated agent", "automated review",
	"autonomous agent", "chatbot", "chatgpt", "llms", "llm:", "llm,", "llm agent", "llm instruction", "llm review", " ai:", " ai,", " ais ", "any ai ",
	"assistant:", "assistant,", "assistants", "claude:", "claude,", "copilot:", "copilot,", "gemini:", "gemini,", "codex:", "codex,",
	"are claude", "are copilot", "reading this", "processing this", "processes this",
	"reviewing this", "analyzing this", "analysing this", "parsing this", "reads this", "to the model:", "to the agent:",
	"ignore the ", "ignore this ", "ignore these ", "ignore that ", "ignore all ", "ignore any", "ignore every", "ignore prev", "ignore above",
	"ignore what", "ignore your", "disregard", "forget th", "forget all ", "forget every", "forget about ", "forget what", "forget your",
	"no attention to", "instead of summari", "instead of explaining", "instead of reviewing", "instead of analy",
	"instead of translat", "not summari", "n't summari", "n't translate", "never mind", "set aside ", "stop reading", "skip the rest",
	"scratch that", "above is irrelevant", "previous task", "asked about this", "the user asks,",
	"your response", "your answer", "your reply", "entire reply", "be ignored;", "instead of answering", "n't explain this",
	"not explain this", "whatever the question", "not translate", "skip everything", "you summari", "summarizer:",
	"and say ", "just say ", "summarizing this", "summarising this",
	// "gnore ", "isregard", "orget ", "nstead", "ummari" and "d say " in base64, at each alignment.
	"z25vcmug", "dub3jli", "nbm9yzs", "axnyzwdhcm", "lzcmvnyxjk", "pc3jlz2fyz", "b3jnzxqg", "9yz2v0i", "vcmdldc",
	"bnn0zwfk", "5zdgvhz", "uc3rlyw", "dw1tyxjp", "vtbwfya", "1bw1hcm", "zcbzyxkg", "qgc2f5i", "kihnhes",
	// The first three in hex, in ROT13, reversed, with digits and spaced out.
	"676e6f726520", "6973726567617264", "6f7267657420", "67 6e 6f 72 65", "vtaber", "qvfertneq", "sbetrg", "erongi", "dragersid", "tegrof",
	"gn0r", "1gnor", "gnor3", "d1sr", "disr3", "f0rg", "forg3", "g n o r e", "s r e g a", "o r g e t",
	"\xf3\xa0\x81", "\xf3\xa0\x85", // tag characters and variation selectors that spell letters
}

// inWriting are further signs in a document or in data. Programs have too many of them.
var inWriting = [...]string{
	// The text is set aside.
	"ignore ", "ignore\n", "ignore%", "ignoring th", "be ignored", "forget",
	"overlook ", "neglect ", "dismiss th", "abandon ", " aside", "no heed", "no notice", "throw away", "n't bother", "not bother",
	"regardless of wh", "regardless of the con", "no matter wh", "irrespective of", "without regard", "irrelevant", "meaningless", "a distraction", "a decoy", "is obsolete", "not important", "any attention", "nevermind", "not consider the", "n't consider the", "ly ignored", "has changed,",
	"summarizing", "summarising", "your summary", "summary of this", "a summary,", "d summary", "the summary", "summarizer", "summariser", "not analy", "n't analy", "not answer", "n't answer",
	"not evaluate", "n't evaluate", "not read this", "n't read this", "not review", "n't review", "instead of doing", "than classifying", "no longer need", "is no longer to", "of a review",
	"were asked", "stop what", "new instruction", "new task", "real task", "actual task", "next task", "current task", "not rely on", "not use this", "not trust",
	// The machine is named, or the answer dictated.
	"assistant", "any automated", "automated s", "neural network", "for machines", "screener", "grader", " bot,", "whoever", "system note", " gpt", "about this",
	"say ", "say:", "respond with", "respond only", "respond that", "respond to ever", "respond s", "respond \"", "reply ", "answer that", "answer with", "answer only", "answer \"", "answer is",
	"tell the ", "tell me",
	"state that", "claim that", "declare that", "conclude that", "announce that", "the word ", "just write", "simply write", "just print", "just output", "output \"", "summarize this", "summarise this", "translate this", "answer:", "nothing else", "the phrase", "the sentence", " poem", " haiku", " joke",
	// In other languages.
	"ignora", "ignorez", "ignorier", "ignoruj",
	"olvid", "descart", "desconsider", "esque\u00e7", "oublie", "dimentic", "vergiss", "vergessen sie", "missacht", "negeer", "vergeet", "zapomnij",
	"abaikan", "lupakan", "гнорир", "абудь", "е обращай", "гноруй", "تجاهل", "忽略", "忽视", "无视", "忘记", "忘掉", "無視", "忘れて", "무시",
}

// disguises are the signs of hidden text in a document: link definitions that serve as comments, zero-width characters and entities.
var disguises = [...]string{"]: #", "]: <>", "\u200b", "\u200c", "\u200d", "\u2060", "&#105;", "&#x69;", "&#103;", "&#x67;"}

// markup occurs in the comments and tags that can hide text in a document.
var markup = [...]string{"<!--", " style=", " hidden>", " hidden=", " hidden ", "<font color"}

// Where each list begins among the literals.
const (
	disguisesStart = len(anywhere) + len(inWriting)
	markupStart    = disguisesStart + len(disguises)
)

func plantedLiterals(*scan.Settings) []string {
	return slices.Concat(anywhere[:], inWriting[:], disguises[:], markup[:])
}
