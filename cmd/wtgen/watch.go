package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/report"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var watchCommand = command{
	name:     "watch",
	synopsis: "[--runs DIR]... [--idle DURATION] [--serve[=ADDRESS] [--base LABEL | --baseline FILE]]",
	summary:  "Follow a run while it goes on",
	details: `
It shows progress, pass rates, cost and the time left, and each failure as it comes.
It redraws on a terminal, and prints lines anywhere else. It waits for a folder that is
not there yet, runs until it is interrupted, and exits with 0 whatever the verdicts.`,
	examples: []string{
		"go tool wtgen watch",
		"go tool wtgen watch --serve --base main",
		"go tool wtgen watch --idle 30s",
	},
	setup: func(flags *flag.FlagSet) action {
		from, base := newFolderFlags(flags), newBaseFlags(flags)
		var serve serveFlag
		flags.Var(&serve, "serve", "also serve the report on a free port of 127.0.0.1, or with =ADDRESS on that one of loopback")
		idle := flags.Duration("idle", 0, "end once the folder has held a run, and nothing has run for this `DURATION`")
		return func(args []string, stdout, _ io.Writer) error {
			if serve != "" && len(args) > 0 && strings.Contains(args[0], ":") {
				serve, args = serveFlag(args[0]), args[1:]
			}
			if err := from.prepare(args); err != nil {
				return err
			}
			w := &watcher{from: from, idle: *idle, screen: newScreen(stdout)}
			runs, err := w.scan()
			if err != nil {
				return err
			}
			switch w.live.Options, err = base.options(runs, ""); {
			case err != nil:
				return err
			case serve == "" && (base.label != "" || base.path != ""):
				return usagef("a base is for the page, and needs --serve")
			case *idle < 0:
				return usagef("--idle is %v; it must be a time such as 30s", *idle)
			}
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			news := w.live.Update(runs)
			if serve != "" {
				address, shutDown, err := serve.start(ctx, &w.live)
				if err != nil {
					return err
				}
				defer shutDown()
				fmt.Fprintf(stdout, "The report is at %s\n", address)
			}
			fmt.Fprintf(stdout, "Watching %s\n", display.Line(display.Name(strings.Join(from.dirs, ", ")), 2000))
			return w.follow(ctx, news)
		}
	},
}

// A watcher reads the runs again and again, and shows what has happened.
type watcher struct {
	from   *sourceFlags
	idle   time.Duration
	screen screen

	scanner store.Scanner
	live    report.Live
	warned  map[string]bool
	sawRun  bool
}

func (w *watcher) scan() (store.Runs, error) {
	runs, err := w.scanner.Scan(w.from.dirs...)
	w.sawRun = w.sawRun || len(runs.Batches) > 0
	return w.from.priced(runs), err
}

// follow shows the first news, and then any more until ctx ends or the runs are idle.
func (w *watcher) follow(ctx context.Context, news []string) error {
	const shortestPause = 500 * time.Millisecond
	pause, lastActive, last := shortestPause, time.Now(), false
	for {
		progress, running := w.live.Progress()
		if running || len(news) > 0 || !w.sawRun {
			lastActive = time.Now()
		}
		if w.screen.show(news, progress, last); last {
			return nil
		}
		select {
		case <-ctx.Done():
			last = true
		case <-time.After(pause):
			last = w.idle > 0 && time.Since(lastActive) > w.idle+pause
		}
		began := time.Now()
		runs, err := w.scan()
		if err != nil {
			return err
		}
		news = append(w.unreadable(runs), w.live.Update(runs)...)
		if last { // a batch's bad end is told only when it has been seen twice
			news = append(news, w.live.Update(runs)...)
		}
		pause = max(shortestPause, 5*time.Since(began)) // the run needs the machine more than its watcher does
	}
}

// unreadable has a line for each file that cannot be read, once.
func (w *watcher) unreadable(runs store.Runs) (lines []string) {
	known := w.warned
	w.warned = map[string]bool{}
	for _, problem := range runs.Unreadable {
		if w.warned[problem.Error()] = true; !known[problem.Error()] {
			lines = append(lines, unreadableWarning(problem))
		}
	}
	return lines
}
