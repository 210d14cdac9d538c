package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

// inputs are those of action.yml.
type inputs struct {
	strict, pedantic, checkPackages                             bool
	failOn, label, only, config, policy, osvDB, category, token string
}

func readInputs() (inputs, error) {
	var errs []error
	text := func(name string) string {
		return strings.TrimSpace(os.Getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
	}
	// A mistyped "strict" must not mean false.
	on := func(name string) bool {
		value := strings.ToLower(text(name))
		if value != "true" && value != "false" && value != "" {
			errs = append(errs, fmt.Errorf("the input %s must be true or false, not %q", name, value))
		}
		return value == "true"
	}
	in := inputs{
		strict: on("strict"), pedantic: on("pedantic"), checkPackages: on("check-packages"),
		failOn: cmp.Or(text("fail-on"), "error"), label: text("label"), only: text("only"),
		config: text("config"), policy: text("policy"), osvDB: text("osv-db"), category: text("category"), token: text("token"),
	}
	return in, errors.Join(errs...)
}

// flags are those that every scan of the job gets.
func (in inputs) flags() []string {
	flags := []string{fmt.Sprint("--strict=", in.strict), fmt.Sprint("--pedantic=", in.pedantic)}
	for _, flag := range [][2]string{{"only", in.only}, {"config", in.config}, {"policy", in.policy}, {"osv-db", in.osvDB}, {"sarif-category", in.category}} {
		if flag[1] != "" {
			flags = append(flags, "--"+flag[0]+"="+flag[1])
		}
	}
	return flags
}
