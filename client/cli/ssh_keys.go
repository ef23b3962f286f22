package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

type sshKeysCommand struct {
	List   listSSHKeysCommand  `cmd:"" default:"withargs" help:"List saved SSH keys, the last used first."`
	Add    addSSHKeysCommand   `cmd:"" help:"Save the public keys of a file."`
	Delete deleteSSHKeyCommand `cmd:"" help:"Delete a saved SSH key. Servers that have it keep it."`
}

// holding is the flag that says whose keys are meant.
type holding struct {
	User string `placeholder:"NAME" help:"Whose keys. Needed with a team's token, which is no person."`
}

type listSSHKeysCommand struct {
	holding
	formatting
	connection
}

func (c *listSSHKeysCommand) Run(ctx context.Context, s *session) error {
	keys, err := client.Collect(s.SSHKeys(ctx, c.User))
	if err != nil {
		return err
	}
	return s.printSSHKeys(c.formatting, keys)
}

func (s *session) printSSHKeys(f formatting, keys []*client.SSHKey) error {
	if !f.asText() {
		return s.out.data(f.Output, items(keys))
	}
	s.list("No SSH key is saved.", []string{"NAME", "TYPE", "FINGERPRINT", "LAST USED"}, each(keys, func(k *client.SSHKey) []string {
		return []string{k.Name, k.Type, k.Fingerprint, lastUse(k.UsedAt)}
	}))
	return nil
}

type addSSHKeysCommand struct {
	File string `arg:"" help:"A file such as ~/.ssh/id_ed25519.pub or authorized_keys, or - for standard input."`
	Name string `help:"What to call it; its comment unless set."`
	holding
	formatting
	connection
}

// Run reads the file here, so that a private key never leaves this machine.
func (c *addSSHKeysCommand) Run(ctx context.Context, s *session) error {
	file, err := readFile(c.File)
	if err != nil {
		return err
	}
	keys, err := spec.ParseSSHKeys(string(file.Content))
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	} else if len(keys) == 0 {
		return fmt.Errorf("%s is empty", file.Name)
	}
	saved, err := s.SaveSSHKeys(ctx, c.User, c.Name, strings.Join(each(keys, spec.PublicKey.String), "\n"))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(keys, func(k spec.PublicKey) bool { return k.Restricted }) {
		s.notes.line("Options such as from= and command= are not kept.")
	}
	return s.printSSHKeys(c.formatting, saved)
}

type deleteSSHKeyCommand struct {
	Key string `arg:"" help:"Its name, fingerprint or ID."`
	holding
	connection
}

func (c *deleteSSHKeyCommand) Run(ctx context.Context, s *session) error {
	keys, err := client.Collect(s.SSHKeys(ctx, c.User))
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(k *client.SSHKey) bool { return !slices.Contains([]string{k.Name, k.Fingerprint, k.ID}, c.Key) })
	switch {
	case len(keys) == 0:
		return fmt.Errorf("no saved key has the name, fingerprint or ID %q; `slipway ssh-keys` lists them", c.Key)
	case len(keys) > 1:
		return fmt.Errorf("%d keys are called %q; give the fingerprint of one: %s", len(keys), c.Key,
			enumerate(each(keys, func(k *client.SSHKey) string { return k.Fingerprint })))
	}
	if err := s.DeleteSSHKey(ctx, keys[0].ID); err != nil {
		return err
	}
	s.notes.line("Deleted %s (%s). Servers that have it keep it.", keys[0].Name, keys[0].Fingerprint)
	return nil
}
