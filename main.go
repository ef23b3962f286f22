// Slipway is a self-service portal for OpenStack.
package main

import (
	"github.com/alecthomas/kong"

	"github.com/slipway-portal/slipway/server"
)

func main() {
	command := kong.Parse(new(server.Commands), server.Parsing()...)
	command.FatalIfErrorf(command.Run())
}
