package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/slipway-portal/slipway/client"
)

type usageCommand struct {
	From     string `placeholder:"DATE" help:"A date or a time; 30 days before the end unless set."`
	To       string `placeholder:"DATE" help:"A date, which is included, or a time; now unless set."`
	TZ       string `name:"tz" placeholder:"ZONE" help:"The time zone of dates and periods, such as Europe/Berlin; UTC unless set."`
	By       string `enum:"resource,time,team,interval" default:"resource" help:"What there is a row for: resource, time, team or interval."`
	Step     string `help:"For --by time: hour, day or month."`
	Resource string `placeholder:"NAME" complete:"resource" help:"Only this resource and its children."`
	AllTeams bool   `help:"All teams; for admins."`
	Output   string `short:"o" enum:"text,csv,json,yaml" default:"text" help:"The format of the result: text, csv, json or yaml."`
	connection
}

func (c *usageCommand) Run(ctx context.Context, s *session) error {
	report, reportCSV := s.Usage, s.UsageCSV
	if !c.AllTeams {
		team, err := s.team(ctx)
		if err != nil {
			return err
		}
		report, reportCSV = team.Usage, team.UsageCSV
	}
	query := client.UsageQuery{From: c.From, To: c.To, Zone: c.TZ, By: c.By, Step: c.Step, Resource: c.Resource}
	if c.Output == "csv" {
		file, err := reportCSV(ctx, query)
		if err == nil {
			_, err = io.WriteString(s.out, escapeLines(string(file)))
		}
		return err
	}
	usage, err := report(ctx, query)
	switch {
	case err != nil:
		return err
	case c.Output != "text":
		return s.out.data(c.Output, usage)
	}
	heading := []string{"", "SERVER-HOURS", "VCPU-HOURS", "RAM-GB-HOURS", "VOLUME-GB-HOURS", "ADDRESS-HOURS", usage.Currency}
	rows := each(usage.Items, func(use client.Use) []string { return usageRow(c.nameOf(use), use) })
	if len(rows) > 0 {
		rows = append(rows, usageRow("Total", usage.Total))
	}
	s.list("Nothing was used in this time.", heading, rows)
	return nil
}

func (c *usageCommand) nameOf(use client.Use) string {
	name, start := cmp.Or(use.Resource, use.Team), use.Start.Format("2006-01-02 15:04")
	if c.AllTeams && use.Resource != "" {
		name = use.Team + "/" + name
	}
	if c.By == "interval" {
		return name + " from " + start
	}
	return cmp.Or(name, start)
}

func usageRow(name string, use client.Use) []string {
	row := []string{name}
	for _, key := range []string{"servers", "vcpus", "ram_gb", "volume_gb", "public_ips"} {
		row = append(row, fmt.Sprintf("%.2f", use.Hours[key]))
	}
	if use.Cost != nil {
		row = append(row, fmt.Sprintf("%.2f", *use.Cost))
	}
	return row
}
