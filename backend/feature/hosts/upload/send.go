package upload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/sys/text"
)

const (
	progressEvery = 100 * time.Millisecond
	maxFolder     = 1024
	maxReason     = 300
)

var errDropped = errors.New("the link dropped")

// Send copies the request's files over a link to the named host, and returns their paths there.
func Send(ctx context.Context, link *http.Client, host string, request api.Upload, progress func(api.UploadStep)) ([]string, error) {
	files, err := filesOf(request)
	if err != nil {
		return nil, fmt.Errorf("nothing was copied to %s: %w", host, err)
	}
	s := sender{link: link, window: newWindow(), progress: progress}
	for _, f := range files {
		s.step.Total += f.size
	}
	s.advance(0)
	var paths []string
	for _, f := range files {
		folder, err := s.send(ctx, f)
		if err != nil {
			return nil, fmt.Errorf("cannot copy %q to %s: %w", f.name, host, err)
		}
		paths = append(paths, path.Join(folder, f.name))
	}
	return paths, nil
}

type sender struct {
	link     *http.Client
	window   window
	progress func(api.UploadStep)
	step     api.UploadStep
	toldAt   time.Time
}

// piece is one whose receipt has not come yet.
type piece struct {
	size   int
	sentAt time.Time
}

func (s *sender) send(ctx context.Context, f file) (folder string, err error) {
	content, err := f.open()
	if err != nil {
		return "", cause(err)
	}
	defer content.Close()
	query := url.Values{"name": {f.name}, "size": {strconv.FormatInt(f.size, 10)}}
	conn, _, err := websocket.Dial(ctx, "http://host"+Route+"?"+query.Encode(), &websocket.DialOptions{HTTPClient: s.link}) //nolint:bodyclose // the library owns it
	if err != nil {
		return "", errDropped
	}
	defer func() { _ = conn.CloseNow() }()
	if _, err := readReceipt(ctx, conn); err != nil {
		return "", err
	}
	if err := s.stream(ctx, conn, content, int(f.size)); err != nil {
		return "", err
	}
	last, err := readReceipt(ctx, conn)
	if err != nil {
		return "", err
	}
	if !isFolder(last.Folder) {
		return "", errors.New("the host answered with a path that is not safe to type")
	}
	return last.Folder, nil
}

func (s *sender) stream(ctx context.Context, conn *websocket.Conn, content io.Reader, left int) error {
	var onTheWay []piece
	unanswered := 0
	buffer := make([]byte, maxPiece)
	for left > 0 || unanswered > 0 {
		if left == 0 || unanswered >= s.window.size {
			if _, err := readReceipt(ctx, conn); err != nil {
				return err
			}
			oldest := onTheWay[0]
			onTheWay = onTheWay[1:]
			unanswered -= oldest.size
			s.window.note(oldest.size, time.Since(oldest.sentAt))
			s.advance(oldest.size)
			continue
		}
		next := buffer[:min(left, s.window.piece())]
		if _, err := io.ReadFull(content, next); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("it got shorter meanwhile")
		} else if err != nil {
			return cause(err)
		}
		onTheWay = append(onTheWay, piece{size: len(next), sentAt: time.Now()})
		if conn.Write(ctx, websocket.MessageBinary, next) != nil {
			return errDropped
		}
		unanswered += len(next)
		left -= len(next)
	}
	return nil
}

func (s *sender) advance(bytes int) {
	s.step.Done += int64(bytes)
	if time.Since(s.toldAt) >= progressEvery {
		s.toldAt = time.Now()
		s.progress(s.step)
	}
}

func readReceipt(ctx context.Context, conn *websocket.Conn) (receipt, error) {
	_, data, err := conn.Read(ctx)
	if err != nil {
		return receipt{}, errDropped
	}
	var got receipt
	if json.Unmarshal(data, &got) != nil {
		return receipt{}, errors.New("the host's answer makes no sense")
	}
	if got.Error != "" {
		return receipt{}, errors.New(text.Line(got.Error, maxReason))
	}
	return got, nil
}

// isFolder reports whether a host's answer is a full path in which every character shows.
func isFolder(answer string) bool {
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) }
	return path.IsAbs(answer) && len(answer) <= maxFolder && !strings.ContainsFunc(answer, isHidden)
}
