// Package loss gives the one account of what closing a pane or a tab, removing a
// worktree, or quitting would end or delete. It only looks, and ends nothing.
package loss

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Item is a loss with what tells it from any other.
type Item struct {
	api.Loss
	// Identity changes when the user would have to be asked again, and only then. The text
	// cannot serve: a title moves by itself, and a file keeps its name when it is written.
	Identity string
}

// gravestFirst orders the kinds, so that hundreds of files do not bury a commit.
var gravestFirst = []api.LossKind{
	api.LossCommit, api.LossStash, api.LossRepository, api.LossOperation, api.LossProgram, api.LossMessage, api.LossComment,
	api.LossFile, api.LossIgnored,
}

// Account lists items, under a token that stands for their identities.
func Account(items []Item) api.Account {
	account := api.Account{Losses: []api.Loss{}}
	var identities []string
	for _, item := range items {
		item.Count = max(item.Count, 1)
		account.Losses = append(account.Losses, item.Loss)
		identities = append(identities, string(item.Kind)+" "+item.Identity)
	}
	slices.SortStableFunc(account.Losses, func(a, b api.Loss) int {
		return slices.Index(gravestFirst, a.Kind) - slices.Index(gravestFirst, b.Kind)
	})
	slices.Sort(identities)
	account.Token = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", identities)))
	return account
}

// Check refuses unless items are what the user agreed to lose.
func Check(confirmed string, items []Item) error {
	if confirmed != Account(items).Token {
		return apierr.New(http.StatusPreconditionFailed, "nothing was done, since what would be lost has changed")
	}
	return nil
}
