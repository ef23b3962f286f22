package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/client"
)

// readingTime is how long the portal gets to read a project.
const readingTime = 2 * time.Minute

type importCommand struct {
	Name string `arg:"" optional:"" help:"The name that it is to have in the team."`
	ID   string `arg:"" optional:"" name:"cloud-id" help:"Its ID in the cloud."`
	List bool   `help:"List what can be imported. With -o, as a file that imports it all."`
	changing
}

// Validate is called by the parser.
func (c *importCommand) Validate() error {
	if c.List && c.Name != "" || !c.List && c.ID == "" {
		return errors.New("give either a name and a cloud ID, or --list")
	}
	return nil
}

func (c *importCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	// An import gets its spec from the portal's last reading of the project, and this renews that.
	reading, cancel := context.WithTimeout(ctx, readingTime)
	defer cancel()
	found, err := team.Importable(reading)
	switch {
	case reading.Err() != nil:
		return fmt.Errorf("the portal has not read the project within %v: try again when the cloud answers", readingTime)
	case err != nil:
		return err
	case !c.List:
		return c.submit(ctx, s, client.Order{Resources: []client.Definition{{Name: c.Name, Import: c.ID}}})
	case !c.asText():
		return s.out.data(c.Output, map[string]any{"resources": found})
	}
	s.list("There is nothing to import.", []string{"NAME", "KIND", "CLOUD ID"},
		each(found, func(d client.Definition) []string { return []string{d.Name, string(d.Kind), d.Import} }))
	return nil
}
