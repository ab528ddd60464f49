package browser

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// A group is a process group for one browser, with a folder for all that the browser writes.
//
// Its leader is a shell that kills the group when its input closes. The browser
// therefore ends with the tests even if they panic, time out or are interrupted.
type group struct {
	dir      string
	leader   *exec.Cmd
	lifeline io.Closer
}

func newGroup() (*group, error) {
	dir, err := os.MkdirTemp("", "browser")
	if err != nil {
		return nil, err
	}
	g := &group{dir: dir, leader: exec.Command("sh", "-c", `read -r _; kill -s KILL -- "-$$"`)}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = g.leader.StdinPipe(); err == nil {
		err = g.leader.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return g, nil
}

// start starts a program in the group, and waits until its output matches ready.
// It returns the text that matched the pattern's first pair of parentheses.
func (g *group) start(cmd *exec.Cmd, ready *regexp.Regexp) (string, error) {
	log, err := os.Create(filepath.Join(g.dir, "output.log"))
	if err != nil {
		return "", err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = cmd.Environ()
	for _, name := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		cmd.Env = append(cmd.Env, name+"="+g.dir)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	timeout := time.After(commandTimeout)
	for {
		var problem string
		select {
		case err := <-exited:
			problem = fmt.Sprintf("ended before it was ready (error: %v)", err)
		case <-timeout:
			problem = fmt.Sprintf("was not ready within %v", commandTimeout)
		case <-time.After(pollInterval):
		}
		output, err := os.ReadFile(log.Name())
		if err != nil {
			return "", err
		}
		if problem != "" {
			return "", fmt.Errorf("%s %s:\n%s", cmd.Path, problem, output)
		}
		if match := ready.FindSubmatch(output); match != nil {
			return string(match[1]), nil
		}
	}
}

// stop kills the group and removes its folder.
func (g *group) stop() error {
	g.lifeline.Close()
	_ = g.leader.Wait() // The leader kills itself too, so this is always an error.
	// A process that is still dying may write one more file.
	return eventually(func() error { return os.RemoveAll(g.dir) })
}
