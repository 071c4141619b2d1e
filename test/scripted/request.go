package scripted

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Role says who wrote a message.
type Role string

// The roles. Tool results and system text are RoleOther, so a cue in them is ignored.
const (
	RoleUser  Role = "user"
	RoleModel Role = "model"
	RoleOther Role = "other"
)

// Message is one entry of a conversation.
type Message struct {
	Role Role
	Text string
}

// Request is what an agent asked, in the same shape for every API.
type Request struct {
	Path     string
	Messages []Message
	Tools    []string
	// Format is the JSON schema that the reply must follow, or empty.
	Format string
	Stream bool
	Body   []byte
}

// Says reports whether the user wrote text since the model last spoke.
func (r Request) Says(text string) bool {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == RoleModel {
			break
		}
		if message.Role == RoleUser && strings.Contains(message.Text, text) {
			return true
		}
	}
	return false
}

// wireRequest is the union of the four APIs' request bodies, whose fields don't collide.
type wireRequest struct {
	Messages []wireMessage
	Input    []wireMessage
	Contents []wireMessage
	Tools    []struct {
		Name, Type           string
		Function             struct{ Name string }
		FunctionDeclarations []struct{ Name string }
	}
	Stream       bool
	Text         struct{ Format json.RawMessage }
	OutputConfig struct{ Format json.RawMessage } `json:"output_config"`
}

type wireMessage struct {
	Role, Type     string
	Content, Parts wireText
}

// wireText is a string, or a list of blocks of which only the text is kept.
type wireText string

func (t *wireText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var blocks []struct {
		Text      string
		Encrypted string `json:"encrypted_content"`
	}
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*t += wireText(block.Text + block.Encrypted + "\n")
	}
	return err
}

func (m wireMessage) role() Role {
	switch cmp.Or(m.Role, m.Type) {
	case "user", "agent_message":
		return RoleUser
	case "assistant", "model", "function_call":
		return RoleModel
	}
	return RoleOther
}

func parseRequest(path string, body []byte) (Request, error) {
	var wire wireRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{
		Path:   path,
		Format: string(wire.Text.Format) + string(wire.OutputConfig.Format),
		Stream: wire.Stream || strings.HasSuffix(path, ":streamGenerateContent"),
		Body:   body,
	}
	for _, message := range slices.Concat(wire.Messages, wire.Input, wire.Contents) {
		request.Messages = append(request.Messages, Message{message.role(), string(message.Content + message.Parts)})
	}
	for _, tool := range wire.Tools {
		if name := cmp.Or(tool.Name, tool.Function.Name, tool.Type); name != "" {
			request.Tools = append(request.Tools, name)
		}
		for _, function := range tool.FunctionDeclarations {
			request.Tools = append(request.Tools, function.Name)
		}
	}
	return request, nil
}
