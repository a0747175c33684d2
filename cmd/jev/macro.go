package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"jev/internal/fault"
	"jev/macros"
	"jev/observe"
)

func (a *app) macroCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "macro",
		Short: "Replay, record and manage saved paths",
		Example: `  jev run --url https://example.org/invite --goal 'Invite kim@example.org' --save invite
  jev macro run invite --param email=lee@example.org`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		a.macroRunCommand(), a.macroRecordCommand(), a.macroListCommand(), a.macroInspectCommand(),
		a.macroEditCommand(), a.macroExportCommand(), a.macroImportCommand(), a.macroRestoreCommand(), a.macroDeleteCommand(),
	)
	return command
}

// onMacro makes a command whose first argument names a macro in the store.
func (a *app) onMacro(use, short string, run func(ctx context.Context, store *macros.Store, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")), ValidArgsFunction: a.completeMacro,
		RunE: func(command *cobra.Command, args []string) error {
			return a.withStore(command.Context(), func(store *macros.Store) error { return run(command.Context(), store, args) })
		},
	}
}

func (a *app) completeMacro(command *cobra.Command, args []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
	if _, err := os.Stat(a.home()); len(args) > 0 || err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if macros.IsPath(prefix) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	_ = a.withStore(command.Context(), func(store *macros.Store) error {
		all, err := store.List(command.Context())
		for _, saved := range all {
			if strings.HasPrefix(saved.Macro.Name, prefix) {
				names = append(names, saved.Macro.Name)
			}
		}
		return err
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}

func versionFlag(command *cobra.Command, version *int) *cobra.Command {
	command.Flags().IntVar(version, "version", 0, "use this version (default: the newest)")
	return command
}

// listed is a line of `jev macro list --json`.
type listed struct {
	Name    string    `json:"name"`
	Version int       `json:"version"`
	Saved   time.Time `json:"saved"`
	Steps   int       `json:"steps"`
	Params  []string  `json:"params"`
	Secrets []string  `json:"secrets"`
	URL     string    `json:"url"`
	Goal    string    `json:"goal"`
}

func listing(saved macros.Saved) listed {
	m := saved.Macro
	return listed{m.Name, saved.Version, saved.Time, len(m.Steps), append([]string{}, m.ParamNames()...), append([]string{}, m.Secrets...), m.URL, m.Goal}
}

func (a *app) macroListCommand() *cobra.Command {
	command := a.onMacro("list", "List the saved macros", func(ctx context.Context, store *macros.Store, _ []string) error {
		all, err := store.List(ctx)
		if err != nil {
			return err
		}
		lines := []listed{}
		for _, saved := range all {
			lines = append(lines, listing(saved))
		}
		if a.json {
			return a.printJSON(lines)
		}
		if len(all) == 0 {
			fmt.Fprintln(a.stderr, "no macros yet: add --save NAME to jev run or jev act")
			return nil
		}
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tVERSION\tSTEPS\tPARAMS\tSAVED\tSTART")
		for _, l := range lines {
			fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%s\n", l.Name, l.Version, l.Steps, strings.Join(l.Params, ","),
				l.Saved.Local().Format(time.DateOnly), observe.Printable(observe.Clip(l.URL, 60)))
		}
		return table.Flush()
	})
	command.ValidArgsFunction = cobra.NoFileCompletions
	return command
}

func (a *app) macroInspectCommand() *cobra.Command {
	var version int
	return versionFlag(a.onMacro("inspect NAME", "Show a macro's steps and versions", func(ctx context.Context, store *macros.Store, args []string) error {
		saved, err := store.Load(ctx, args[0], version)
		if err != nil {
			return err
		}
		versions, err := store.Versions(ctx, args[0])
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(struct {
				macros.Macro
				Version  int       `json:"version"`
				Versions int       `json:"versions"`
				Saved    time.Time `json:"saved"`
			}{saved.Macro, saved.Version, len(versions), saved.Time})
		}
		text := fmt.Sprintf("%s, version %d\n%sreplay: %s\nversions:\n", args[0], saved.Version, saved.Macro.Describe(), a.replayCommand(saved.Macro, nil, &inputFlags{}, nil))
		for _, one := range versions {
			text += fmt.Sprintf("  %d  %s  %s\n", one.Version, one.Time.Local().Format(time.DateTime), count(len(one.Macro.Steps), "step"))
		}
		printLines(a.stdout, text)
		return nil
	}), &version)
}

func (a *app) macroExportCommand() *cobra.Command {
	var version int
	var schema, asYAML bool
	command := a.onMacro("export NAME", "Print a macro as JSON or YAML", func(ctx context.Context, store *macros.Store, args []string) error {
		saved, err := store.Load(ctx, args[0], version)
		if err != nil {
			return err
		}
		export := saved.Macro.Export
		if asYAML {
			export = saved.Macro.ExportYAML
		}
		file, err := export()
		if err == nil {
			_, err = a.stdout.Write(file)
		}
		return err
	})
	export := command.RunE
	command.Example, command.Args = "  jev macro export invite > invite.json", cobra.MaximumNArgs(1)
	command.RunE = func(command *cobra.Command, args []string) error {
		if schema {
			_, err := fmt.Fprint(a.stdout, macros.Schema())
			return err
		}
		if len(args) == 0 {
			return fault.New(fault.BadInput, "jev macro export lacks an argument").WithHint("give a macro's name, or --schema")
		}
		return export(command, args)
	}
	command.Flags().BoolVar(&asYAML, "yaml", false, "print YAML, which jev macro run takes by its path")
	command.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of the format instead")
	return versionFlag(command, &version)
}

func (a *app) macroImportCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use: "import FILE...", Short: "Add macros from exports or from jev-ultrafast-mcp's files; - is standard input", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			return a.importMacros(command.Context(), paths, name)
		},
	}
	command.Flags().StringVar(&name, "name", "", "save it under this name instead of its own")
	return command
}

// importMacros reads all of the files before it saves any.
func (a *app) importMacros(ctx context.Context, paths []string, name string) error {
	if name != "" && len(paths) > 1 {
		return fault.New(fault.BadInput, "--name is for one file").WithHint("import the files one by one")
	}
	var all []macros.Macro
	for _, path := range paths {
		macro, err := a.readMacro(path)
		if err != nil {
			return err
		}
		if name != "" {
			macro.Name = name
		}
		if macro.Name == "" {
			return fault.New(fault.BadInput, "the macro in %s has no name", path).WithHint("give it one with --name")
		}
		all = append(all, macro)
	}
	return a.withStore(ctx, func(store *macros.Store) error { return a.saveAll(ctx, store, all...) })
}

func (a *app) readMacro(path string) (macros.Macro, error) {
	if path == "-" {
		return macros.Import(a.stdin)
	}
	return macros.ReadFile(path)
}

func (a *app) saveAll(ctx context.Context, store *macros.Store, all ...macros.Macro) error {
	var lines []listed
	for _, macro := range all {
		saved, err := store.Save(ctx, macro)
		if err != nil {
			return err
		}
		if lines = append(lines, listing(saved)); !a.json {
			fmt.Fprintf(a.stdout, "saved %s as version %d\n", macro.Name, saved.Version)
		}
	}
	if a.json {
		return a.printJSON(lines)
	}
	return nil
}

func (a *app) macroRestoreCommand() *cobra.Command {
	return a.onMacro("restore NAME VERSION", "Make an earlier version the newest", func(ctx context.Context, store *macros.Store, args []string) error {
		version, err := strconv.Atoi(args[1])
		if err != nil || version < 1 {
			return fault.New(fault.BadInput, "%q is not a version", args[1]).WithHint("jev macro inspect lists them")
		}
		saved, err := store.Load(ctx, args[0], version)
		if err != nil {
			return err
		}
		return a.saveAll(ctx, store, saved.Macro)
	})
}

func (a *app) macroDeleteCommand() *cobra.Command {
	return a.onMacro("delete NAME", "Delete a macro and all of its versions", func(ctx context.Context, store *macros.Store, args []string) error {
		if err := store.Delete(ctx, args[0]); err != nil {
			return err
		}
		if a.json {
			return a.printJSON(map[string]string{"deleted": args[0]})
		}
		fmt.Fprintln(a.stdout, "deleted", args[0])
		return nil
	})
}
