package runtimes

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A program is what starts an agent: a line for the shell, or else a name and its arguments.
type program struct {
	line string
	args []string
}

func (p program) String() string { return p.line + strings.Join(p.args, " ") }

// A launch is a program with all that it is given for one agent, be it a command or a service.
type launch struct {
	program // with its paths anchored
	setup   windtunnel.Setup
	env     []string
	scratch string    // holds the work folders, and the files that the environment names
	unnamed []setting // the settings that the program does not name, which the agent must read itself
}

// newLaunch writes the files that the program is to read. The caller removes them.
func newLaunch(p program, setup windtunnel.Setup) (*launch, error) {
	if strings.TrimSpace(p.String()) == "" {
		return nil, errors.New("the command is empty")
	}
	scratch, err := disk.AgentFolder()
	if err != nil {
		return nil, err
	}
	l := &launch{program: p, setup: setup, scratch: scratch}
	if err := l.configure(); err != nil {
		return nil, errors.Join(err, l.remove())
	}
	return l, nil
}

func (l *launch) configure() error {
	settings, settingsErr := l.applySettings()
	tools, toolsErr := toolsEnv(l.setup, l.scratch)
	here, err := os.Getwd()
	if err := errors.Join(settingsErr, toolsErr, err); err != nil {
		return err
	}
	root := disk.ModuleRoot()
	l.env = slices.Concat(os.Environ(), settings, modelEnv(l.setup.Model), proxyEnv(), tools, []string{"WT_PACKAGE_DIR=" + here, "WT_MODULE_DIR=" + root})
	paths := anchorer{shellSyntax: systemShell(), bases: []string{here, root}, scratch: l.scratch, seeded: l.setup.WorkDir}
	if l.line, l.args = paths.anchor(l.line), paths.anchorArgs(l.args); len(paths.pythonPath) > 0 {
		pythonPath := slices.Concat(paths.pythonPath, filepath.SplitList(os.Getenv("PYTHONPATH")))
		l.env = append(l.env, "PYTHONPATH="+strings.Join(pythonPath, string(filepath.ListSeparator)))
	}
	if paths.leaves && l.setup.WorkDir != "" && !usesVariable(l.line, "WT_WORK_DIR") {
		return errors.New("the line leaves the work folder, so the agent would change your own files, where no check sees it; take the cd out, or hand the agent $WT_WORK_DIR")
	}
	return paths.err
}

// newWorkDir returns the folder with the scenario's files, or else a new and empty one.
func (l *launch) newWorkDir() (string, error) {
	if l.setup.WorkDir != "" {
		return l.setup.WorkDir, nil
	}
	return os.MkdirTemp(l.scratch, "work-")
}

var ourVariable = regexp.MustCompile(`\$(?:WT_\w+|\{WT_\w+\})`)

// command returns the program, ready to run in a work folder with some more variables.
func (l *launch) command(work string, more ...string) machine.Command {
	env := slices.Concat(l.env, more, []string{"PWD=" + work, "WT_WORK_DIR=" + work})
	args := slices.Clone(l.args)
	for i, arg := range args { // no shell is there to do this
		args[i] = ourVariable.ReplaceAllStringFunc(arg, func(word string) string {
			name := strings.Trim(word, "${}")
			if !slices.Contains(machine.Variables, name) {
				return word
			}
			for _, entry := range slices.Backward(env) {
				if value, ok := strings.CutPrefix(entry, name+"="); ok {
					return value
				}
			}
			return ""
		})
	}
	return machine.Command{Line: l.line, Args: args, Dir: work, Env: env}
}

func (l *launch) remove() error { return disk.RemoveFolder(l.scratch) }

// isUnderway reports whether the agent has reached the tools or heard from the model in this trial.
func isUnderway(setup windtunnel.Setup) bool { return setup.Underway != nil && setup.Underway() }
