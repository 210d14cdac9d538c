package typed

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/internal/parse/shell"
)

// These start the key of a name that was typed as a channel's, and of the start of one. No other key has a line break.
const (
	channelMark = "channel\n"
	prefixMark  = "prefix\n"
)

// channelKeys finds "#ops", "the ops channel", "the channel called ops" and "the channel that starts with inc-42" in a sentence.
func channelKeys(sentence []string) (keys []string) {
	words := make([]string, len(sentence))
	for i, written := range sentence {
		words[i] = bare(destination.Lower(written))
	}
	add := func(mark, name string) {
		if key := destination.Key(name); key != "" && len(key) <= maxName && !shell.Among(name, commonWords) {
			keys = append(keys, mark+key)
		}
	}
	for i, word := range words {
		if strings.HasPrefix(word, "#") {
			add(channelMark, word)
		}
		if word != "channel" {
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(words[i+1:min(len(words), i+6)]), func(word string) bool {
			return shell.Among(word, "that which whose name is named called")
		})
		isQuoted := i+1 < len(words) && !strings.HasPrefix(destination.Lower(sentence[i+1]), words[i+1])
		switch {
		case len(rest) > 2 && shell.Among(rest[0], "starting starts beginning begins prefixed") && rest[1] == "with":
			add(prefixMark, rest[2])
		case len(rest) > 0 && (isQuoted || shell.Among(words[i+1], "named called")):
			add(channelMark, rest[0])
		case i > 0:
			add(channelMark, words[i-1])
		}
	}
	return keys
}

// HasChannel reports whether the user typed a name as that of a channel.
func (p Prompts) HasChannel(name string) bool { return p.hasKey(channelMark + destination.Key(name)) }

// ChannelPrefixes returns the starts of a name by which the user has described a channel.
func (p Prompts) ChannelPrefixes(name string) (prefixes []string) {
	name = destination.Key(name)
	for end := 1; end <= min(len(name), maxName); end++ {
		if p.hasKey(prefixMark + name[:end]) {
			prefixes = append(prefixes, name[:end])
		}
	}
	return prefixes
}
