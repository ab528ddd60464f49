package runtimes

import (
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
	expands: "$`",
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
	// folderFlags are followed by a folder, even one that is named like a word.
	folderFlags = []string{"cd", "pushd", "-C", "--directory", "--project", "--prefix"}
)

// An anchorer makes a command line mean in the work folder what it would have
// meant where the user wrote it.
type anchorer struct {
	shellSyntax
	bases   []string // the package's folder, then the module's root
	scratch string   // where it may put a script
}

// anchor returns the line with each word that names an existing file made
// absolute, and the folders in which "python -m" must look. It leaves alone what
// output is sent to, and all that follows a cd.
func (a anchorer) anchor(line string) (anchored string, pythonPath []string, err error) {
	var words []string // of the simple command so far, less its assignments
	var previous string
	var moved bool
	anchored = a.token.ReplaceAllStringFunc(line, func(token string) string {
		after := previous
		previous = token
		if operator.MatchString(token) {
			moved = moved || token == "<<"
			if !strings.ContainsAny(token, "<>") {
				words = nil
			}
			return token
		}
		prefix := valuePrefix.FindString(token)
		if prefix == "" || len(words) > 0 {
			words = append(words, token)
		}
		if moved || strings.HasSuffix(after, ">") && operator.MatchString(after) {
			return token
		}
		moved = after == "cd" || after == "pushd" || after == "-C" && words[0] == "go"
		name := a.unquote(token[len(prefix):])
		switch {
		case strings.ContainsAny(token, a.expands):
		case after == "go" && token == "run":
			var run string
			run, err = a.goRun()
			return run
		case after == "-m" && slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, "python") }):
			top, _, _ := strings.Cut(name, ".")
			for _, candidate := range []string{top, top + ".py"} {
				if path, info := a.find(candidate); info != nil {
					pythonPath = append(pythonPath, filepath.Dir(path))
				}
			}
		default:
			if path, info := a.find(name); info != nil && readsAsPath(name, info, after, len(words), prefix != "") {
				return prefix + a.quote(path)
			}
		}
		return token
	})
	return anchored, pythonPath, err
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

func (a anchorer) find(name string) (string, os.FileInfo) {
	if name == "" || filepath.IsAbs(name) {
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

// goRun returns what stands for "run" after "go". The go command must build in
// the module, and the program still has to start in the work folder.
func (a anchorer) goRun() (string, error) {
	script := filepath.Join(a.scratch, "enter"+a.enterExt)
	via := strings.TrimSpace(a.enterVia + " '" + script + "'") // the go command splits this, and knows single quotes
	return "-C " + a.quote(a.bases[0]) + " run -exec " + a.quote(via), os.WriteFile(script, []byte(a.enter+"\n"), 0o600)
}
