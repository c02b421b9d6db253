package main

import "github.com/spf13/cobra"

// strictHelp refuses a word that names no command. Cobra answers one with a page of
// help and success, after "help", after a flag, or below a group such as "completion".
type strictHelp struct {
	refusal error // cobra gives a help function no way to return it
}

// newStrictHelp installs the checks on a root that has its commands and its output.
func newStrictHelp(root *cobra.Command) *strictHelp {
	// Until these flags exist, cobra takes the word after one for its value.
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()

	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "help" {
			cmd.Args = oneTopic
		}
	}

	h, show := new(strictHelp), root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd.HasSubCommands() {
			h.refusal = cobra.NoArgs(cmd, cmd.Flags().Args())
		}
		if h.refusal == nil {
			show(cmd, args)
		}
	})
	return h
}

// oneTopic accepts the path of a command, and nothing after it.
func oneTopic(help *cobra.Command, args []string) error {
	topic, rest, err := help.Root().Find(args)
	if err != nil {
		return err
	}
	return cobra.NoArgs(topic, rest)
}
