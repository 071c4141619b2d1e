package autotitle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/text"
)

// maxComplaint fits one line of the settings page.
const maxComplaint = 300

// complaintPaths are where servers put the reason for a failure, the most telling first.
var complaintPaths = []string{"error.message", "error", "detail.0.msg", "detail.message", "detail", "message", "errors.0.message", "choices.0.error.message"}

var pageTitle = lazyregexp.New(`(?is)<title>(.*?)</title>`)

// readAnswer returns the model's reply, or the reason why an endpoint's answer holds none.
func readAnswer(response *http.Response, body []byte, key string) (string, error) {
	reply := replyIn(body)
	isSuccess := response.StatusCode < http.StatusMultipleChoices
	if isSuccess && reply != "" {
		return reply, nil
	}
	isRedirect := !isSuccess && response.StatusCode < http.StatusBadRequest
	// The key goes before the text is shortened, which could leave half of it.
	complaint := text.Line(withoutKey(complaintIn(body), key), maxComplaint)
	status := text.Line(response.Status, maxComplaint)
	switch target, err := response.Location(); {
	case isRedirect && err == nil:
		return "", fmt.Errorf("the endpoint answered %s, to %s, and Heed follows no redirect", status, text.Line(target.Scheme+"://"+target.Host+target.Path, maxComplaint))
	case !isSuccess && complaint == "":
		return "", fmt.Errorf("the endpoint answered %s", status)
	case !isSuccess:
		return "", fmt.Errorf("the endpoint answered %s: %s", status, complaint)
	case complaint != "":
		return "", fmt.Errorf("the request failed, though its status was %s: %s", status, complaint)
	case gjson.GetBytes(body, "choices.0.finish_reason").Str == "length":
		return "", errors.New("the model reached its limit of tokens before it gave a title")
	}
	return "", nil
}

func replyIn(body []byte) string {
	content := gjson.GetBytes(body, "choices.0.message.content")
	if content.IsArray() {
		content = content.Get(`#(type=="text").text`)
	}
	return content.Str
}

// complaintIn finds the server's own words in a body that holds no reply.
func complaintIn(body []byte) string {
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("<")) {
		if title := pageTitle().FindSubmatch(body); title != nil {
			return fmt.Sprintf("a web page, “%s”", title[1])
		}
		return "a web page"
	}
	if !gjson.ValidBytes(body) {
		return string(body)
	}
	answer := gjson.ParseBytes(body)
	if answer.IsArray() {
		answer = answer.Get("0")
	}
	for _, path := range complaintPaths {
		if words := answer.Get(path).Str; words != "" {
			return words
		}
	}
	if answer.Get("choices").Exists() && !answer.Get("error").IsObject() {
		return answer.Get("choices.0.message.refusal").Str
	}
	if answer.Type == gjson.Null {
		return ""
	}
	return cmp.Or(answer.Str, answer.Raw)
}

// isAboutTheModel reports whether an answer came from the right path, though it holds no title.
func isAboutTheModel(body []byte) bool {
	return gjson.GetBytes(body, "choices").Exists() || strings.Contains(strings.ToLower(complaintIn(body)), "model")
}
