package contract

import (
	"net/http"
	"strings"
)

// lookUp signs in anew and returns a service of the catalog.
func (c *cloud) lookUp(kind, region string) service {
	c.Helper()
	login := c.login(c.password(c.account.Password), c.scope(c.account.Project)).is(http.StatusCreated)
	for _, e := range login.find("token.catalog", "type", kind).items("endpoints") {
		if e.text("interface") == "public" && e.text("region_id") == region {
			return service{cloud: c, url: e.text("url")}.with("X-Auth-Token", login.token())
		}
	}
	c.Fatalf("no %s in %s", kind, region)
	return service{}
}

// asOperator is the same service with an admin's token.
func (s service) asOperator() service {
	s.cloud.Helper()
	return s.with("X-Auth-Token", s.cloud.admin().keystone.header["X-Auth-Token"])
}

// asStranger is the same service with a token of another project: on the lab, even an admin's.
func (s service) asStranger() service {
	c := s.cloud
	c.Helper()
	if !c.simulated() {
		return s.asOperator()
	}
	return s.with("X-Auth-Token", c.login(c.password(c.account.Password), c.scope("other")).is(http.StatusCreated).token())
}

func (c *cloud) simulated() bool { return strings.HasSuffix(c.account.URL, "/identity/v3") }
