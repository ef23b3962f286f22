package broker

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

const (
	versionHeader = "X-Broker-API-Version"
	oldestMinor   = 13
	maxIDLength   = 255
	maxBodyBytes  = 1 << 20
)

// call is a request that has been let in.
type call struct {
	http  *gin.Context
	actor models.Actor
	team  *models.Team
	key   models.BrokerKey
	// async is set if the platform accepts an incomplete answer.
	async bool
}

func (b *broker) admit(g *gin.Context, role models.Role) (c *call, err error) {
	ctx := g.Request.Context()
	actor, known := models.ActorFrom(ctx)
	if !known {
		return nil, refuse(http.StatusUnauthorized, "This needs Basic authentication: a team's name as the user, and one of its tokens as the password.")
	}
	c = &call{http: g, actor: actor}
	teamName, _, _ := g.Request.BasicAuth()
	if c.team, err = b.Store.Read(ctx).Team(actor, teamName, role); err != nil {
		return nil, err
	}
	if err := checkVersion(g.GetHeader(versionHeader)); err != nil {
		return nil, err
	}
	c.key.TeamID = c.team.ID
	for _, param := range g.Params {
		id, err := url.PathUnescape(param.Value)
		switch {
		case err != nil || id == "" || utf8.RuneCountInString(id) > maxIDLength:
			return nil, malformed("%s_id must be 1 to %d characters.", param.Key, maxIDLength)
		case param.Key == "binding":
			c.key.BindingID = id
		default:
			c.key.InstanceID = id
		}
	}
	if c.async, err = strconv.ParseBool(g.DefaultQuery("accepts_incomplete", "false")); err != nil {
		return nil, malformed("accepts_incomplete must be true or false.")
	}
	return c, nil
}

func checkVersion(version string) error {
	if version == "" {
		return malformed("The header %s is required. Send 2.17.", versionHeader)
	}
	after, isTwo := strings.CutPrefix(version, "2.")
	if minor, err := strconv.Atoi(after); !isTwo || err != nil || minor < oldestMinor {
		return refuse(http.StatusPreconditionFailed, "This broker speaks version 2.17 of the API, and takes any from 2.%d on, but not %q.", oldestMinor, printable(version))
	}
	return nil
}

// noun is what the call is about.
func (c *call) noun() string {
	if c.key.BindingID != "" {
		return "binding"
	}
	return "instance"
}

// read decodes the body, whatever its Content-Type. Fields that it does not know are passed over.
func (c *call) read(body any) error {
	text, err := io.ReadAll(http.MaxBytesReader(c.http.Writer, c.http.Request.Body, maxBodyBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(http.StatusRequestEntityTooLarge, "The body is over %d bytes long, which is the most.", maxBodyBytes)
	} else if err == nil {
		err = json.Unmarshal(text, body)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return malformed("%s cannot be a JSON %s.", mismatch.Field, mismatch.Value)
	} else if err != nil {
		return malformed("The body must be one JSON object.")
	}
	return nil
}

// A field is one that the specification requires.
type field struct{ name, value string }

func require(fields ...field) error {
	var faults models.Faults
	for _, f := range fields {
		if f.value == "" {
			faults.Add(f.name, "is required")
		}
	}
	return faults.Err()
}
