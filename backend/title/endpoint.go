package title

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"heed/backend/api"
	"heed/backend/loginenv"
)

// askEndpoint makes one chat completion. It builds that service alone, since
// openai.NewClient would also send what it finds in the OPENAI_* variables.
//
// go.mod holds the library at an early release on purpose: v3.111 adds 27 MB
// to heed and 2 ms to every hook, for services that Heed does not use.
func askEndpoint(ctx context.Context, environ []string, settings api.Settings, text string) (string, error) {
	key := strings.TrimSpace(loginenv.Get(environ, settings.TitleKeyVariable))
	if err := checkEndpoint(settings, key); err != nil {
		return "", err
	}
	options := []option.RequestOption{
		option.WithBaseURL(settings.TitleURL), option.WithMaxRetries(0), option.WithHTTPClient(oneShotClient()), option.WithMiddleware(capReply),
	}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	completions := openai.NewChatCompletionService(options...)
	var response *http.Response
	completion, err := completions.New(ctx, openai.ChatCompletionNewParams{
		Model:    settings.TitleModel,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(Instruction), openai.UserMessage(text)},
	}, option.WithResponseInto(&response))
	switch {
	case response != nil && response.StatusCode >= http.StatusMultipleChoices:
		return "", fmt.Errorf("the endpoint answered %s", excerpt(withoutKey(response.Status+reasonIn(err), key)))
	case err != nil:
		return "", fmt.Errorf("the request to the endpoint failed: %s", excerpt(withoutKey(err.Error(), key)))
	case completion == nil || len(completion.Choices) == 0:
		return "", nil
	}
	return completion.Choices[0].Message.Content, nil
}

func checkEndpoint(settings api.Settings, key string) error {
	switch address, err := url.Parse(settings.TitleURL); {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("titleUrl must be the endpoint's base URL, such as http://localhost:11434/v1")
	case settings.TitleModel == "":
		return errors.New("titleModel must name one of the endpoint's models")
	case settings.TitleKeyVariable != "" && key == "":
		// The name is not repeated, in case the key itself was pasted there.
		return errors.New("the variable that titleKeyVariable names is not set in your login shell; after setting it, restart the daemon")
	}
	return nil
}

// oneShotClient keeps no connection open, and follows no redirect: the message goes only where the settings say.
func oneShotClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func capReply(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}

func reasonIn(err error) string {
	if refusal, ok := errors.AsType[*openai.Error](err); ok && refusal.Message != "" {
		return ": " + refusal.Message
	}
	return ""
}

// withoutKey covers for a server that quotes the key back.
func withoutKey(text, key string) string {
	const mask = "[key]"
	return strings.ReplaceAll(text, cmp.Or(key, mask), mask)
}
