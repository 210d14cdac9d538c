package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	options []T
}

// choiceFlag adds such a flag, whose default is the first option.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, options ...T) {
	*value = options[0]
	c := choice[T]{value, options}
	cmd.Flags().Var(c, name, usage)
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words(), cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) words() []string {
	words := make([]string, len(c.options))
	for i, option := range c.options {
		words[i] = string(option)
	}
	return words
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return strings.Join(c.words(), "|") }

func (c choice[T]) Set(given string) error {
	if !slices.Contains(c.options, T(given)) {
		return fmt.Errorf("it takes one of %s", strings.Join(c.words(), ", "))
	}
	*c.value = T(given)
	return nil
}

func completeRules(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	for _, rule := range ratchet.Rules() {
		ids = append(ids, string(rule.ID))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func selectors(words []string) []finding.Selector {
	var list []finding.Selector
	for _, word := range words {
		list = append(list, finding.Selector(strings.TrimSuffix(strings.TrimSpace(word), "/")))
	}
	return list
}
