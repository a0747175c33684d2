package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"jev/internal/fault"
)

// ExplainUsage has a command tree word its own complaints about flags and arguments.
func ExplainUsage(command *cobra.Command) {
	command.SetFlagErrorFunc(flagError)
	if command.HasSubCommands() && !command.Runnable() {
		command.Args = cobra.NoArgs
		command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
	if valid := command.Args; valid != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if valid(command, args) == nil {
				return nil
			}
			return argumentError(command, args)
		}
	}
	for _, child := range command.Commands() {
		ExplainUsage(child)
	}
}

func usage(command *cobra.Command) string { return strings.TrimSuffix(command.UseLine(), " [flags]") }

func argumentError(command *cobra.Command, args []string) error {
	path := command.CommandPath()
	switch {
	case len(args) == 0:
		return fault.New(fault.BadInput, "%s lacks an argument", path).WithHint("write %s", usage(command))
	case !command.HasSubCommands():
		// The words are not repeated: they may be the rest of a value that is secret.
		return fault.New(fault.BadInput, "%s has the wrong number of arguments (%d)", path, len(args)).
			WithHint("write %s, and put a value that has spaces between quotes", usage(command))
	}
	unknown := fault.New(fault.BadInput, "%s has no command %q", path, args[0])
	command.SuggestionsMinimumDistance = 2
	if near := command.SuggestionsFor(args[0]); near != nil {
		return unknown.WithHint("did you mean %s %s?", path, near[0])
	}
	return unknown
}

func flagError(command *cobra.Command, err error) error {
	if missing, is := errors.AsType[*pflag.NotExistError](err); is {
		dashes := "--"
		if missing.GetSpecifiedShortnames() != "" {
			dashes = "-"
		}
		return fault.New(fault.BadInput, "%s has no flag %s%s", command.CommandPath(), dashes, missing.GetSpecifiedName())
	}
	if bare, is := errors.AsType[*pflag.ValueRequiredError](err); is {
		_, meaning := pflag.UnquoteUsage(bare.GetFlag())
		return fault.New(fault.BadInput, "--%s needs a value", bare.GetFlag().Name).WithHint("--%s: %s", bare.GetFlag().Name, meaning)
	}
	if invalid, is := errors.AsType[*pflag.InvalidValueError](err); is {
		return fault.New(fault.BadInput, "--%s cannot be %.60q", invalid.GetFlag().Name, invalid.GetValue()).WithHint("%s", valueHint(invalid))
	}
	return fault.New(fault.BadInput, "a flag is not written as --NAME VALUE")
}

func valueHint(invalid *pflag.InvalidValueError) string {
	kind := invalid.GetFlag().Value.Type()
	_, notNumber := errors.AsType[*strconv.NumError](invalid)
	switch {
	case kind == "bool":
		return "give it with no value"
	case notNumber && strings.HasPrefix(kind, "float"):
		return "give a number, such as 0.5"
	case notNumber:
		return "give a whole number"
	case strings.HasSuffix(kind, "Slice"):
		return "give words with commas between them"
	}
	return invalid.Unwrap().Error()
}

// NotTogether refuses a flag beside any of the others.
func NotTogether(command *cobra.Command, flag string, others ...string) error {
	for _, other := range others {
		if command.Flags().Changed(flag) && command.Flags().Changed(other) {
			return fault.New(fault.BadInput, "--%s and --%s cannot be used together", flag, other).WithHint("leave one out")
		}
	}
	return nil
}
