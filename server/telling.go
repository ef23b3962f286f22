package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// startTelling comes before the process's first event, so that none goes untold.
func startTelling(ctx context.Context, store *models.Store, settings *Settings, listening string, log *slog.Logger) error {
	if err := store.Write(ctx, func(tx *models.Tx) error { tx.WantHousekeeping(); return nil }); err != nil || settings.mail == nil {
		return err
	}
	if settings.mail.PortalURL = settings.baseURL(listening); settings.public == nil {
		log.Warn("there is no --public-url, so the links in mail may not work for those who get it", "links", settings.mail.PortalURL)
	}
	return store.StartMail(ctx)
}

type testMailCommand struct {
	Settings
	To string `arg:"" env:"-" help:"The address to send it to."`
}

func (c *testMailCommand) Run() error {
	if c.mail == nil {
		return errors.New("there is no mail server: give --smtp-server and --mail-from")
	} else if err := models.CheckMailbox(c.To); err != nil {
		return fmt.Errorf("the recipient %w", err)
	}
	c.mail.PortalURL = c.baseURL(c.Listen)
	letter := &models.Letter{Mail: &models.Mail{ID: models.NewID(), Topic: models.TopicTest, CreatedAt: time.Now()}, To: &models.User{Email: c.To}}
	if err := c.mail.Send(context.Background(), c.mail.Compose(letter)); err != nil {
		return fmt.Errorf("%s (--smtp-tls %s) did not take the mail: %w", c.mail.Address(), c.mail.Security, err)
	}
	_, err := fmt.Fprintf(os.Stdout, "%s took a mail for %s.\n", c.mail.Address(), c.To)
	return err
}
