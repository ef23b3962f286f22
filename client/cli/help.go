package cli

import "github.com/alecthomas/kong"

// helpCommand is for those who write `help get`, as other tools have it.
type helpCommand struct {
	Command []string `arg:"" optional:""`
}

func (c *helpCommand) Run(parsed *kong.Context) error {
	_, err := parsed.Parse(append(c.Command, "--help")) // it prints, and exits
	return err
}
