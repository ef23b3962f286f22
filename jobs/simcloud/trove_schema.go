package simcloud

import (
	"regexp"
	"slices"
)

var schemaName = regexp.MustCompile(`^[\w-]+[\s?#@]*[\w-]+$`)

// A schema is what Trove calls a database of an instance.
type schemaInput struct {
	Name         string
	CharacterSet string `json:"character_set"`
	Collate      string
}

func schemaView(name string) object { return object{"name": name} }

func (d *database) addSchemas(inputs []schemaInput) error {
	names := slices.Clone(d.Schemas)
	for _, in := range inputs {
		if !schemaName.MatchString(in.Name) || len(in.Name) > 64 || slices.Contains([]string{"mysql", "information_schema", "performance_schema", "sys"}, in.Name) {
			return badRequest("'%s' is not a valid database name.", in.Name)
		}
		if slices.Contains(names, in.Name) {
			return badRequest("A database with the name %q already exists.", in.Name)
		}
		names = append(names, in.Name)
	}
	slices.Sort(names)
	d.Schemas = names
	return nil
}

func createSchemas(c *call, d *database) (any, error) {
	in, err := decode[[]schemaInput](c, "databases")
	if err != nil {
		return nil, err
	}
	return nil, d.addSchemas(in)
}

func listSchemas(c *call, d *database) (any, error) {
	return trovePage(c, "databases", "name", mapped(d.Schemas, schemaView)), nil
}

func deleteSchema(c *call, d *database) (any, error) {
	i := slices.Index(d.Schemas, c.PathValue("name"))
	if i < 0 {
		return nil, notFound("Database %s cannot be found on the instance.", c.PathValue("name"))
	}
	d.Schemas = slices.Delete(d.Schemas, i, i+1)
	return nil, nil
}
