package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A scope is what may follow one subcommand, or none when its name is empty.
type scope struct {
	name  string
	flags []*pflag.Flag
}

// scopes puts the default command last, where a catch-all pattern belongs.
func (a App) scopes() []scope {
	var all []scope
	for _, command := range slices.Concat(a.Commands, []Command{a.Default}) {
		flags, _, _ := command.flags()
		all = append(all, scope{command.Name, visible(flags)})
	}
	return all
}

func (s scope) pattern() string {
	if s.name == "" {
		return "*"
	}
	return s.name
}

func (s scope) spellings() []string {
	var words []string
	for _, flag := range s.flags {
		words = append(words, spelling(flag))
	}
	return words
}

func (a App) writeCompletion(w io.Writer, shell string) {
	switch shell {
	case "bash":
		a.writeBash(w)
	case "zsh":
		a.writeZsh(w)
	case "fish":
		a.writeFish(w)
	case "powershell":
		a.writePowerShell(w)
	}
}

// Each script falls back to file names where it has nothing to offer.

func (a App) writeBash(w io.Writer) {
	fmt.Fprintf(w, "_%s() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case ${COMP_WORDS[1]} in\n", a.Name)
	for _, s := range a.scopes() {
		fmt.Fprintf(w, "  %s)\n    case ${COMP_WORDS[COMP_CWORD-1]} in\n", s.pattern())
		for _, flag := range s.flags {
			if values := flag.Annotations[choices]; values != nil {
				fmt.Fprintf(w, "    %s) words='%s' ;;\n", spelling(flag), strings.Join(values, " "))
			}
		}
		fmt.Fprintf(w, "    *) [[ $word == -* ]] && words='%s' ;;\n    esac ;;\n", strings.Join(s.spellings(), " "))
	}
	fmt.Fprintf(w, `  esac
  local line
  COMPREPLY=()
  while IFS= read -r line; do COMPREPLY+=("$line"); done < <(
    compgen -W "$words" -- "$word"
    if [[ $COMP_CWORD == 1 && $word != -* ]]; then
      compgen -W '%s' -- "$word" && compgen -f -- "$word"
    fi
  )
}
complete -o default -o filenames -F _%s %[2]s
`, strings.Join(a.commandNames(), " "), a.Name)
}

func (a App) writeZsh(w io.Writer) {
	fmt.Fprintf(w, "#compdef %s\n_%[1]s() {\n  case $words[2] in\n", a.Name)
	escape := strings.NewReplacer(`'`, `'\''`, `\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace
	for _, s := range a.scopes() {
		fmt.Fprintf(w, "  %s)\n", s.pattern())
		if s.name == "" {
			fmt.Fprintf(w, "    (( CURRENT == 2 )) && compadd -- %s\n", strings.Join(a.commandNames(), " "))
		}
		fmt.Fprintln(w, `    _arguments \`)
		for _, flag := range s.flags {
			value, usage := pflag.UnquoteUsage(flag)
			action := ""
			if values := flag.Annotations[choices]; values != nil {
				action = ":" + escape(value) + ":(" + strings.Join(values, " ") + ")"
			} else if takesValue(flag) {
				action = ":" + escape(value) + ":_files"
			}
			fmt.Fprintf(w, "      '*%s[%s]%s' \\\n", spelling(flag), escape(usage), action)
		}
		fmt.Fprintln(w, "      '*:file:_files' ;;")
	}
	fmt.Fprintf(w, "  esac\n}\nif [[ $funcstack[1] == _%s ]]; then _%[1]s \"$@\"; else compdef _%[1]s %[1]s; fi\n", a.Name)
}

func (a App) writeFish(w io.Writer) {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	for _, command := range a.Commands {
		fmt.Fprintf(w, "complete -c %s -n __fish_use_subcommand -a %s -d '%s'\n", a.Name, command.Name, escape(command.Summary))
	}
	for _, s := range a.scopes() {
		condition := "__fish_seen_subcommand_from " + s.name
		if s.name == "" {
			condition = "not " + condition + strings.Join(a.commandNames(), " ")
		}
		for _, flag := range s.flags {
			_, usage := pflag.UnquoteUsage(flag)
			fmt.Fprintf(w, "complete -c %s -n '%s' %s -d '%s'\n", a.Name, condition, fishOption(flag), escape(usage))
		}
	}
}

func fishOption(flag *pflag.Flag) string {
	option := "-l " + flag.Name
	if marked(flag, oneDash) {
		option = "-o " + flag.Name
	}
	if flag.Shorthand != "" {
		option += " -s " + flag.Shorthand
	}
	if values := flag.Annotations[choices]; values != nil {
		return option + " -x -a '" + strings.Join(values, " ") + "'"
	}
	if takesValue(flag) {
		return option + " -r"
	}
	return option
}

func (a App) writePowerShell(w io.Writer) {
	list := func(words []string) string { return "@('" + strings.Join(words, "', '") + "')" }
	fmt.Fprintf(w, `Register-ArgumentCompleter -Native -CommandName %s, %[1]s.exe -ScriptBlock {
  param($word, $command, $cursor)
  $before = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $words = if ($before.Count -eq 1 -and $word -notlike '-*') { %s } else {
    switch ("$($before[1])") {
`, a.Name, list(a.commandNames()))
	for _, s := range a.scopes() {
		label := "'" + s.name + "'"
		if s.name == "" {
			label = "default"
		}
		fmt.Fprintf(w, "      %s {\n        switch ($before[-1]) {\n", label)
		for _, flag := range s.flags {
			if values := flag.Annotations[choices]; values != nil {
				fmt.Fprintf(w, "          '%s' { %s }\n", spelling(flag), list(values))
			}
		}
		fmt.Fprintf(w, "          default { if ($word -like '-*') { %s } }\n        }\n      }\n", list(s.spellings()))
	}
	fmt.Fprintln(w, "    }\n  }\n  $words | Where-Object { $_ -and $_.StartsWith($word) }\n}")
}
