package simcloud

import (
	"slices"
	"strconv"
	"strings"
)

// differs reports whether the query has a filter that a value doesn't pass.
func (c *call) differs(filter, value string) bool {
	return c.query.Has(filter) && c.query.Get(filter) != value
}

// flag reads a boolean from the query. One without a value is true.
func (c *call) flag(name string) bool {
	return c.query.Has(name) && slices.Contains([]string{"", "1", "t", "true", "on", "y", "yes"}, strings.ToLower(c.query.Get(name)))
}

// count reads a number from the query; it is 0 if it isn't there.
func (c *call) count(name string) (int, error) {
	if !c.query.Has(name) {
		return 0, nil
	}
	n, err := strconv.Atoi(c.query.Get(name))
	if err != nil || n < 0 {
		return 0, badRequest("Invalid input for query parameters %s. Value: %s is not an integer 0 or greater", name, c.query.Get(name))
	}
	return n, nil
}

// listedProjects tells whose rows a list of Nova or Cinder holds. Even an admin gets only those of
// the token's project, whatever project_id says, unless the query asks for all_tenants.
func (c *call) listedProjects() func(project string) bool {
	if c.admin && c.flag("all_tenants") {
		return func(project string) bool { return !c.differs("project_id", project) }
	}
	return func(project string) bool { return project == c.project }
}

func isComma(r rune) bool { return r == ',' }
