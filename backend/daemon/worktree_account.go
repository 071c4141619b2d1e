package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/session/loss"
	"heed/backend/sys/git"
)

const (
	// tokenSeparator stands between the half of a token that is for terminals, and the half for the folder.
	tokenSeparator = "-"
	// maxInSentence is how many things a note or an error names.
	maxInSentence = 10
)

// stock is all that removing a worktree would take, at one moment.
type stock struct {
	survey                git.Survey
	programs              programs
	inTerminals, inFolder []loss.Item
}

// takeStock fails if ctx has ended by the time that it is done.
func (r *remover) takeStock(ctx context.Context) (stock, error) {
	survey, err := r.git.Until(ctx).Survey(r.site)
	if err != nil {
		return stock{}, err
	}
	s := stock{survey: survey, programs: r.findPrograms()}
	for _, found := range survey.Losses {
		s.inFolder = append(s.inFolder, loss.Item{Loss: found.Loss, Identity: found.Identity})
	}
	for _, entry := range s.programs.entries {
		s.inTerminals = append(s.inTerminals, r.lossesOf(entry)...)
	}
	s.inTerminals = append(s.inTerminals, loss.LeftRunning(s.programs.strays)...)
	return s, context.Cause(ctx)
}

func (s stock) token() string {
	return loss.Account(s.inTerminals).Token + tokenSeparator + loss.Account(s.inFolder).Token
}

// covers reports whether the folder would lose no more at a later time. An editor that ends takes its swap file away.
func (s stock) covers(later stock) bool {
	named := map[string]bool{}
	for _, item := range s.inFolder {
		named[item.Identity] = true
	}
	return !slices.ContainsFunc(later.inFolder, func(item loss.Item) bool { return !named[item.Identity] })
}

// risks names the losses and the unmerged commits in one phrase, which is empty if there are none.
func (s stock) risks() string {
	var texts, risks []string
	for _, item := range loss.Account(slices.Concat(s.inTerminals, s.inFolder)).Losses {
		texts = append(texts, item.Text)
	}
	if len(texts) > 0 {
		risks = append(risks, "what would be lost ("+someOf(texts)+")")
	}
	if len(s.survey.Unmerged) > 0 {
		risks = append(risks, "unmerged commits ("+someOf(s.survey.Unmerged)+")")
	}
	return strings.Join(risks, " and ")
}

func someOf(texts []string) string {
	if len(texts) > maxInSentence {
		return fmt.Sprintf("%s; and %d more", strings.Join(texts[:maxInSentence], "; "), len(texts)-maxInSentence)
	}
	return strings.Join(texts, "; ")
}

func (r *remover) account() (api.Account, error) {
	stock, err := r.takeStock(r.asked)
	if err != nil {
		return api.Account{}, err
	}
	account := loss.Account(slices.Concat(stock.inTerminals, stock.inFolder))
	account.Token = stock.token()
	account.Notes = r.notes(stock)
	for _, entry := range stock.programs.entries {
		account.Terminals = append(account.Terminals, entry.ID)
	}
	return account, nil
}

func (r *remover) notes(stock stock) (notes []string) {
	survey := stock.survey
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if survey.MovedTo != "" {
		note("The worktree was moved to %s. It stays there with its branch and its tabs, and only the workspace goes.", survey.MovedTo)
		return notes
	}
	if r.currentAttempt().closedTabs {
		note("Its tabs have closed. Files changed meanwhile, so none has been deleted yet.")
	}
	if survey.Folder == "" {
		note("Its folder, %s, is already gone.", survey.Root)
	} else if !survey.KnowsRepository {
		note("Its repository was not found, so every file counts as unsaved. If it was moved, first add it as a workspace.")
	}
	if len(survey.Unmerged) > 0 && survey.Branch != "" {
		note("The branch %s stays, with what is not merged: %s", survey.Branch, someOf(survey.Unmerged))
	} else if len(survey.Unmerged) > 0 {
		note("The repository keeps what is not merged: %s", someOf(survey.Unmerged))
	}
	if survey.DeletesBranch {
		note("The branch %s is merged, and is deleted too.", survey.NewBranch)
	}
	for _, other := range r.registry.List() {
		if other.ID != r.record.ID && survey.Folder != "" && git.Within(survey.Folder, other.Folder) {
			note("The workspace %s stays, but its folder is deleted with the worktree.", other.Name)
		}
	}
	if others := stock.programs.others; len(others) > 0 {
		note("These work in the folder, belong to no open tab, and keep running: %s", someOf(others))
	}
	return notes
}

// unsaved is the part of the account that is about files which git does not ignore, and about commits.
func (r *remover) unsaved() (api.UnsavedWork, error) {
	survey, err := r.git.Until(r.asked).Survey(r.site)
	work := api.UnsavedWork{Uncommitted: []string{}, Unmerged: append([]string{}, survey.Unmerged...)}
	for _, found := range survey.Losses {
		switch found.Kind {
		case api.LossFile, api.LossRepository:
			work.Uncommitted = append(work.Uncommitted, found.Name)
		case api.LossCommit, api.LossStash:
			work.Unmerged = append(work.Unmerged, found.Name)
		}
	}
	return work, err
}
