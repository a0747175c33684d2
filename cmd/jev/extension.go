package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"jev/cmd/internal/cli"
	"jev/internal/browser"
	"jev/internal/browser/relay"
	"jev/internal/fault"
)

const extensionHelp = `The extension is in %s

  1. Open chrome://extensions, switch on Developer mode, press "Load unpacked" and choose that folder.
  2. On a tab where you are signed in, click the extension and press "Lend this tab".
  3. Run a command there: jev observe --my-tab

Run this again, and reload the extension, after you move or upgrade jev.
`

func (a *app) extensionCommand() *cobra.Command {
	var folder string
	var profiles []string
	install := &cobra.Command{
		Use: "install", Short: "Write the browser extension to a folder, and say how to load it", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.installExtension(folder, profiles) },
	}
	install.Flags().StringVar(&folder, "dir", "", "write it to this `DIR` (default: extension under JEV_HOME)")
	install.Flags().StringArrayVar(&profiles, "profile", nil, "also serve a browser that is started with this --user-data-dir `DIR` (repeats)")
	host := &cobra.Command{
		Use: "host FOLDER", Short: "Connect a lent tab to jev; the browser starts this", Args: cobra.ExactArgs(1), Hidden: true,
		RunE: func(command *cobra.Command, args []string) error {
			ended := make(chan error, 1)
			go func() { ended <- relay.Host(args[0], a.stdin, a.stdout) }()
			select {
			case err := <-ended:
				return err
			case <-command.Context().Done():
				return nil
			}
		},
	}
	command := &cobra.Command{Use: "extension", Short: "Lend jev a tab of your own browser"}
	command.AddCommand(install, host)
	return command
}

func (a *app) installExtension(folder string, profiles []string) error {
	profiles = append(profiles, browser.EverydayProfiles()...)
	folder, err := filepath.Abs(cmp.Or(folder, filepath.Join(a.home(), "extension")))
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err == nil {
		err = relay.Install(folder, []string{program, "extension", "host", cli.Env(a.getenv).LentFolder()}, profiles)
	}
	if err != nil {
		return fault.New(fault.StorageError, "the extension cannot be installed: %v", err).WithHint("give --dir a folder that you can write to")
	}
	if len(profiles) == 0 && runtime.GOOS != "windows" {
		fmt.Fprintln(a.stderr, "No browser's data was found. Start Chrome, Chromium, Edge or Brave once, or give --profile, and run this again.")
	}
	if a.json {
		return a.printJSON(map[string]any{"folder": folder, "id": relay.ExtensionID(), "profiles": append([]string{}, profiles...)})
	}
	_, err = fmt.Fprintf(a.stdout, extensionHelp, folder)
	return err
}
