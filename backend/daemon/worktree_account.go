package daemon

import (
	"fmt"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/daemon/manager"
	"heed/backend/git"
	"heed/backend/loss"
)

const (
	// tokenSeparator stands between the half of a token that is for terminals, and the half for the folder.
	tokenSeparator = "-"
	// maxInSentence is how many things a note or an error names.
	maxInSentence = 10
)

// stock is all that removing a worktree would take, at one moment.
type stock struct {
	survey git.Survey
	// entries are the terminals that would close.
	entries               []*manager.Entry
	inTerminals, inFolder []loss.Item
}

func (r *remover) takeStock() (stock, error) {
	survey, err := r.git.Survey(r.site)
	if err != nil {
		return stock{}, err
	}
	s := stock{survey: survey, entries: r.terminalsToClose()}
	for _, found := range survey.Losses {
		s.inFolder = append(s.inFolder, loss.Item{Loss: found.Loss, Identity: found.Identity})
	}
	for _, entry := range s.entries {
		s.inTerminals = append(s.inTerminals, r.lossesOf(entry)...)
	}
	return s, nil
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
	for _, item := range slices.Concat(s.inTerminals, s.inFolder) {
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
	stock, err := r.takeStock()
	if err != nil {
		return api.Account{}, err
	}
	account := loss.Account(slices.Concat(stock.inTerminals, stock.inFolder))
	account.Token = stock.token()
	account.Notes = r.notes(stock.survey)
	return account, nil
}

func (r *remover) notes(survey git.Survey) (notes []string) {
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
	if others := r.programsOutsideHeed(); len(others) > 0 {
		note("These work in the folder but not in a tab of Heed's, and keep running: %s", someOf(others))
	}
	return notes
}

// unsaved is the part of the account that is about files which git does not ignore, and about commits.
func (r *remover) unsaved() (api.UnsavedWork, error) {
	survey, err := r.git.Survey(r.site)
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
