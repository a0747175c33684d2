package relay

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// hostName is what the extension asks the browser to start.
const hostName = "jev.relay"

//go:embed extension
var files embed.FS

type extensionManifest struct {
	Version string
	// Key is a public key, which fixes the extension's id wherever its folder is.
	Key []byte
}

func manifest() (m extensionManifest) {
	text, _ := files.ReadFile("extension/manifest.json")
	_ = json.Unmarshal(text, &m)
	return m
}

// ExtensionID is the start of the key's hash, in Chromium's digits a to p.
func ExtensionID() string {
	hash := sha256.Sum256(manifest().Key)
	return strings.Map(func(digit rune) rune {
		return 'a' + rune(strings.IndexRune("0123456789abcdef", digit))
	}, hex.EncodeToString(hash[:16]))
}

// Install writes the extension to a folder, over an earlier one, and lets it start
// command as its host in the browsers that keep their data in these profile folders.
func Install(folder string, command, profiles []string) error {
	unpacked, _ := fs.Sub(files, "extension")
	err := fs.WalkDir(unpacked, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := fs.ReadFile(unpacked, name)
		return write(filepath.Join(folder, name), content, 0o600)
	})
	if err != nil {
		return err
	}
	script, text := launcher(command)
	script = filepath.Join(folder, script)
	if err := write(script, []byte(text), 0o700); err != nil {
		return err
	}
	host, _ := json.MarshalIndent(map[string]any{
		"name": hostName, "description": "Connects a lent tab to jev", "path": script, "type": "stdio",
		"allowed_origins": []string{"chrome-extension://" + ExtensionID() + "/"},
	}, "", "  ")
	if runtime.GOOS == "windows" {
		return registerOnWindows(filepath.Join(folder, hostName+".json"), host)
	}
	for _, profile := range profiles {
		err = errors.Join(err, write(filepath.Join(profile, "NativeMessagingHosts", hostName+".json"), host, 0o600))
	}
	return err
}

// launcher is a script that runs command, since a host's manifest takes no arguments.
func launcher(command []string) (name, text string) {
	var words []string
	if runtime.GOOS == "windows" {
		for _, word := range command {
			words = append(words, `"`+strings.ReplaceAll(word, "%", "%%")+`"`)
		}
		return "host.bat", "@chcp 65001 >nul\r\n@" + strings.Join(words, " ") + "\r\n"
	}
	for _, word := range command {
		words = append(words, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return "host.sh", "#!/bin/sh\nexec " + strings.Join(words, " ") + "\n"
}

// registerOnWindows uses Chrome's key, which Chromium, Edge and Brave also read.
func registerOnWindows(path string, host []byte) error {
	if err := write(path, host, 0o600); err != nil {
		return err
	}
	key := `HKCU\Software\Google\Chrome\NativeMessagingHosts\` + hostName
	return exec.Command("reg", "add", key, "/ve", "/t", "REG_SZ", "/d", path, "/f").Run()
}

func write(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}
