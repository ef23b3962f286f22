package simcloud

import (
	"maps"
	"slices"
	"strings"
)

type databaseUser struct {
	Password digest
	Schemas  []string
}

type databaseUserInput struct {
	Name, Password string
	Host           string        // every user may come from anywhere
	Schemas        []schemaInput `json:"databases"`
}

// DatabaseAdmits reports whether a user and a password would open a database of a Trove instance.
func (c *Cloud) DatabaseAdmits(instance, user, password, database string) (admits bool) {
	c.edit(func(s *state) {
		if d, ok := s.databases.get(instance); ok && d.Status == databaseActive {
			u := d.Users[user]
			admits = u.Password.matches(password) && slices.Contains(u.Schemas, database) && slices.Contains(d.Schemas, database)
		}
	})
	return admits
}

func (d *database) addUsers(c *call, inputs []databaseUserInput) error {
	const maxName = 16
	users := maps.Clone(d.Users)
	for _, in := range inputs {
		_, exists := users[in.Name]
		switch {
		case in.Name == "" || in.Password == "":
			return badRequest("Validation error: a user's 'name' and 'password' are required properties")
		case len(in.Name) > maxName:
			return badRequest("User name '%s' is too long. Max length = %d.", in.Name, maxName)
		case in.Name == "root" || in.Name == "os_admin" || strings.ContainsAny(in.Name+in.Password, "'\";`,/\\"):
			return badRequest("'%s' is not a valid user name, or its password is not a valid password.", in.Name)
		case exists:
			return badRequest("A user with the name %q already exists.", in.Name)
		}
		users[in.Name] = databaseUser{c.digest(in.Password), mapped(in.Schemas, func(s schemaInput) string { return s.Name })}
	}
	d.Users = users
	return nil
}

func createDatabaseUsers(c *call, d *database) (any, error) {
	in, err := decode[[]databaseUserInput](c, "users")
	if err != nil {
		return nil, err
	}
	return nil, d.addUsers(c, in)
}

func changePasswords(c *call, d *database) (any, error) {
	in, err := decode[[]databaseUserInput](c, "users")
	if err != nil {
		return nil, err
	}
	users := maps.Clone(d.Users)
	for _, change := range in {
		if _, err := d.user(change.Name); err != nil {
			return nil, err
		}
		users[change.Name] = databaseUser{c.digest(change.Password), users[change.Name].Schemas}
	}
	d.Users = users
	return nil, nil
}

func (d *database) user(name string) (object, error) {
	u, ok := d.Users[name]
	if !ok {
		return nil, notFound("User %s cannot be found on the instance.", name)
	}
	return object{"name": name, "host": "%", "databases": mapped(u.Schemas, schemaView)}, nil
}

func listDatabaseUsers(c *call, d *database) (any, error) {
	return trovePage(c, "users", "name", mapped(slices.Sorted(maps.Keys(d.Users)), func(name string) object {
		view, _ := d.user(name) // it is there
		return view
	})), nil
}

func showDatabaseUser(c *call, d *database) (any, error) {
	view, err := d.user(c.PathValue("name"))
	return object{"user": view}, err
}

func deleteDatabaseUser(c *call, d *database) (any, error) {
	_, err := d.user(c.PathValue("name"))
	delete(d.Users, c.PathValue("name"))
	return nil, err
}
