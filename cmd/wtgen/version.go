package main

import (
	"flag"
	"fmt"
	"io"

	"github.com/windtunnel/windtunnel/internal/version"
)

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
