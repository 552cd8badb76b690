"""One reply in the wire format of each client's model. A reply is text, or `(tool name, arguments)`."""

import json


def stream_for(path, request, reply, number):
    """The content type and the body."""
    if "ount" in path.rpartition("/")[2]:  # counting tokens
        return "application/json", b'{"input_tokens": 100, "totalTokens": 100}'
    dialect = next(dialect for ending, dialect in _DIALECTS.items() if path.endswith(ending))
    events = dialect(request, reply, f"{number:04}")
    if isinstance(events, dict):
        return "application/json", json.dumps(events).encode()
    return "text/event-stream", "".join(map(_server_sent, events)).encode()


def _server_sent(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _anthropic(request, reply, number):
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": request.get("model")}
    message["usage"] = {"input_tokens": 100, "output_tokens": 1}
    if isinstance(reply, str):
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
        stop = "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply[0], "input": {}}
        stop = "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}
    if not request.get("stream"):
        return {**message, "content": [{"type": "text", "text": str(reply)}], "stop_reason": "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def _responses(request, reply, number):
    if isinstance(reply, str):
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": reply}]
    else:
        namespace, _, name = reply[0].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": json.dumps(reply[1])}
        item |= {"namespace": namespace} if namespace else {}
    usage = {"input_tokens": 100, "output_tokens": 5, "total_tokens": 105}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def _chat(request, reply, number):
    if isinstance(reply, str):
        delta = {"content": reply}
        stop = "stop"
    else:
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        delta = {"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}
        stop = "tool_calls"
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
    return [
        {"id": number, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {"id": number, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        "[DONE]",
    ]


def _gemini(request, reply, number):
    part = {"text": reply} if isinstance(reply, str) else {"functionCall": {"name": reply[0], "args": reply[1]}}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 105}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


_DIALECTS = {
    "/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":generateContent": _gemini,
    ":streamGenerateContent": lambda *args: [_gemini(*args)],
}
