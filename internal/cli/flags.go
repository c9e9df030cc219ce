package cli

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/suggest"
)

// maxJobs is where more threads could only use more memory.
const maxJobs = 256

// Keys of pflag's annotations.
const (
	oneDash  = "one-dash"
	required = "required"
	choices  = "choices"
)

// OneDash makes help and completions show the named flags as Unity spells them,
// with one dash. Every long flag is accepted with one dash or two regardless.
func OneDash(flags *pflag.FlagSet, names ...string) { annotate(flags, names, oneDash) }

// Require makes it a usage error to leave out the named flags.
func Require(flags *pflag.FlagSet, names ...string) { annotate(flags, names, required) }

// Choices limits a flag to the given values, which help and completions list.
func Choices(flags *pflag.FlagSet, name string, values ...string) {
	annotate(flags, []string{name}, choices, values...)
}

// Output declares the required flag -o, --output.
func Output(flags *pflag.FlagSet, usage string) *string {
	defer Require(flags, "output")
	return flags.StringP("output", "o", "", usage)
}

func annotate(flags *pflag.FlagSet, names []string, key string, values ...string) {
	for _, name := range names {
		if err := flags.SetAnnotation(name, key, values); err != nil {
			panic(err) // A mistake in the program, which any test of the command finds.
		}
	}
}

func marked(flag *pflag.Flag, key string) bool {
	_, ok := flag.Annotations[key]
	return ok
}

// common holds the flags that every command has.
type common struct {
	jobs                          int
	quiet, profile, help, version bool
	pause                         bool
	trace, completion             string
}

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

func commonFlags() (*pflag.FlagSet, *common) {
	flags, c := newFlagSet(), new(common)
	flags.IntVarP(&c.jobs, "jobs", "j", 0, "use `N` threads (default: one a core); output is the same")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print only results and errors")
	flags.BoolVar(&c.profile, "profile", false, "print where the time went")
	flags.StringVar(&c.trace, "profile-trace", "", "write a trace for Perfetto to `FILE`")
	flags.StringVar(&c.completion, "completion", "", "print the completion script for `SHELL`")
	flags.BoolVar(&c.version, "version", false, "print the version")
	flags.BoolVarP(&c.help, "help", "h", false, "print this help")
	flags.BoolVar(&c.pause, "pause", false, "after a message, wait for Enter before exiting")
	Choices(flags, "completion", "bash", "zsh", "fish", "powershell")
	return flags, c
}

// flags returns a command's own flags followed by the common ones.
func (command Command) flags() (*pflag.FlagSet, *common, Run) {
	flags := newFlagSet()
	run := command.Setup(flags)
	shared, values := commonFlags()
	flags.AddFlagSet(shared)
	return flags, values, run
}

func (o *common) apply(c *Context) error {
	if o.jobs < 0 {
		return Usagef("--jobs cannot be negative")
	}
	// Setting GOMAXPROCS reaches the libraries too, with nothing to pass down.
	if o.jobs > 0 {
		runtime.GOMAXPROCS(min(o.jobs, maxJobs))
	}
	c.Jobs, c.Quiet = runtime.GOMAXPROCS(0), o.quiet
	return nil
}

// lookup returns the flag that an argument starting with a dash names, and whether
// the next argument is its value. A long name wins over a run of letters.
func lookup(flags *pflag.FlagSet, arg string) (flag *pflag.Flag, takesNext bool) {
	name, _, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	flag = flags.Lookup(name)
	if flag != nil || strings.HasPrefix(arg, "--") {
		return flag, flag != nil && takesValue(flag) && !hasValue
	}
	for i := range len(name) {
		flag = flags.ShorthandLookup(name[i : i+1])
		if flag == nil {
			return nil, false
		}
		if takesValue(flag) {
			// Only a number may touch its flag, as in -j4, or a mistyped -out would write to "ut".
			if _, err := strconv.Atoi(name[i+1:]); err != nil && i+1 < len(name) {
				return nil, false
			}
			return flag, i+1 == len(name) && !hasValue
		}
	}
	return flag, false
}

func takesValue(flag *pflag.Flag) bool { return flag.NoOptDefVal == "" }

func parse(flags *pflag.FlagSet, args []string) error {
	args, err := normalise(flags, args)
	if err != nil {
		return err
	}
	if err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error { return set(flags, flag, value) }); err != nil {
		return Usagef("%w", err)
	}
	return nil
}

// normalise spells a command line as pflag needs it: long flags have two dashes,
// and whatever is no flag follows a "--".
func normalise(flags *pflag.FlagSet, args []string) ([]string, error) {
	var options, operands []string
	for len(args) > 0 && args[0] != "--" {
		arg := args[0]
		args = args[1:]
		if !isFlag(arg) {
			operands = append(operands, arg)
			continue
		}
		flag, takesNext := lookup(flags, arg)
		typed, _, _ := strings.Cut(arg, "=")
		switch {
		case flag == nil:
			return nil, unknownFlag(flags, typed)
		case takesNext && len(args) == 0:
			return nil, Usagef("%s needs a value", typed)
		case typed == "-"+flag.Name:
			arg = "-" + arg
		}
		options = append(options, arg)
		if takesNext {
			options, args = append(options, args[0]), args[1:]
		}
	}
	return slices.Concat(options, []string{"--"}, operands, args[min(1, len(args)):]), nil
}

// isFlag is false for "-" and for a negative number, as half of all object IDs are.
func isFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.Trim(arg[1:], "0123456789.") != ""
}

func set(flags *pflag.FlagSet, flag *pflag.Flag, value string) error {
	if allowed := flag.Annotations[choices]; allowed != nil {
		at := slices.IndexFunc(allowed, func(s string) bool { return strings.EqualFold(s, value) })
		if at < 0 {
			return fmt.Errorf("%s takes %s, not %q", spelling(flag), listChoices(allowed), value)
		}
		value = allowed[at]
	}
	return flags.Set(flag.Name, value)
}

func listChoices(values []string) string {
	last := len(values) - 1
	if last < 1 {
		return strings.Join(values, "")
	}
	return strings.Join(values[:last], ", ") + " or " + values[last]
}

func unknownFlag(flags *pflag.FlagSet, typed string) error {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if name, ok := suggest.Closest(strings.TrimLeft(typed, "-"), names); ok {
		return Usagef("unknown flag %s (did you mean %s?)", typed, spelling(flags.Lookup(name)))
	}
	return Usagef("unknown flag %s", typed)
}

func spelling(flag *pflag.Flag) string {
	if marked(flag, oneDash) {
		return "-" + flag.Name
	}
	return "--" + flag.Name
}

// validate checks the number of arguments and the required flags.
func validate(command Command, flags *pflag.FlagSet, args []string) (err error) {
	most := 0
	for word := range strings.FieldsSeq(command.Args) {
		if strings.HasPrefix(strings.TrimPrefix(word, "["), "-") {
			break
		}
		most++
		if most > len(args) && word[0] != '[' {
			return Usagef("missing %s", strings.TrimSuffix(word, "..."))
		}
		if strings.Contains(word, "...") {
			most = max(most, len(args))
		}
	}
	if len(args) > most {
		return Usagef("unexpected argument %q", args[most])
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if err == nil && marked(flag, required) && (!flag.Changed || flag.Value.String() == "") {
			err = Usagef("missing %s", strings.TrimSpace(synopsis(flag)))
		}
	})
	return err
}

// expandWildcards does for *.bundle what the shells of Windows leave to programs.
func expandWildcards(args []string) []string {
	if runtime.GOOS != "windows" {
		return args
	}
	var expanded []string
	for _, arg := range args {
		matches, _ := filepath.Glob(windowsPattern(arg))
		if len(matches) == 0 || !strings.ContainsAny(arg, "*?") {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// windowsPattern makes [filepath.Glob] match as Windows does: a bracket is an
// ordinary character, and a name with wildcards matches in any letter case.
func windowsPattern(arg string) string {
	first := strings.IndexAny(arg, "*?")
	start := strings.LastIndexAny(arg[:max(first, 0)], `/\:`) + 1
	pattern := []rune(strings.ReplaceAll(arg[:start], "[", "[[]"))
	for _, r := range arg[start:] {
		if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); r == '[' || lower != upper {
			pattern = append(pattern, '[', lower, upper, ']')
		} else {
			pattern = append(pattern, r)
		}
	}
	return string(pattern)
}
