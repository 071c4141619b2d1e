package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

// maxLinesOnScreen is how long a list may be before its start, with the gravest losses, may scroll away.
const maxLinesOnScreen = 15

// confirmLosses runs act once the user has agreed to the account that load gives, and asks
// again if that has changed meanwhile. An account with no losses needs no question.
func confirmLosses(question string, load func() (api.Account, error), act func(token string) error) error {
	for again := false; ; again = true {
		account, err := load()
		if err != nil {
			return err
		}
		if len(account.Losses) > 0 {
			if again {
				fmt.Fprintln(os.Stderr, "That has changed meanwhile:")
			}
			printAccount(account)
			if err := confirm(question); err != nil {
				return err
			}
		}
		if err := act(account.Token); !client.IsChanged(err) {
			return err
		}
	}
}

func printAccount(account api.Account) {
	for _, loss := range account.Losses {
		fmt.Fprintf(os.Stderr, "%-11s %s\n", loss.Kind+":", text.Flat(loss.Text))
	}
	if len(account.Losses) > maxLinesOnScreen {
		fmt.Fprintln(os.Stderr, "In all:", totals(account.Losses))
	}
	for _, note := range account.Notes {
		fmt.Fprintln(os.Stderr, text.Flat(note))
	}
}

// totals counts losses that are sorted by kind, as in "commit 1, file 330".
func totals(losses []api.Loss) string {
	var parts []string
	count := 0
	for i, loss := range losses {
		count += loss.Count
		if i == len(losses)-1 || losses[i+1].Kind != loss.Kind {
			parts = append(parts, fmt.Sprintf("%s %d", loss.Kind, count))
			count = 0
		}
	}
	return strings.Join(parts, ", ")
}

// confirm asks a question on the terminal, and fails unless the answer is yes.
func confirm(question string) error {
	if !isTerminal(os.Stdin) {
		return errors.New("there is no terminal to ask on, so nothing was done; pass --yes to go on")
	}
	fmt.Fprint(os.Stderr, onHost(question)+" [y/N] ")
	answer, _ := input.ReadString('\n') // no answer is a no
	if !isYes(answer) {
		return errors.New("nothing was done")
	}
	return nil
}
