// Package cli is the command line of a portal's users, on package client.
//
// Results go to standard output, and progress and notes to standard error. All text passes through
// a printer, which keeps control characters from the terminal.
package cli

import (
	"context"
	"reflect"

	"github.com/alecthomas/kong"
)

// Commands is the users' command line.
type Commands struct {
	Login       loginCommand       `cmd:"" help:"Check a portal's URL and a token, and store them."`
	Logout      logoutCommand      `cmd:"" help:"Forget the stored token."`
	Apply       applyCommand       `cmd:"" help:"Create or update the resources of files, as one request."`
	Get         getCommand         `cmd:"" help:"List resources. With -o, in a form that can be applied again."`
	Describe    describeCommand    `cmd:"" help:"Show all about a resource or a request."`
	Delete      deleteCommand      `cmd:"" help:"Delete resources, by name, by label or those of files."`
	Import      importCommand      `cmd:"" help:"Adopt something that exists in the cloud."`
	Action      actionCommand      `cmd:"" help:"Run an action, such as stop or repair, on resources by name or label."`
	Connect     connectCommand     `cmd:"" help:"Print the ssh line of a server, or its block for ~/.ssh/config."`
	Diagnose    diagnoseCommand    `cmd:"" help:"Say why SSH to a server may fail."`
	Inventory   inventoryCommand   `cmd:"" help:"Print the team's servers as an Ansible inventory."`
	Upgrade     upgradeCommand     `cmd:"" help:"Move an environment to its blueprint's newest version, after showing the plan."`
	Credentials credentialsCommand `cmd:"" help:"Print a resource's secrets."`
	SSHKeys     sshKeysCommand     `cmd:"" name:"ssh-keys" help:"List, add and delete a person's saved SSH keys."`
	Webhooks    webhooksCommand    `cmd:"" help:"Manage the team's webhooks, and see their deliveries."`
	Catalog     catalogCommand     `cmd:"" help:"List the blueprints, or show one."`
	Usage       usageCommand       `cmd:"" help:"Report use over time, as a table or CSV."`
	Requests    requestsCommand    `cmd:"" help:"List requests, newest first."`
	Wait        waitCommand        `cmd:"" help:"Follow a request to its end."`
	Watch       watchCommand       `cmd:"" help:"Print events as they happen."`
	Cancel      cancelCommand      `cmd:"" help:"Stop a request."`
	Retry       retryCommand       `cmd:"" help:"Go on from where a request failed or was cancelled."`
	Admin       adminCommand       `cmd:"" help:"For the portal's admins."`
	Completion  completionCommand  `cmd:"" help:"Print the script that completes commands, flags and names in a shell."`
	Help        helpCommand        `cmd:"" hidden:""`
	Complete    completeCommand    `cmd:"" hidden:"" passthrough:""`
}

// Parsing says how Commands is parsed. It goes after any kong.DefaultEnvars.
func Parsing() []kong.Option {
	return []kong.Option{
		kong.BindTo(context.Background(), (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.PostBuild(dropImpliedVariables),
	}
}

// dropImpliedVariables leaves our flags only the variables that their tags name. A stray
// SLIPWAY_CASCADE or SLIPWAY_YES must not make a command destroy more than it says.
func dropImpliedVariables(parser *kong.Kong) error {
	for _, command := range parser.Model.Leaves(false) {
		if command.Target.Type().PkgPath() != reflect.TypeFor[Commands]().PkgPath() {
			continue
		}
		for _, flag := range command.Flags {
			if !flag.Tag.Has("env") {
				flag.Envs, flag.Tag.Envs = nil, nil
			}
		}
	}
	return nil
}
