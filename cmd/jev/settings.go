package main

import "jev/cmd/internal/cli"

func (a *app) home() string { return cli.Env(a.getenv).Home() }

// Short names for what nearly every command uses.
type (
	duration = cli.Duration
	exitCode = cli.ExitCode
)

var (
	exitCodes  = cli.ExitCodes
	printLines = cli.PrintLines
	readFile   = cli.ReadFile
	splitList  = cli.SplitList
)
