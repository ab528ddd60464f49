package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"
)

// A screen shows a watch's news, which stay, and its progress, which is soon out of date.
type screen interface {
	show(news, progress []string, last bool)
}

func newScreen(stdout io.Writer) screen {
	if term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == "" {
		return &terminal{out: stdout, size: func() (width, height int) {
			width, height, _ = term.GetSize(int(os.Stdout.Fd())) // 0 is taken for the usual size
			return width, height
		}}
	}
	return &logScreen{out: stdout, began: time.Now()}
}

// A terminal redraws the progress below the news.
type terminal struct {
	out   io.Writer
	size  func() (width, height int)
	drawn []string
}

func (t *terminal) show(news, progress []string, last bool) {
	const (
		upAndErase = "\x1b[%dF\x1b[J"
		// A line with wide characters could still wrap, and take more rows than are erased.
		noWrap, wrap            = "\x1b[?7l", "\x1b[?7h"
		usualWidth, usualHeight = 80, 24
	)
	if len(progress) == 0 && !last {
		progress = []string{"Nothing is running yet."}
	}
	width, height := t.size()
	if room := max(2, cmp.Or(height, usualHeight)-2); len(progress) > room {
		progress = append(slices.Clip(progress[:room-1]), fmt.Sprintf("and %d more", len(progress)-room+1))
	}
	progress, width = slices.Clone(progress), cmp.Or(width, usualWidth)
	for i, line := range progress {
		if letters := []rune(line); len(letters) > width {
			progress[i] = string(letters[:width-1]) + "…"
		}
	}
	if len(news) == 0 && slices.Equal(progress, t.drawn) {
		return
	}
	var frame strings.Builder
	if len(t.drawn) > 0 {
		fmt.Fprintf(&frame, upAndErase, len(t.drawn)+1)
	}
	if frame.WriteString(lines(news)); len(progress) > 0 {
		frame.WriteString(noWrap + "\n" + lines(progress) + wrap)
	}
	fmt.Fprint(t.out, frame.String())
	t.drawn = progress
}

// A logScreen only adds lines. It repeats the progress less often as a run gets longer.
type logScreen struct {
	out          io.Writer
	began, shown time.Time
	printed      []string
}

func (l *logScreen) show(news, progress []string, last bool) {
	fmt.Fprint(l.out, lines(news))
	pause := min(30*time.Second, time.Since(l.began)/10)
	if !slices.Equal(progress, l.printed) && (last || time.Since(l.shown) >= pause) {
		fmt.Fprint(l.out, lines(progress))
		l.printed, l.shown = progress, time.Now()
	}
}

func lines(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return strings.Join(texts, "\n") + "\n"
}
