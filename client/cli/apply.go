package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// maxFileBytes is well above what a portal takes. It is the portal that refuses a file, in its own
// words; this only keeps a disk image out of memory.
const maxFileBytes = 8 << 20

type applyCommand struct {
	Files        []string `name:"file" short:"f" required:"" sep:"none" placeholder:"FILE" help:"A request file in YAML or JSON, or - for standard input; repeatable."`
	AllowReplace bool     `help:"Let an update destroy data or an address."`
	OnFailure    *string  `enum:"keep,rollback" placeholder:"keep|rollback" help:"Whether what was done before a failure stays, as it does unless set, or is undone."`
	changing
}

func (c *applyCommand) Run(ctx context.Context, s *session) error {
	files, err := readFiles(c.Files)
	if err != nil {
		return err
	}
	order := client.Order{Files: files, Options: client.Options{AllowReplace: c.AllowReplace}}
	if c.OnFailure != nil {
		order.OnFailure = *c.OnFailure
	}
	return c.submit(ctx, s, order)
}

type deleteCommand struct {
	Names   []string `arg:"" optional:"" name:"name" complete:"resource" help:"The resources to delete, perhaps after the kind that they must be."`
	Files   []string `name:"file" short:"f" sep:"none" placeholder:"FILE" help:"Delete the resources of a request file, or of - for standard input; repeatable."`
	Cascade bool     `help:"Also delete the resources that use these."`
	Keep    bool     `help:"Forget the resources, and leave their objects in the cloud."`
	selecting
	changing
}

// Validate is called by the parser.
func (c *deleteCommand) Validate() error {
	if min(len(c.Names), 1)+min(len(c.Files), 1)+min(len(c.Label), 1) != 1 {
		return errors.New("give either names or -f FILE or -l LABEL")
	}
	return nil
}

func (c *deleteCommand) Run(ctx context.Context, s *session) error {
	files, err := readFiles(c.Files)
	if err != nil {
		return err
	}
	kind, names, err := c.kindAndNames(ctx, s)
	if err != nil {
		return err
	}
	return c.submit(ctx, s, client.Order{
		Action: client.ActionDelete, Files: files, Options: client.Options{Cascade: c.Cascade, Keep: c.Keep},
		Resources: each(names, func(name string) client.Definition { return client.Definition{Name: name, Kind: kind} }),
	})
}

// kindAndNames reads `delete volume web` as kubectl's users mean it, so that a server named web is refused.
func (c *deleteCommand) kindAndNames(ctx context.Context, s *session) (spec.Kind, []string, error) {
	if len(c.Label) > 0 {
		resources, err := c.selected(ctx, s)
		return "", each(resources, nameOf), err
	}
	if len(c.Names) < 2 || spec.New(spec.Kind(c.Names[0])) == nil {
		return "", c.Names, nil
	}
	team, err := s.team(ctx)
	if err == nil {
		_, err = team.Resource(ctx, c.Names[0])
	}
	if client.IsGone(err) {
		return spec.Kind(c.Names[0]), c.Names[1:], nil
	}
	return "", c.Names, err
}

// readFiles does not look into the files: the portal knows their encodings and formats.
func readFiles(paths []string) (files []client.File, err error) {
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return nil, fmt.Errorf("-f %s is given twice", path)
		}
		file, err := readFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func readFile(path string) (file client.File, err error) {
	source, name := os.Stdin, "standard input"
	if path != "-" {
		if source, err = os.Open(path); err != nil { //nolint:gosec // the user's own path
			return file, err
		}
		defer source.Close()
		name = path
	}
	content, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if len(content) > maxFileBytes {
		err = fmt.Errorf("%s is too large for a request file", name)
	}
	return client.File{Name: name, Content: content}, err
}
