package cli

import (
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 80

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (a App) title(command Command) string { return strings.TrimSpace(a.Name + " " + command.Name) }

func (a App) usage(command Command) string {
	return strings.TrimSpace(a.title(command)+" "+command.Args) + " [flags]"
}

func (a App) writeHelp(w io.Writer, command Command) {
	fmt.Fprintf(w, "%s.\n\nUsage: %s\n", command.Summary, a.usage(command))
	listsCommands := command.Name == "" && len(a.Commands) > 0
	if listsCommands {
		fmt.Fprintf(w, "       %s COMMAND ...\n", a.Name)
	}
	if details := strings.TrimSpace(command.Details); details != "" {
		fmt.Fprintf(w, "\n%s\n", details)
	}
	writeExamples(w, command.Examples)
	if listsCommands {
		a.writeCommands(w)
	}
	own := newFlagSet()
	command.Setup(own)
	shared, _ := commonFlags()
	writeDefinitions(w, "Flags", describe(own))
	writeDefinitions(w, "Common flags", describe(shared))
	fmt.Fprintln(w, "\nExit codes: 0 done; 1 done, and found differences or damage; 2 not done.")
}

// writeCommands lists the subcommands under a heading for each purpose.
func (a App) writeCommands(w io.Writer) {
	var rows []definition
	note := " (each has its own --help)"
	for i, command := range a.Commands {
		rows = append(rows, definition{command.Name, command.Summary})
		if i+1 == len(a.Commands) || a.Commands[i+1].purpose != command.purpose {
			writeDefinitions(w, strings.TrimSpace("Commands "+command.purpose)+note, rows)
			rows, note = nil, ""
		}
	}
}

// writeExamples puts each comment above its command, where long ones still fit.
func writeExamples(w io.Writer, examples []string) {
	if len(examples) > 0 {
		fmt.Fprintln(w, "\nExamples:")
	}
	for _, example := range examples {
		line, comment, ok := strings.Cut(example, " # ")
		if ok {
			fmt.Fprintf(w, "  # %s\n", comment)
		}
		fmt.Fprintf(w, "  %s\n", strings.TrimSpace(line))
	}
}

type definition struct{ term, meaning string }

func describe(flags *pflag.FlagSet) []definition {
	var rows []definition
	for _, flag := range visible(flags) {
		_, usage := pflag.UnquoteUsage(flag)
		if allowed := flag.Annotations[choices]; allowed != nil && !strings.Contains(usage, allowed[len(allowed)-1]) {
			usage += ": " + listChoices(allowed)
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default: " + flag.DefValue + ")"
		}
		rows = append(rows, definition{synopsis(flag), usage})
	}
	return rows
}

func visible(flags *pflag.FlagSet) []*pflag.Flag {
	var all []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			all = append(all, flag)
		}
	})
	return all
}

// synopsis returns a flag as help shows it: -o, --output FILE.
func synopsis(flag *pflag.Flag) string {
	text := spelling(flag)
	if flag.Shorthand != "" {
		text = "-" + flag.Shorthand + ", " + text
	}
	if value, _ := pflag.UnquoteUsage(flag); takesValue(flag) {
		text += " " + strings.ToUpper(value)
	}
	return text
}

func writeDefinitions(w io.Writer, title string, rows []definition) {
	if len(rows) == 0 {
		return
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row.term))
	}
	fmt.Fprintf(w, "\n%s:\n", title)
	for _, row := range rows {
		line := fmt.Sprintf("  %-*s ", width, row.term)
		indent := len(line)
		for word := range strings.FieldsSeq(row.meaning) {
			if len(line) > indent && len(line)+1+len(word) > helpWidth {
				fmt.Fprintln(w, line)
				line = strings.Repeat(" ", indent)
			}
			line += " " + word
		}
		fmt.Fprintln(w, line)
	}
}
