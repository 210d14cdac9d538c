package taint

// TakesValue reports whether a program with dangerous options is known to read the argument after an option as its value.
func TakesValue(program, option string) bool {
	syntax := optionSyntaxOf(program)
	return syntax != nil && takesValue(program, syntax.valued, option, nil)
}
