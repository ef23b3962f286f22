package reach

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Each matches a whole line of a console log.
var (
	kernelStart = lineWith(`Linux version \d`)
	noBoot      = lineWith(`Kernel panic|You are in emergency mode|No bootable device|Dropping to a shell`)
	noMetadata  = lineWith(`Datasource DataSourceNone|Used fallback datasource|failed to read iid from metadata`)
	noKeys      = lineWith(`no authorized ssh keys fingerprints found`)
	badModule   = lineWith(`Failed to run module|Failed loading yaml blob`)
	initEnded   = lineWith(`Cloud-init v\. \S+ finished`)
	initBegun   = lineWith(`Cloud-init v\. \S+ running`)
)

func lineWith(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?im)^.*(?:` + pattern + `).*$`)
}

// inLastBoot returns the first such line since the kernel last started, or "".
func (e *Evidence) inLastBoot(line *regexp.Regexp) string {
	log := e.Log.Text
	if starts := kernelStart.FindAllStringIndex(log, -1); starts != nil {
		log = log[starts[len(starts)-1][0]:]
	}
	const longest = 300
	letters := []rune(strings.TrimSpace(line.FindString(log)))
	return string(letters[:min(len(letters), longest)])
}

func (c Check) shownBy(line string) Check {
	c.Line = line
	return c
}

func (e *Evidence) key() Check {
	s := e.spec()
	saved := slices.IndexFunc(e.Keys, func(k *models.SSHKey) bool { return infra.SameKey(k.PublicKey, s.SSHKey) })
	switch line := e.inLastBoot(noKeys); {
	case s.SSHKey == "" && s.UserData == "":
		return found(Wrong, "It was made without an SSH key. Giving it one makes it anew, and loses its system disk.").with(editing(e.Server))
	case s.SSHKey == "":
		return found(Unsure, "It was made without an SSH key, so only its user data can let you in.")
	// Without metadata there is no key either, which is for the next check to tell.
	case line != "" && e.inLastBoot(noMetadata) == "":
		return found(Unsure, "It was given an SSH key, but cloud-init found none for this user.").shownBy(line)
	case len(e.Keys) == 0:
		return found(Fine, "It was given an SSH key. You need its private half.")
	case saved < 0:
		return found(Unsure, "It was given another SSH key than those saved in your account. You need the private half of that other one.")
	default:
		return found(Fine, "It was given the SSH key that is saved in your account as %s.", e.Keys[saved].Name)
	}
}

func (e *Evidence) cloudInit() Check {
	switch request := e.Log.Request; {
	case request != nil && request.Failure != nil:
		return found(Unsure, "%s", request.Failure.Message)
	case !e.Log.Known:
		return found(Unsure, "Its console log has not been read yet.")
	}
	var reboot *Fix
	if e.Server.Outputs["power"] == spec.Running {
		reboot = acting("Reboot it", infra.Reboot, e.Server)
	}
	for _, sign := range []struct {
		line  *regexp.Regexp
		check Check
	}{
		{noBoot, found(Wrong, "Its system did not start. Look at its console, and then rescue or rebuild it.")},
		{noMetadata, found(Wrong, "It could not read the cloud's metadata as it started, so it may not have its key.").with(reboot)},
		{badModule, found(Unsure, "A part of cloud-init failed. That may be its user data.")},
		{initEnded, found(Fine, "cloud-init has finished.")},
		{initBegun, found(Unsure, "cloud-init had not finished when the log was read. Check again in a minute.")},
	} {
		if line := e.inLastBoot(sign.line); line != "" {
			return sign.check.shownBy(line)
		}
	}
	return found(Unsure, "Its console log has no line from cloud-init: it is still starting, has long been up, or its image has none.")
}
