package messages

import (
	"net/http"
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/text"
)

// prepare checks a request, and returns its text as it will be typed.
func prepare(request api.NewMessage) (string, error) {
	if len(request.Text) > api.MaxInput {
		return "", errTooLarge()
	}
	prompt := showControls(request.Text)
	switch {
	case len(prompt) > api.MaxInput:
		return "", errTooLarge()
	case strings.TrimFunc(prompt, text.IsInvisible) == "":
		return "", apierr.Invalid("the message is empty")
	case looksLikeCommand(prompt) && !startsWithPath(prompt) && !request.Raw:
		return "", apierr.Invalid("an agent takes text that starts with ! or / as a command; send it with --raw if that is meant")
	}
	return prompt, nil
}

func errTooLarge() error {
	return apierr.New(http.StatusRequestEntityTooLarge, "a message is limited to %d MiB", api.MaxInput>>20)
}

// showControls turns control characters into their pictures, so that none can end the paste or act as a key.
func showControls(text string) string {
	const pictures, deletePicture, byteOrderMark = 0x2400, '␡', "\ufeff"
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	return strings.TrimRight(strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return pictures + r
		case r == unicode.MaxASCII:
			return deletePicture
		}
		return unicode.ReplacementChar
	}, text), "\n")
}

func looksLikeCommand(prompt string) bool {
	prompt = strings.TrimLeftFunc(prompt, text.IsInvisible)
	return strings.HasPrefix(prompt, "!") || strings.HasPrefix(prompt, "/")
}

// startsWithPath reports a first word such as /src/app.ts. No agent's command has a second slash.
func startsWithPath(prompt string) bool {
	rest, rooted := strings.CutPrefix(strings.TrimLeftFunc(prompt, text.IsInvisible), "/")
	if end := strings.IndexFunc(rest, text.IsInvisible); end >= 0 {
		rest = rest[:end]
	}
	return rooted && strings.Index(rest, "/") > 0
}

// withText gives a record a prepared text. Raw text counts as a command, whatever its first word.
func (r record) withText(text string, raw bool) record {
	r.Text = text
	r.StartsWithPath = startsWithPath(text) && !raw
	return r
}

func (r record) isCommand() bool { return looksLikeCommand(r.Text) && !r.StartsWithPath }

// body is what goes between the brackets of the paste.
func (r record) body() string {
	if r.isCommand() {
		return r.Text
	}
	body := r.Text
	if r.Signature != "" {
		body = r.Signature + "\n" + body
	}
	// Enter would pick from the list that "@file" opens, and make a new line after a backslash.
	lastWord := body[strings.LastIndexAny(body, " \t\n")+1:]
	if strings.IndexAny(lastWord, "@$#/") == 0 || strings.HasSuffix(lastWord, `\`) {
		body += " "
	}
	return body
}
