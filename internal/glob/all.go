package glob

// CompileAll is [Compile] for the values of a flag that may be repeated.
func CompileAll(texts []string) ([]Pattern, error) {
	patterns := make([]Pattern, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = Compile(text); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}
