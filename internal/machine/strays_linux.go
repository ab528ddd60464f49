package machine

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// killStrays kills the tree's processes that left its group, as daemons and the
// children of many frameworks do. They are known by their parent, or by the mark
// that they inherited in their environment. Each is stopped first, so that it
// can neither start another nor orphan one unseen.
func killStrays(group int, mark string) {
	leader, ok := inspect(group)
	if !ok {
		return
	}
	_ = syscall.Kill(-group, syscall.SIGSTOP)
	tree := map[int]bool{}
	for grew := true; grew; {
		grew = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil || tree[pid] {
				continue
			}
			p, ok := inspect(pid)
			if ok && p.started >= leader.started && (p.group == group || tree[p.parent] || marked(pid, mark)) {
				_ = syscall.Kill(pid, syscall.SIGSTOP)
				tree[pid], grew = true, true
			}
		}
	}
	for pid := range tree {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

type process struct{ parent, group, started int }

// inspect reads /proc/<pid>/stat, whose fields proc(5) numbers from 1.
func inspect(pid int) (process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])) // from the third on
	if err != nil || len(fields) < 20 {
		return process{}, false
	}
	field := func(number int) int { n, _ := strconv.Atoi(fields[number-3]); return n }
	return process{parent: field(4), group: field(5), started: field(22)}, true
}

func marked(pid int, mark string) bool {
	environ, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(environ, []byte(mark))
}
