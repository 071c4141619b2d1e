package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"heed/backend/api"
)

// HistoryQuery picks turns. Its zero value picks all.
type HistoryQuery struct {
	// Text must be in the prompt or the reply, in any case.
	Text string
	// Terminal is the id or name of a terminal, open or closed.
	Terminal string
	// Skip leaves out so many of the newest matches. A Limit of zero is none.
	Skip, Limit int
}

func (q HistoryQuery) path() string {
	values := url.Values{"text": {q.Text}, "skip": {strconv.Itoa(q.Skip)}, "limit": {strconv.Itoa(q.Limit)}}
	if q.Terminal != "" {
		values.Set("terminal", q.Terminal)
	}
	return "/api/history?" + values.Encode()
}

// History lists the turns that have ended, newest first.
func (c *Client) History(ctx context.Context, query HistoryQuery) ([]api.Turn, error) {
	return fetch[[]api.Turn](ctx, c, http.MethodGet, query.path(), nil)
}

// OpenHistory is History for a list too long to hold. It gives the JSON as it comes, with one turn to a line.
func (c *Client) OpenHistory(ctx context.Context, query HistoryQuery) (list io.ReadCloser, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+c.prefix+query.path(), nil)
	if err != nil {
		return nil, err
	}
	err = repeat(ctx, func() error {
		response, err := c.http.Do(request)
		if err != nil {
			return c.unreachable(ctx, err)
		}
		if response.StatusCode >= http.StatusBadRequest {
			defer response.Body.Close()
			return refusal(response)
		}
		list = response.Body
		return nil
	})
	return list, err
}

// ClearHistory deletes every turn that has ended, and the snapshots of their changes.
func (c *Client) ClearHistory(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/api/history", nil, nil)
}

// ResumeTurn returns the terminal that has a turn's conversation. If none has, it resumes it in a new tab.
func (c *Client) ResumeTurn(ctx context.Context, turn api.TurnReference) (api.Terminal, error) {
	return fetch[api.Terminal](ctx, c, http.MethodPost, "/api/history/resume", turn)
}
