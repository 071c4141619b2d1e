package daemon

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/review"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
)

func (s *server) reviewRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/terminals/{id}/diff":                     s.untilStopped(s.getDiff),
		"GET /api/diffs/{diff}/files":                      s.untilStopped(s.getDiffFiles),
		"GET /api/diffs/{diff}/files/{index}":              s.untilStopped(s.getFileVersions),
		"GET /api/diffs/{diff}/patch":                      s.untilStopped(s.getPatch),
		"PUT /api/terminals/{id}/viewed/{diff}/{index}":    s.untilStopped(s.withTerminal(s.setViewed)),
		"DELETE /api/terminals/{id}/viewed/{diff}/{index}": s.untilStopped(s.withTerminal(s.setViewed)),
		"POST /api/terminals/{id}/reviewed":                s.untilStopped(withTerminalAndBody(s, s.setReviewed)),
	}
}

// untilStopped gives a slow route the context of untilStop.
func (s *server) untilStopped(next handler) handler {
	return func(r *http.Request) (any, error) {
		ctx, release := s.untilStop(r)
		defer release()
		result, err := next(r.WithContext(ctx))
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		return result, nil
	}
}

func (s *server) getDiff(r *http.Request) (any, error) {
	query := r.URL.Query()
	request := review.Request{Terminal: r.PathValue("id"), Since: cmp.Or(api.Since(query.Get("since")), api.SinceTurn), Known: query.Get("known")}
	if given := query.Get("turn"); given != "" {
		var err error
		if request.Turn, err = time.Parse(time.RFC3339, given); err != nil {
			return nil, apierr.Invalid("turn must be a turn's start in the form of RFC 3339, not %q", given)
		}
	}
	diff, err := s.review.Diff(r.Context(), request)
	if diff == nil {
		return noContent, err
	}
	return diff, nil
}

func (s *server) getDiffFiles(r *http.Request) (any, error) {
	start, err := wholeNumber("start", cmp.Or(r.URL.Query().Get("start"), "0"))
	if err != nil {
		return nil, err
	}
	count, err := wholeNumber("count", cmp.Or(r.URL.Query().Get("count"), strconv.Itoa(git.MaxDiffFiles)))
	if err != nil {
		return nil, err
	}
	return s.review.Files(r.Context(), r.PathValue("diff"), start, count)
}

func (s *server) getFileVersions(r *http.Request) (any, error) {
	index, err := wholeNumber("a file's index", r.PathValue("index"))
	if err != nil {
		return nil, err
	}
	return s.review.Versions(r.Context(), r.PathValue("diff"), index)
}

func (s *server) getPatch(r *http.Request) (any, error) {
	return s.review.Patch(r.Context(), r.PathValue("diff"))
}

func (s *server) setViewed(r *http.Request, entry *manager.Entry) (any, error) {
	index, err := wholeNumber("a file's index", r.PathValue("index"))
	if err != nil {
		return nil, err
	}
	return noContent, s.review.SetViewed(r.Context(), entry, r.PathValue("diff"), index, r.Method == http.MethodPut)
}

func (s *server) setReviewed(r *http.Request, entry *manager.Entry, reviewed api.Reviewed) (any, error) {
	return noContent, s.review.SetReviewed(r.Context(), entry, reviewed.DiffID)
}

func wholeNumber(name, given string) (int, error) {
	number, err := strconv.Atoi(given)
	if err != nil || number < 0 {
		return 0, apierr.Invalid("%s must be a whole number from 0 up, not %q", name, given)
	}
	return number, nil
}
