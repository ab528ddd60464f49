//go:build unix

package machine

import (
	"crypto/rand"
	"os/exec"
	"syscall"
)

func shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// start puts cmd in a new process group. The group's leader waits on a pipe from
// this process, and so kills the group even if this process is killed outright.
func start(cmd *exec.Cmd) (kill func(), err error) {
	leader := shell(`trap '' HUP INT TERM; read _; kill -s KILL 0`)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	group, mark := leader.Process.Pid, "WT_TREE_"+rand.Text()+"=1"
	kill = func() {
		killStrays(group, mark)
		_ = syscall.Kill(-group, syscall.SIGKILL) // the id is ours until the leader is reaped
		_ = leader.Wait()
	}
	cmd.Env = append(cmd.Environ(), mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
