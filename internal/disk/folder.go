package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// AgentFolder makes a temporary folder for an agent. A replay knows such a folder by
// its name, and lets it differ from the recorded one.
func AgentFolder() (string, error) { return os.MkdirTemp("", "windtunnel-agent-") }

// AgentFolderName matches the name of a folder that [AgentFolder] has made, with that of a command's working folder in it.
var AgentFolderName = regexp.MustCompile(`windtunnel-agent-\d+([/\\]+work-\d+)?`)

// RemoveFolder also removes what an agent made read-only, as package caches do.
func RemoveFolder(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what stays in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
