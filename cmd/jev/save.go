package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
	"jev/internal/secret"
	"jev/macros"
)

// saveFlag is the name under which to keep a run that succeeds.
type saveFlag string

func (f *saveFlag) register(command *cobra.Command) {
	command.Flags().StringVar((*string)(f), "save", "", "if it succeeds, keep the steps as the macro `NAME`")
}

// checkSave refuses, before anything is done, a name or a store that would lose the run.
func (a *app) checkSave(ctx context.Context, name saveFlag) error {
	if name == "" {
		return nil
	}
	if err := macros.CheckName(string(name)); err != nil {
		return err
	}
	return a.withStore(ctx, func(store *macros.Store) error { return store.CheckWritable(ctx) })
}

func (a *app) withStore(ctx context.Context, use func(*macros.Store) error) error {
	store, err := macros.OpenStore(ctx, a.home())
	if err != nil {
		return err
	}
	defer store.Close()
	return use(store)
}

// recorded runs work, and saves its steps if there is a name and it ends done.
func (a *app) recorded(ctx context.Context, session *agent.Session, name saveFlag, goal string, secrets *inputFlags, work func() agent.Result) agent.Result {
	if name == "" {
		return work()
	}
	session.StartRecording()
	result := work()
	draft, err := session.StopRecording(string(name), goal)
	switch {
	case result.Status != agent.Done:
		fmt.Fprintln(a.stderr, "no macro was saved, since the run did not succeed")
	case fault.Is(err, fault.Ambiguous):
		a.notSaved(&result, draft.Macro, err)
	case err != nil:
		printLines(a.stderr, "no macro was saved: "+agent.Failure(err).Error.Message)
	default:
		a.save(ctx, draft, secrets, &result)
	}
	return result
}

// save stores a draft and notes it in the result. The page's work is done either way, and a failure says so.
func (a *app) save(ctx context.Context, draft macros.Draft, flags *inputFlags, result *agent.Result) {
	var saved macros.Saved
	ctx = context.WithoutCancel(ctx)
	err := a.withStore(ctx, func(store *macros.Store) (err error) {
		saved, err = store.Save(ctx, draft.Macro)
		return err
	})
	if err != nil {
		a.notSaved(result, draft.Macro, err)
		return
	}
	for _, warning := range draft.Warnings {
		printLines(a.stderr, "warning: "+warning)
	}
	command := a.replayCommand(saved.Macro, draft.Values, flags, result.Approved)
	result.Saved = &agent.Saved{Name: saved.Macro.Name, Version: saved.Version, Command: command}
}

func (a *app) notSaved(result *agent.Result, macro macros.Macro, err error) {
	err = macros.KeepUnsaved(a.home(), macro, err)
	result.Status, result.Error = agent.Failed, new(*agent.Failure(err).Error)
	result.Error.Message = "the steps were done, but the macro was not saved: " + result.Error.Message
}

func (a *app) printSaved(saved *agent.Saved) {
	if saved != nil {
		printLines(a.stdout, fmt.Sprintf("saved %s as version %d; replay it with\n  %s", saved.Name, saved.Version, saved.Command))
	}
}

// replayCommand is a command line for a POSIX shell.
func (a *app) replayCommand(macro macros.Macro, values map[string]string, flags *inputFlags, approved []string) string {
	words := []string{"jev", "macro", "run", macro.Name}
	tokens := tokensIn(macro, values)
	for _, name := range macro.ParamNames() {
		value, known := values[name]
		if !known || slices.Contains(tokens, value) || secret.HoldsToken(value) {
			value = "VALUE"
		}
		words = append(words, "--param", name+"="+value)
	}
	secrets := macro.Secrets
	if flags.setup != "" {
		secrets = flags.WithGivenSecrets(secrets)
	}
	words = append(words, flags.SecretWords(secrets)...)
	for _, glob := range approved {
		words = append(words, "--approve", withoutTokens(glob))
	}
	words = append(words, accessWords(a.command)...)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// withoutTokens puts a wildcard in the place of each token, if the text is an address.
func withoutTokens(text string) string {
	return secret.ReplaceTokens(text, func(_, _ string) (string, bool) { return "*", true })
}

// tokensIn lists the tokens that the values put into a macro's addresses.
func tokensIn(macro macros.Macro, values map[string]string) (tokens []string) {
	addresses := []string{macro.URL}
	act.Walk(macro.Ops(), func(_ string, op *act.Op) { addresses = append(addresses, op.URL) })
	for _, address := range addresses {
		secret.ReplaceTokens(macros.Filler(values)(address), func(_, token string) (string, bool) {
			tokens = append(tokens, token)
			return "", false
		})
	}
	return tokens
}

// accessFlags are those that signed a run in, or let it reach its site or run its ops.
var accessFlags = []string{
	"session", "profile", "storage-state", "cdp-url", "tab", "my-tab", "setup", "ca-cert", "ignore-https-errors", "allow-js",
}

// accessWords repeats the access flags that a command was given.
func accessWords(command *cobra.Command) (words []string) {
	for _, name := range accessFlags {
		flag := command.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		value := flag.Value.String()
		switch {
		case flag.Value.Type() == "bool":
			if value == "true" {
				words = append(words, "--"+name)
			}
		// These two may hold a password, which is not printed.
		case name == "setup" && !strings.HasPrefix(value, "@"):
			words = append(words, "--setup", "OPS")
		case name == "cdp-url" && strings.ContainsAny(value, "?@"):
			words = append(words, "--cdp-url", "URL")
		default:
			words = append(words, "--"+name, value)
		}
	}
	return words
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
