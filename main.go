// Slipway is a self-service portal for OpenStack.
package main

import (
	"github.com/alecthomas/kong"

	"github.com/slipway-portal/slipway/client/cli"
	"github.com/slipway-portal/slipway/server"
)

type commands struct {
	Server server.Commands `embed:"" group:"Run a portal:"`
	Client cli.Commands    `embed:"" group:"Use a portal:"`
}

func main() {
	command := kong.Parse(new(commands), append(server.Parsing(), cli.Parsing()...)...)
	cli.Exit(command, command.Run())
}
