package client

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
)

// Upload copies files of this machine to a host, and returns their paths there.
func (c *Client) Upload(ctx context.Context, host string, request api.Upload, progress func(api.UploadStep)) ([]string, error) {
	conn, err := c.dial(ctx, hostPath(host, "/upload"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(api.MaxInput)
	if err := wsjson.Write(ctx, conn, request); err != nil {
		return nil, streamEnd(ctx, err)
	}
	for {
		var step api.UploadStep
		switch err := wsjson.Read(ctx, conn, &step); {
		case err != nil:
			return nil, streamEnd(ctx, err)
		case step.Error != "":
			return nil, errors.New(step.Error)
		case step.Paths != nil:
			return step.Paths, nil
		}
		progress(step)
	}
}

// Forward joins a port of this machine's loopback to one of a host's.
func (c *Client) Forward(ctx context.Context, host string, request api.NewForward) (api.Forward, error) {
	return fetch[api.Forward](ctx, c, http.MethodPost, hostPath(host, "/forwards"), request)
}

// StopForward ends the forwarding of a host's port.
func (c *Client) StopForward(ctx context.Context, host string, port int) error {
	return c.call(ctx, http.MethodDelete, hostPath(host, "/forwards/"+strconv.Itoa(port)), nil, nil)
}

// EditOnHost opens a file that a host's terminal names.
func (c *Client) EditOnHost(ctx context.Context, host string, request api.HostEdit) (api.Edited, error) {
	return fetch[api.Edited](ctx, c, http.MethodPost, hostPath(host, "/edit"), request)
}
