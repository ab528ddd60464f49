package main

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/windtunnel/windtunnel/internal/version"
)

const exitCodes = "Exit codes: 0 fine, 1 the input or the result is bad, 2 wrong usage or a missing file.\n"

func printHelp(w io.Writer) {
	fmt.Fprint(w, "wtgen turns production traces into Wind Tunnel tests, and saved runs into reports.\n\n")
	fmt.Fprint(w, "Usage:\n  go tool wtgen COMMAND [flags] [files]\n\nCommands:\n")
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, c := range commands {
		fmt.Fprintf(table, "  %s\t%s\n", c.name, c.summary)
	}
	_ = table.Flush() // there is nowhere left to report a failed write
	fmt.Fprint(w, "\nExamples:\n")
	for _, c := range commands {
		if len(c.examples) > 0 {
			fmt.Fprintf(w, "  %s\n", c.examples[0])
		}
	}
	fmt.Fprint(w, "\nFlags take one dash or two, and may stand before or after file names.\n")
	fmt.Fprint(w, "\"wtgen COMMAND --help\" lists a command's flags.\n"+exitCodes)
}

func (c command) usage() string { return strings.TrimSpace("wtgen " + c.name + " " + c.synopsis) }

func (c command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "%s.\n\nUsage:\n  %s\n", c.summary, c.usage())
	if c.details != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.details))
	}
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	heading := "\nFlags:\n"
	flags.VisitAll(func(f *flag.Flag) {
		value, text := flag.UnquoteUsage(f)
		if f.DefValue != "" && f.DefValue != "false" && f.DefValue != "0" && f.DefValue != "0s" {
			text += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(table, "%s  --%s %s\t%s\n", heading, f.Name, value, text)
		heading = ""
	})
	_ = table.Flush() // there is nowhere left to report a failed write
	if len(c.examples) > 0 {
		fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	}
	fmt.Fprint(w, "\n"+exitCodes)
}

var versionCommand = command{
	name:    "version",
	summary: "Print the version of Wind Tunnel",
	setup: func(*flag.FlagSet) action {
		return func(args []string, stdout, _ io.Writer) error {
			if len(args) > 0 {
				return usagef("unexpected argument %q", args[0])
			}
			_, err := fmt.Fprintln(stdout, "wtgen", version.String())
			return err
		}
	},
}
