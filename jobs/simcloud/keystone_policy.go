package simcloud

import (
	"slices"
	"strings"
)

func notAuthorized(action string) error {
	return forbidden("You are not authorized to perform the requested action: %s.", action)
}

// adminOnly guards a Keystone call. Like every policy there, it is checked before any lookup.
func adminOnly(rule string, handle handler) handler {
	return adminOr(func(*call) bool { return false }, rule, handle)
}

// adminOrSelf also lets in the user whom the path names.
func adminOrSelf(rule string, handle handler) handler {
	return adminOr(func(c *call) bool { return c.PathValue("user") == c.token.User }, rule, handle)
}

// adminOrInside also lets in a token of the project that the path names.
func adminOrInside(rule string, handle handler) handler {
	return adminOr(func(c *call) bool { return c.PathValue("project") == c.project }, rule, handle)
}

func adminOr(allowed func(*call) bool, rule string, handle handler) handler {
	return func(c *call) (any, error) {
		if !c.admin && !allowed(c) {
			return nil, notAuthorized("identity:" + rule)
		}
		return handle(c)
	}
}

// keystoneList is a whole list: Keystone has no pages. Its filters ignore case, as its database does.
func keystoneList(c *call, plural string, views []object, filters ...string) object {
	for _, field := range filters {
		if !c.query.Has(field) {
			continue
		}
		want := c.query.Get(field)
		views = slices.DeleteFunc(views, func(view object) bool {
			text, _ := view[field].(string)
			return !holds(view[field], want) && !strings.EqualFold(text, want)
		})
	}
	return object{plural: list(views), "links": object{"self": c.origin + c.URL.RequestURI(), "next": nil, "previous": nil}}
}

func keystoneLinks(c *call, path string) object { return object{"self": c.base + "/v3" + path} }

func checkKeystoneName(name string, most int) error {
	if strings.TrimSpace(name) == "" || len([]rune(name)) > most {
		return badRequest("Invalid input for field 'name': '%s' is too long or too short", name)
	}
	return nil
}

func checkDomain(id string, missing int) error {
	if id != "" && id != defaultDomain.ID {
		return refuse(missing, "Could not find domain: %s.", id)
	}
	return nil
}
