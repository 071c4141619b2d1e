package worktree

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

// inventory is all that removing a worktree would take, at one moment.
type inventory struct {
	survey      git.Survey
	programs    programs
	inTerminals []loss.Item
	inFolder    []loss.Item
}

// takeInventory fails if ctx has ended by the time that it is done.
func (r *Remover) takeInventory(ctx context.Context) (inventory, error) {
	survey, err := r.Git.Until(ctx).Survey(r.site)
	if err != nil {
		return inventory{}, err
	}
	v := inventory{survey: survey, programs: r.findPrograms()}
	for _, found := range survey.Losses {
		v.inFolder = append(v.inFolder, loss.Item{Loss: found.Loss, Identity: found.Identity})
	}
	if r.record.Worktree == nil {
		own := api.Loss{Kind: api.LossWorktree, Text: r.site.Root + " (Heed did not make it)", Count: 1}
		v.inFolder = append(v.inFolder, loss.Item{Loss: own, Identity: r.site.Root})
	}
	for _, entry := range v.programs.entries {
		v.inTerminals = append(v.inTerminals, r.lossesOf(entry)...)
	}
	v.inTerminals = append(v.inTerminals, loss.LeftRunning(v.programs.orphans)...)
	return v, context.Cause(ctx)
}

// token changes whenever the user would have to be asked again.
func (v inventory) token() string {
	return loss.Account(v.inTerminals).Token + tokenSeparator + loss.Account(v.inFolder).Token
}

// covers reports whether the folder would lose no more at a later time. An editor that ends takes its swap file away.
func (v inventory) covers(later inventory) bool {
	named := map[string]bool{}
	for _, item := range v.inFolder {
		named[item.Identity] = true
	}
	return !slices.ContainsFunc(later.inFolder, func(item loss.Item) bool { return !named[item.Identity] })
}

// risks names the losses and the unmerged commits in one phrase, which is empty if there are none.
func (v inventory) risks() string {
	var texts, risks []string
	for _, item := range loss.Account(slices.Concat(v.inTerminals, v.inFolder)).Losses {
		texts = append(texts, item.Text)
	}
	if len(texts) > 0 {
		risks = append(risks, "what would be lost ("+someOf(texts)+")")
	}
	if len(v.survey.Unmerged) > 0 {
		risks = append(risks, "unmerged commits ("+someOf(v.survey.Unmerged)+")")
	}
	return strings.Join(risks, " and ")
}

// someOf joins the first few texts, and counts the rest.
func someOf(texts []string) string {
	if len(texts) > maxInSentence {
		return fmt.Sprintf("%s; and %d more", strings.Join(texts[:maxInSentence], "; "), len(texts)-maxInSentence)
	}
	return strings.Join(texts, "; ")
}

// Account lists what removing the worktree would end or delete, under the token that RemoveConfirmed takes.
func (r *Remover) Account() (api.Account, error) {
	found, err := r.takeInventory(r.request)
	if err != nil {
		return api.Account{}, err
	}
	account := loss.Account(slices.Concat(found.inTerminals, found.inFolder))
	account.Token = found.token()
	account.Notes = r.notes(found)
	for _, entry := range found.programs.entries {
		account.Terminals = append(account.Terminals, entry.ID)
	}
	return account, nil
}

// notes say what the user should know besides the losses: mostly what stays.
func (r *Remover) notes(found inventory) (notes []string) {
	survey := found.survey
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
	for _, other := range r.Registry.Records() {
		if other.ID != r.record.ID && survey.Folder != "" && git.Within(survey.Folder, other.Folder) {
			note("The workspace %s stays, but its folder is deleted with the worktree.", other.Name)
		}
	}
	if others := found.programs.others; len(others) > 0 {
		note("These work in the folder, belong to no open tab, and keep running: %s", someOf(others))
	}
	return notes
}

// Unsaved is the part of the account that is about files which git does not ignore, and about commits.
func (r *Remover) Unsaved() (api.UnsavedWork, error) {
	survey, err := r.Git.Until(r.request).Survey(r.site)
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
