// Package cli is what the commands share: flags, help, messages, exit codes,
// progress, tables and signals. A subcommand is one value:
//
//	func listCommand() cli.Command {
//		return cli.Command{
//			Name:     "list",
//			Args:     "INPUT...",
//			Summary:  "List the objects of each input",
//			Examples: []string{"binary2text list level0  # one row an object"},
//			Setup: func(flags *pflag.FlagSet) cli.Run {
//				asJSON := flags.Bool("json", false, "write one JSON record a line")
//				return func(c *cli.Context) error { return list(c.Stdout, c.Args, *asJSON) }
//			},
//		}
//	}
package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
)

// The exit codes.
const (
	exitDone    = 0
	exitFound   = 1 // done, and found differences, mismatches or damage
	exitNotDone = 2
)

// App is one program.
type App struct {
	Name     string
	Default  Command // runs when the first argument names no other; it has no Name
	Commands []Command
	// Guesses maps words that newcomers try as subcommands to the line that does the job.
	Guesses map[string]string
}

// Command is a program's main job or one of its subcommands.
type Command struct {
	Name string
	// Args names the arguments, and decides how many are accepted: "OLD NEW",
	// "INPUT [OUTPUT]", "FILE...". From a word that starts with a dash on, as in
	// "DIR -o BUNDLE", it is only shown.
	Args     string
	Summary  string   // one line, without a full stop
	Details  string   // paragraphs for --help, wrapped by hand
	Examples []string // whole command lines, each with an optional "  # comment"
	// Setup declares the flags and returns the work, which runs once they are parsed.
	// A `NAME` in backquotes within a flag's usage names its value.
	Setup func(flags *pflag.FlagSet) Run
	// YieldsToFile must be set on a subcommand added after the first release, so
	// that a script which names a file of that name keeps working.
	YieldsToFile bool

	purpose string // see [Group]
}

// Group marks commands as serving one purpose, such as "to compare and check",
// under which --help lists them.
func Group(purpose string, commands ...Command) []Command {
	for i := range commands {
		commands[i].purpose = purpose
	}
	return commands
}

// Run does a command's work. An error is printed and makes the exit code 2.
type Run func(c *Context) error

// Main runs the program and exits.
func (a App) Main() { os.Exit(a.runProcess()) }

func (a App) runProcess() int {
	console := newConsole(a.Name, os.Stdout, os.Stderr)
	paceCollector()
	handleSignals(console)
	stopIfInputChanges(console)
	defer output.Abandon() // after a panic too
	code := a.run(os.Args[1:], console)
	if console.pause && console.spoke {
		// The window that a file manager opened closes with the process.
		console.print("Press Enter to close.")
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}
	return code
}

// Run runs the program within this process, and returns its exit code.
func (a App) Run(args []string, stdout, stderr io.Writer) int {
	return a.run(args, newConsole(a.Name, stdout, stderr))
}

func (a App) run(args []string, console *console) int {
	command, args := a.choose(args)
	c := newContext(console)
	err := a.execute(command, args, c)
	err = cmp.Or(input.CheckWatched(), err, c.Stdout.Flush())
	console.setProgress(nil)
	if err != nil {
		c.Fail(err)
	}
	if c.pipeClosed.Load() {
		return exitClosedPipe
	}
	if hint := a.hint(command, c, err); hint != "" {
		console.print(hint + "\n")
	}
	return int(c.code.Load())
}

func (a App) execute(command Command, args []string, c *Context) error {
	flags, common, run := command.flags()
	if err := parse(flags, args); err != nil {
		return err
	}
	c.console.pause = common.pause
	switch {
	case common.help:
		a.writeHelp(c.Stdout, command)
		return nil
	case common.version:
		fmt.Fprintln(c.Stdout, a.Name, version())
		return nil
	case flags.Changed("completion"):
		a.writeCompletion(c.Stdout, common.completion)
		return nil
	}
	c.Args = expandWildcards(flags.Args())
	if a.meant(command, c.Args) != "" {
		return fmt.Errorf("%s: no such file or command", c.Args[0])
	}
	if err := validate(command, flags, c.Args); err != nil {
		return err
	}
	if err := common.apply(c); err != nil {
		return err
	}
	return profiled(common, c, run)
}

// choose finds the subcommand, which only common flags may precede.
func (a App) choose(args []string) (Command, []string) {
	flags, _ := commonFlags()
	at := 0
	for at < len(args) && strings.HasPrefix(args[at], "-") {
		flag, takesNext := lookup(flags, args[at])
		if flag == nil {
			return a.Default, args
		}
		at++
		if takesNext {
			at++
		}
	}
	for _, command := range a.Commands {
		if at < len(args) && args[at] == command.Name && (!command.YieldsToFile || !exists(command.Name)) {
			return command, slices.Concat(args[:at], args[at+1:])
		}
	}
	return a.Default, args
}

// hint says what to try after a run that failed for how it was typed.
func (a App) hint(command Command, c *Context, err error) string {
	if line := a.meant(command, c.Args); line != "" && err != nil {
		return fmt.Sprintf("Did you mean '%s'?", line)
	}
	if !errors.As(err, new(status.UsageError)) {
		return ""
	}
	hint := fmt.Sprintf("Usage: %s\nRun '%s --help' for flags and examples.", a.usage(command), a.title(command))
	if command.Name != "" && exists(command.Name) {
		hint += fmt.Sprintf(" The file called %s is ./%[1]s.", command.Name)
	}
	return hint
}

// meant returns what to type if the first argument is no file, but a try at a subcommand.
func (a App) meant(command Command, args []string) string {
	if command.Name != "" || len(args) == 0 || exists(args[0]) || exists(input.PartName(args[0], 0)) {
		return ""
	}
	if args[0] == "help" || args[0] == "version" {
		return a.Name + " --" + args[0]
	}
	if line, ok := a.Guesses[args[0]]; ok {
		return line
	}
	if name, ok := suggest.Closest(args[0], a.commandNames()); ok {
		return a.Name + " " + name
	}
	return ""
}

func (a App) commandNames() []string {
	var names []string
	for _, command := range a.Commands {
		names = append(names, command.Name)
	}
	return names
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Usagef returns an error for a wrong command line. Its message is followed by
// the usage line and a pointer to --help.
func Usagef(format string, args ...any) error { return status.Usagef(format, args...) }
