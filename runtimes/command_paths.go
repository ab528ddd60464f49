package runtimes

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A shellSyntax is what anchoring needs to know of the system's shell.
type shellSyntax struct {
	token    *regexp.Regexp // an operator or a word
	expands  string         // characters that make a word more than its text
	unquote  func(string) string
	quote    func(string) string
	enter    string // a script that runs its arguments in the work folder
	enterExt string
	enterVia string // what runs that script
}

var shellQuoting = regexp.MustCompile(`'([^']*)'|"([^"]*)"|\\(.)`)

var posixShell = shellSyntax{
	token:   regexp.MustCompile(`\d*[<>][<>&|]?|[;&|()\n]|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\(?s:.)|[^\s;&|()<>'"\\])+`),
	expands: "$`*?",
	unquote: func(word string) string { return shellQuoting.ReplaceAllString(word, "$1$2$3") },
	quote:   func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" },
	enter:   `cd "$WT_WORK_DIR" && exec "$@"`, enterExt: ".sh", enterVia: "/bin/sh",
}

var windowsShell = shellSyntax{
	token:   regexp.MustCompile(`\d*[<>][>&]?|[&|()\n]|(?:"[^"]*"|[^\s&|()<>"])+`),
	expands: "%^",
	unquote: func(word string) string { return strings.ReplaceAll(word, `"`, "") },
	quote:   func(text string) string { return `"` + text + `"` },
	enter:   `@cd /d "%WT_WORK_DIR%" && %*`, enterExt: ".cmd",
}

func systemShell() shellSyntax {
	if runtime.GOOS == "windows" {
		return windowsShell
	}
	return posixShell
}

var (
	operator = regexp.MustCompile(`^(\d*[<>]|[;&|()\n]$)`)
	// valuePrefix is the start of NAME=value or --flag=value.
	valuePrefix = regexp.MustCompile(`^[\w-]+=`)
	// searchPath is the start of an assignment such as PYTHONPATH=src:lib.
	searchPath = regexp.MustCompile(`^[A-Z_]*PATH=$`)
	// substitution is a command whose output becomes part of a word.
	substitution = regexp.MustCompile(`\$\([^()]*\)`)
	// leadingFolder is the plain start of a word that the shell goes on to expand.
	leadingFolder = regexp.MustCompile(`^("?)([\w.-][\w./-]*/)`)
	// folderFlags are followed by a folder, even one that is named like a word.
	folderFlags = []string{"cd", "pushd", "-C", "--directory", "--project", "--prefix", "--app-dir"}
)

// An anchorer makes the relative paths in a command line absolute ("anchors"
// them), so that the line still finds its files when it runs in the work folder.
type anchorer struct {
	shellSyntax
	bases   []string // the package's folder, then the module's root
	scratch string   // where it may put a script
	seeded  string   // the work folder, if it has a scenario's files, whose paths are left alone

	pythonPath []string // the folders in which Python must look for a module
	written    []string // the files that output is sent to, in the work folder
	leaves     bool     // the line goes to a folder outside the work folder
	err        error
}

// anchor returns the line with each word that names an existing file made
// absolute. It leaves alone what output is sent to, and all that follows a cd.
func (a *anchorer) anchor(line string) string {
	var words []string // of the simple command so far, less its assignments
	var previous string
	var moved bool
	return a.token.ReplaceAllStringFunc(line, func(token string) string {
		after := previous
		previous = token
		if operator.MatchString(token) {
			moved = moved || token == "<<"
			if !strings.ContainsAny(token, "<>") {
				words = nil
			}
			return token
		}
		if !valuePrefix.MatchString(token) || len(words) > 0 {
			words = append(words, token)
		}
		if strings.HasSuffix(after, ">") && operator.MatchString(after) {
			a.written = append(a.written, filepath.Clean(a.unquote(token)))
			return token
		}
		if moved {
			return token
		}
		moved = after == "cd" || after == "pushd" || after == "-C" && words[0] == "go"
		anchored := a.word(token, after, words)
		a.leaves = a.leaves || moved && words[0] != "go" && (anchored != token || strings.IndexAny(a.unquote(token), `/\~$%`) == 0)
		return anchored
	})
}

// anchorArgs is [anchorer.anchor] for a program and its arguments, in which nothing is special.
func (a *anchorer) anchorArgs(args []string) (anchored []string) {
	var after string
	for i, arg := range args {
		prefix := valuePrefix.FindString(arg)
		name := arg[len(prefix):]
		path, info := a.find(name)
		switch {
		case i == 1 && after == "go" && arg == "run":
			anchored = append(anchored, "-C", a.bases[0], "run", "-exec", a.enterWorkDir())
		case a.noteModule(name, after, args[:i]):
			anchored = append(anchored, arg)
		case info != nil && readsAsPath(name, info, after, i+1, prefix != ""):
			anchored = append(anchored, prefix+path)
		default:
			anchored = append(anchored, arg)
		}
		after = arg
	}
	return anchored
}

// appModule is how uvicorn and its like name an application, as in desk.server:app.
var appModule = regexp.MustCompile(`^[A-Za-z_][\w.]*:[A-Za-z_][\w.]*(\(\))?$`)

// noteModule reports whether a word names a Python module, and notes the folder in which Python must look for it.
func (a *anchorer) noteModule(name, after string, words []string) bool {
	among := func(programs ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool {
			return slices.ContainsFunc(programs, func(p string) bool { return strings.Contains(w, p) })
		})
	}
	isModule := after == "-m" && among("python")
	isApp := appModule.MatchString(name) && among("uvicorn", "gunicorn", "hypercorn", "granian", "waitress", "daphne") || after == "--app" && among("flask") && !strings.HasSuffix(name, ".py")
	if !isModule && !isApp {
		return false
	}
	top := name[:strings.IndexAny(name+".", ".:")]
	for _, candidate := range []string{top, top + ".py"} {
		if path, info := a.find(candidate); info != nil {
			a.pythonPath = append(a.pythonPath, filepath.Dir(path))
		}
	}
	return true
}

// word anchors one word, given the token before it and its command so far.
func (a *anchorer) word(token, after string, words []string) string {
	prefix := valuePrefix.FindString(token)
	value := token[len(prefix):]
	name := a.unquote(value)
	switch {
	case searchPath.MatchString(prefix):
		return prefix + a.folders(value)
	case strings.ContainsAny(value, a.expands):
		return prefix + a.expansion(value)
	case after == "go" && token == "run":
		return "-C " + a.quote(a.bases[0]) + " run -exec " + a.quote(a.enterWorkDir())
	case a.noteModule(name, after, words):
	default:
		if path, info := a.find(name); info != nil && readsAsPath(name, info, after, len(words), prefix != "") {
			return prefix + a.quote(path)
		}
	}
	return token
}

// folders anchors each entry of a search path.
func (a *anchorer) folders(list string) string {
	const separator = string(filepath.ListSeparator)
	var around string // the double quotes that hold the whole list, if any do
	if strings.Count(list, `"`) == 2 && list[0] == '"' && list[len(list)-1] == '"' {
		around, list = `"`, list[1:len(list)-1]
	}
	entries := strings.Split(list, separator)
	for i, entry := range entries {
		if path, info := a.find(a.unquote(entry)); info != nil {
			entries[i] = around + a.quote(path) + around
		}
	}
	return around + strings.Join(entries, separator) + around
}

// expansion anchors the folder at the start of a word such as bin/$NAME or
// tools/*.json, and the command in one such as "$(cat prompt.txt)".
func (a *anchorer) expansion(word string) string {
	if strings.HasPrefix(word, `"`) {
		word = substitution.ReplaceAllStringFunc(word, a.anchor)
	}
	if m := leadingFolder.FindStringSubmatch(word); m != nil {
		if path, info := a.find(m[2]); info != nil {
			return a.quote(path) + m[1] + word[len(m[0]):]
		}
	}
	return word
}

// readsAsPath tells a path from a plain word, such as a subcommand, that happens
// to be a file's name. Position counts the command's own name as 1.
func readsAsPath(name string, info os.FileInfo, after string, position int, isValue bool) bool {
	switch {
	case strings.ContainsAny(name, "/"+string(filepath.Separator)) || after == "<" || slices.Contains(folderFlags, after):
		return true
	case name == "." || name == "..":
		return false
	case position == 1 && !isValue: // a Unix shell looks that up on PATH
		return runtime.GOOS == "windows" && !info.IsDir()
	}
	return strings.Contains(name, ".") || position == 2 && !isValue && !info.IsDir()
}

func (a *anchorer) find(name string) (string, os.FileInfo) {
	if name == "" || filepath.IsAbs(name) || slices.Contains(a.written, filepath.Clean(name)) {
		return "", nil
	}
	if _, err := os.Lstat(filepath.Join(a.seeded, name)); a.seeded != "" && err == nil && filepath.IsLocal(name) && name != "." {
		return "", nil
	}
	for _, base := range a.bases {
		for _, ext := range []string{"", ".exe"} {
			path := filepath.Join(base, name)
			if info, err := os.Stat(path + ext); err == nil && (ext == "" || runtime.GOOS == "windows") {
				if strings.HasSuffix(name, "/") {
					path += string(filepath.Separator)
				}
				return path, info
			}
		}
	}
	return "", nil
}

// enterWorkDir returns the -exec of "go run". The go command must build in
// the module, and the program still has to start in the work folder.
func (a *anchorer) enterWorkDir() string {
	script := filepath.Join(a.scratch, "enter"+a.enterExt)
	via := strings.TrimSpace(a.enterVia + " '" + script + "'") // the go command splits this, and knows single quotes
	a.err = errors.Join(a.err, os.WriteFile(script, []byte(a.enter+"\n"), 0o600))
	return via
}
