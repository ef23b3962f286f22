package server

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

type blueprintCommand struct {
	Check blueprintCheckCommand `cmd:"" help:"Find the mistakes in blueprints, with their lines."`
	Show  blueprintShowCommand  `cmd:"" help:"Print a built-in blueprint, to start one of your own from."`
}

type blueprintCheckCommand struct {
	Paths []string `arg:"" name:"path" env:"-" help:"Files, or folders of them."`
}

func (c *blueprintCheckCommand) Run() error { return checkBlueprints(os.Stdout, c.Paths) }

func checkBlueprints(out io.Writer, paths []string) error {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := blueprint.FilesIn(path)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fmt.Errorf("%s has no .yaml or .yml file", path)
		}
		files = append(files, found...)
	}
	var faulty []string
	for _, file := range files {
		if b, err := blueprint.ReadFile(file); err != nil {
			faulty = append(faulty, file)
			fmt.Fprintln(out, err)
		} else {
			fmt.Fprintf(out, "%s: ok, version %s\n", file, b.Version)
		}
	}
	if len(faulty) > 0 {
		return errors.New("cannot use " + models.Enumerate(faulty, 5))
	}
	return nil
}

type blueprintShowCommand struct {
	Name string `arg:"" env:"-" help:"Such as workstation."`
}

func (c *blueprintShowCommand) Run() error {
	b := blueprint.Builtin()[c.Name]
	if b == nil {
		return fmt.Errorf("there is no built-in blueprint %q%s", c.Name, infra.Suggest(c.Name, slices.Sorted(maps.Keys(blueprint.Builtin()))))
	}
	_, err := os.Stdout.Write(b.Source)
	return err
}

// catalog is nil for the built-in one.
func (s *Settings) catalog() (catalog blueprint.Catalog, err error) {
	if s.Blueprints != "" {
		if catalog, err = blueprint.Load(s.Blueprints); err != nil {
			err = fmt.Errorf("--blueprints:\n%w", err)
		}
	}
	return catalog, err
}
