package scripted

import "strings"

// messages is Anthropic's API.
type messages struct{}

func (messages) envelope(content []object) object {
	return object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": content,
		"usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens},
	}
}

func (messages) stopReason(reply Reply) string {
	if len(reply.Calls) > 0 {
		return "tool_use"
	}
	return "end_turn"
}

func (messages) toolUse(name string, input object) object {
	return object{"type": "tool_use", "id": newID("toolu"), "name": name, "input": input}
}

func (d messages) whole(reply Reply) object {
	var content []object
	if reply.Text != "" {
		content = append(content, object{"type": "text", "text": reply.Text})
	}
	for _, call := range reply.Calls {
		content = append(content, d.toolUse(call.Name, call.Args))
	}
	body := d.envelope(content)
	body["stop_reason"] = d.stopReason(reply)
	return body
}

func (d messages) begin(e events, reply Reply) {
	e.named("message_start", object{"message": d.envelope([]object{})})
	if reply.Text != "" {
		e.named("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
	}
}

func (messages) text(e events, piece string) {
	e.named("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": piece}})
}

func (d messages) end(e events, reply Reply) {
	index := 0
	if reply.Text != "" {
		e.named("content_block_stop", object{"index": index})
		index++
	}
	for _, call := range reply.Calls {
		e.named("content_block_start", object{"index": index, "content_block": d.toolUse(call.Name, object{})})
		e.named("content_block_delta", object{"index": index, "delta": object{"type": "input_json_delta", "partial_json": encode(call.Args)}})
		e.named("content_block_stop", object{"index": index})
		index++
	}
	e.named("message_delta", object{"delta": object{"stop_reason": d.stopReason(reply)}, "usage": object{"output_tokens": outputTokens}})
	e.named("message_stop", object{})
}

// responses is OpenAI's newer API.
type responses struct{ id, item string }

func (d responses) message(content ...object) object {
	return object{"type": "message", "role": "assistant", "id": d.item, "content": append([]object{}, content...)}
}

func (d responses) output(reply Reply) []object {
	var items []object
	if reply.Text != "" {
		items = append(items, d.message(object{"type": "output_text", "text": reply.Text}))
	}
	for _, call := range reply.Calls {
		item := object{"type": "function_call", "call_id": newID("call"), "name": call.Name, "arguments": encode(call.Args)}
		if space, name, found := strings.Cut(call.Name, "."); found {
			item["namespace"], item["name"] = space, name
		}
		items = append(items, item)
	}
	return items
}

func (d responses) whole(reply Reply) object {
	return object{
		"id": d.id, "status": "completed", "output": d.output(reply),
		"usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens},
	}
}

func (d responses) begin(e events, reply Reply) {
	e.named("response.created", object{"response": object{"id": d.id}})
	if reply.Text != "" {
		e.named("response.output_item.added", object{"item": d.message()})
	}
}

func (responses) text(e events, piece string) {
	e.named("response.output_text.delta", object{"delta": piece})
}

func (d responses) end(e events, reply Reply) {
	for _, item := range d.output(reply) {
		e.named("response.output_item.done", object{"item": item})
	}
	e.named("response.completed", object{"response": d.whole(Reply{})})
}

// chat is OpenAI's chat completions.
type chat struct{ id string }

func (d chat) envelope(kind string, choice object) object {
	choice["index"] = 0
	return object{"id": d.id, "object": kind, "created": 1, "model": "scripted", "choices": []object{choice}}
}

// last adds what ends a reply to message, which goes under key.
func (d chat) last(kind, key string, message object, calls []Call) object {
	reason := "stop"
	var toolCalls []object
	for i, call := range calls {
		function := object{"name": call.Name, "arguments": encode(call.Args)}
		toolCalls = append(toolCalls, object{"index": i, "id": newID("call"), "type": "function", "function": function})
		reason, message["tool_calls"] = "tool_calls", toolCalls
	}
	body := d.envelope(kind, object{key: message, "finish_reason": reason})
	body["usage"] = object{"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}
	return body
}

func (d chat) whole(reply Reply) object {
	return d.last("chat.completion", "message", object{"role": "assistant", "content": reply.Text}, reply.Calls)
}

func (d chat) begin(e events, _ Reply) {
	e.data(d.envelope("chat.completion.chunk", object{"delta": object{"role": "assistant", "content": ""}}))
}

func (d chat) text(e events, piece string) {
	e.data(d.envelope("chat.completion.chunk", object{"delta": object{"content": piece}}))
}

func (d chat) end(e events, reply Reply) {
	e.data(d.last("chat.completion.chunk", "delta", object{}, reply.Calls))
	e.write("data: [DONE]")
}

// gemini is Google's generateContent.
type gemini struct{}

func (gemini) envelope(candidate object, parts ...object) object {
	candidate["index"], candidate["content"] = 0, object{"role": "model", "parts": parts}
	return object{
		"candidates":    []object{candidate},
		"usageMetadata": object{"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens},
	}
}

func (d gemini) whole(reply Reply) object {
	var parts []object
	if reply.Text != "" || len(reply.Calls) == 0 {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Name, "args": call.Args}})
	}
	return d.envelope(object{"finishReason": "STOP"}, parts...)
}

func (gemini) begin(events, Reply) {}

func (d gemini) text(e events, piece string) { e.data(d.envelope(object{}, object{"text": piece})) }

func (d gemini) end(e events, reply Reply) { e.data(d.whole(Reply{Calls: reply.Calls})) }
