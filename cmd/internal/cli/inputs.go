package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
	"jev/internal/placeholder"
)

// InputFlags give values and approvals to a command that acts.
type InputFlags struct {
	Params, Secrets                []string
	totps, origins, approve, files []string
}

// RegisterValues adds the flags that say what to do.
func (f *InputFlags) RegisterValues(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.Params, "param", nil, "fill {{NAME}}, as `NAME=VALUE` (repeats)")
	flags.StringArrayVar(&f.approve, "approve", nil, "let the gate pass controls whose name matches this `GLOB` (repeats)")
}

// RegisterAccess adds the flags that hand over what is on this machine.
func (f *InputFlags) RegisterAccess(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.Secrets, "secret", nil, "type {{NAME}} from a variable and never show it, as `NAME=ENV_VAR` (repeats)")
	flags.StringArrayVar(&f.totps, "totp", nil, "as --secret, for the key of one-time codes: `NAME=ENV_VAR` (repeats)")
	flags.StringArrayVar(&f.origins, "secret-origin", nil, "let secrets also be typed on this `ORIGIN`, or one secret with NAME=ORIGIN (repeats)")
	flags.StringArrayVar(&f.files, "file", nil, "offer this `PATH` for uploading (repeats)")
}

// Resolve reads the flags, and the variables that they name.
func (f *InputFlags) Resolve(env Env) (in agent.Inputs, err error) {
	in = agent.Inputs{Params: map[string]string{}, Approve: f.approve}
	for _, param := range f.Params {
		name, value, ok := strings.Cut(param, "=")
		if _, twice := in.Params[name]; !ok || twice {
			return in, fault.New(fault.BadInput, "--param %s is not NAME=VALUE, or is given twice", name).WithHint("write it like --param city=Oslo")
		}
		in.Params[name] = value
	}
	for i, given := range slices.Concat(f.Secrets, f.totps) {
		// The message leaves out what follows the name, which may be the secret itself.
		name, variable, ok := strings.Cut(given, "=")
		if !ok || env(variable) == "" {
			return in, fault.New(fault.BadInput, "secret %d does not name an environment variable that is set", i+1).
				WithHint("export MY_PASSWORD=…, then give --secret PASSWORD=MY_PASSWORD")
		}
		in.Secrets = append(in.Secrets, agent.Secret{Name: name, Value: env(variable), TOTP: i >= len(f.Secrets), Origins: f.OriginsFor(name)})
	}
	in.Files, err = existingPaths(f.files)
	return in, err
}

// WithGivenSecrets adds the names of the secrets that these flags gave.
func (f *InputFlags) WithGivenSecrets(names []string) []string {
	names = slices.Clone(names)
	for _, given := range slices.Concat(f.Secrets, f.totps) {
		name, _, _ := strings.Cut(given, "=")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// SecretWords returns the words of a command line that give the named secrets as these flags did.
func (f *InputFlags) SecretWords(names []string) (words []string) {
	for _, name := range names {
		gives := func(flag string) bool { return strings.HasPrefix(flag, name+"=") }
		if i := slices.IndexFunc(f.totps, gives); i >= 0 {
			words = append(words, "--totp", f.totps[i])
		} else if i := slices.IndexFunc(f.Secrets, gives); i >= 0 {
			words = append(words, "--secret", f.Secrets[i])
		} else {
			words = append(words, "--secret", name+"="+strings.ToUpper(name))
		}
	}
	for _, origin := range f.origins {
		words = append(words, "--secret-origin", origin)
	}
	return words
}

// OriginsFor picks the origins that are for every secret, and those written NAME=ORIGIN for this one.
func (f *InputFlags) OriginsFor(name string) (origins []string) {
	for _, origin := range f.origins {
		if owner, rest, named := strings.Cut(origin, "="); !named || !placeholder.ValidName(owner) {
			origins = append(origins, origin)
		} else if owner == name {
			origins = append(origins, rest)
		}
	}
	return origins
}
