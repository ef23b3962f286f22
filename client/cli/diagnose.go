package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/client"
)

type diagnoseCommand struct {
	Name string `arg:"" complete:"resource" help:"A server."`
	From string `placeholder:"ADDRESS" help:"The IPv4 address that you connect from; the one that the portal sees unless set."`
	formatting
	connection
}

func (c *diagnoseCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	// A wrong name or address is refused before the cloud is asked.
	if _, err := team.Diagnosis(ctx, c.Name, c.From); err != nil {
		return err
	}
	if err := c.readAfresh(ctx, s, team); err != nil {
		return err
	}
	diagnosis, err := team.Diagnosis(ctx, c.Name, c.From)
	if err != nil {
		return err
	}
	if c.asText() {
		printDiagnosis(s, diagnosis)
	} else if err := s.out.data(c.Output, diagnosis.JSON()); err != nil {
		return err
	}
	i := slices.IndexFunc(diagnosis.Checks, func(check client.Check) bool { return check.Name == diagnosis.FirstWrong })
	if i < 0 {
		return nil
	}
	wrong := diagnosis.Checks[i]
	if wrong.Fix == nil {
		return fmt.Errorf("the first check that is wrong is %s", wrong.Name)
	}
	return fmt.Errorf("the first check that is wrong is %s. The fix, which the server's page also offers: %s", wrong.Name, wrong.Fix.Summary)
}

// readAfresh goes on from a reading that fails, as the log of a shelved server does: the checks then say why.
func (c *diagnoseCommand) readAfresh(ctx context.Context, s *session, team client.Team) error {
	for _, action := range []string{client.ActionRefresh, client.ActionConsoleLog} {
		request, err := team.Act(ctx, c.Name, action, client.Options{Timeout: 30 * time.Second})
		if err == nil {
			_, err = s.Wait(ctx, request.ID)
		}
		if failure, ok := errors.AsType[*client.Failure](err); ok {
			s.notes.line("%s", failure.Message)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func printDiagnosis(s *session, diagnosis *client.Diagnosis) {
	if !diagnosis.FromIsSure {
		s.notes.line("The portal cannot tell which address you connect from: give it as --from.")
	}
	rows := [][]string{{"CHECK", "VERDICT", "FINDING"}}
	for _, check := range diagnosis.Checks {
		if rows = append(rows, []string{check.Name, check.Verdict, check.Finding}); check.Line != "" {
			rows = append(rows, []string{"", "", check.Line})
		}
	}
	s.out.table("", rows)
}
