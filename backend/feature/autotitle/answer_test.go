package autotitle

import (
	"net/http"
	"strings"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	f.Add(`[{"error": {"message": "a\nb"}}]`, true)
	f.Add(`{"choices": [{"message": {"content": [{"type": "text", "text": "a"}]}}]}`, false)
	f.Add("<title>\x1b</title>", false)
	f.Fuzz(func(t *testing.T, body string, failed bool) {
		response := &http.Response{StatusCode: http.StatusOK}
		if failed {
			response.StatusCode = http.StatusBadRequest
		}
		_, err := readAnswer(response, []byte(body), "")
		if failed && err == nil || err != nil && strings.ContainsAny(err.Error(), "\n\r\x1b") {
			t.Errorf("%q gave %v", body, err)
		}
	})
}
