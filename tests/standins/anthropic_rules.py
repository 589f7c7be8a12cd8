"""What the Messages API refuses. `check` raises `Refused` for a request that it would."""

import base64
import hashlib
import re

import jsonschema
import orjson

MODELS = {"claude-sonnet-5-6", "claude-haiku-5-5", "claude-opus-5-6"}
CALL_PREFIX = "toolu_standin"

_REQUEST_KEYS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking"}
_REQUEST_KEYS |= {"output_config", "cache_control", "metadata", "stop_sequences", "service_tier"}
_TOOL_KEYS = {"name", "description", "input_schema", "strict", "input_examples", "cache_control"}
# Required keys, then optional ones.
_BLOCK_KEYS = {
    "text": ({"text"}, {"cache_control", "citations"}),
    "image": ({"source"}, {"cache_control"}),
    "tool_use": ({"id", "name", "input"}, {"cache_control", "caller"}),
    "tool_result": ({"tool_use_id"}, {"content", "is_error", "status", "cache_control"}),
    "thinking": ({"thinking", "signature"}, set()),
    "redacted_thinking": ({"data"}, set()),
}
_ROLE_BLOCKS = {
    "user": {"text", "image", "tool_result"},
    "assistant": {"text", "tool_use", "thinking", "redacted_thinking"},
}
_STRICT_KEYS = {"type", "properties", "required", "additionalProperties", "items", "minItems"}
_STRICT_KEYS |= {"enum", "const", "anyOf", "allOf", "$ref", "$defs", "description", "title"}
_STRICT_KEYS |= {"default", "format", "pattern"}
_MAGIC = {"jpeg": b"\xff\xd8\xff", "png": b"\x89PNG", "gif": b"GIF8", "webp": b"RIFF"}


class Refused(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def _need(condition, message):
    if not condition:
        raise Refused(message)


def blocks(content):
    """A message's content as a list of blocks."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _of_type(message, kind):
    return [block for block in blocks(message["content"]) if block["type"] == kind]


def _bound(content):
    return [
        {key: value for key, value in block.items() if key != "cache_control"}
        for block in blocks(content or [])
        if block.get("type") != "thinking"
    ]


def signature(body, position, content):
    """Binds the turn at `position` to the system prompt, the tools and all before it."""
    earlier = [[m["role"], _bound(m["content"])] for m in body["messages"][:position]]
    bound = [_bound(body.get("system")), _bound(body.get("tools")), earlier, _bound(content)]
    return hashlib.sha256(orjson.dumps(bound, option=orjson.OPT_SORT_KEYS)).hexdigest()


def check(body, paused):
    """`paused` holds the signatures of turns that ended in `pause_turn`."""
    for key in ("model", "max_tokens", "messages"):
        _need(key in body, f"{key}: Field required")
    _need(not (extra := body.keys() - _REQUEST_KEYS), f"{extra}: Extra inputs are not permitted")
    if body["model"] not in MODELS:
        raise Refused(f"model: {body['model']}", 404)
    _need(isinstance(body["max_tokens"], int) and body["max_tokens"] >= 0, "max_tokens: invalid")
    _need(body["messages"], "messages: at least one message is required")
    choice = body.get("tool_choice", {"type": "auto"})["type"]
    _need(choice in ("auto", "none"), "tool_choice: this model cannot be forced to use a tool")
    _need(body.get("thinking", {"type": "adaptive"})["type"] == "adaptive", "thinking: unsupported")
    effort = body.get("output_config", {}).get("effort", "low")
    _need(effort in ("low", "medium", "high", "xhigh", "max"), "output_config.effort: invalid")
    if shape := body.get("output_config", {}).get("format"):
        _need(shape.keys() == {"type", "schema"}, "output_config.format: takes type and schema")
        _need(shape["type"] == "json_schema", "output_config.format.type: invalid")
        _check_strict(shape["schema"], shape["schema"], ())
    _need(orjson.dumps(body).count(b'"cache_control":{') <= 4, "at most 4 cache_control blocks")
    for block in blocks(body.get("system") or []):
        _check_block(block, {"text"})
    _check_tools(body.get("tools", []))
    for message in body["messages"]:
        _need(message.keys() == {"role", "content"}, "messages: takes only role and content")
        _need(message["role"] in _ROLE_BLOCKS, "messages: unexpected role")
        _need(message["content"], "messages: all messages must have non-empty content")
        for block in blocks(message["content"]):
            _check_block(block, _ROLE_BLOCKS[message["role"]])
    _check_pairs(body["messages"])
    _check_thinking(body)
    if (last := body["messages"][-1])["role"] == "assistant":
        resumed = any(block["signature"] in paused for block in _of_type(last, "thinking"))
        _need(resumed, "This model does not support assistant message prefill")


def _check_block(block, allowed):
    kind = block["type"]
    _need(kind in allowed, f"a {kind} block is not allowed here")
    required, optional = _BLOCK_KEYS[kind]
    _need(required <= block.keys(), f"{kind}: {required - block.keys()} required")
    extra = block.keys() - required - optional - {"type"}
    _need(not extra, f"{kind}: {extra}: Extra inputs are not permitted")
    if kind == "text":
        _need(block["text"].strip(), "text content blocks must be non-empty")
    elif kind == "tool_use":
        _need(isinstance(block["input"], dict), "tool_use.input: must be an object")
    elif kind == "tool_result":
        _need(not {"is_error", "status"} <= block.keys(), "is_error cannot go with status")
        _need(block.get("content") or not block.get("is_error"), "is_error needs content")
        for inner in blocks(block.get("content") or []):
            _check_block(inner, {"text", "image"})
    elif kind == "image":
        source = block["source"]
        magic = _MAGIC[source["media_type"].removeprefix("image/")]
        _need(len(source["data"]) <= 10_000_000, "image exceeds 10 MB")
        image = base64.b64decode(source["data"], validate=True)
        _need(image.startswith(magic), "image does not match its media_type")


def _check_pairs(messages):
    seen, open_calls = set(), []
    for message in messages:
        results = [block["tool_use_id"] for block in _of_type(message, "tool_result")]
        _need(len(results) == len(set(results)), "each tool_use must have a single result")
        _need(set(results) <= set(open_calls), "unexpected tool_use_id in tool_result blocks")
        first = blocks(message["content"])[: len(open_calls)]
        answered = {block.get("tool_use_id") for block in first}
        _need(answered == set(open_calls), "tool_use without tool_result immediately after")
        open_calls = [block["id"] for block in _of_type(message, "tool_use")]
        for call in open_calls:
            _need(call not in seen, "tool_use ids must be unique")
            seen.add(call)
    _need(not open_calls, "tool_use without tool_result immediately after")


def _check_thinking(body):
    messages, thought = body["messages"], False
    asked = [
        position
        for position, message in enumerate(messages)
        if message["role"] == "user" and not _of_type(message, "tool_result")
    ]
    for position, message in enumerate(messages):
        if message["role"] != "assistant":
            continue
        if not _of_type(message, "thinking"):
            ours = any(c["id"].startswith(CALL_PREFIX) for c in _of_type(message, "tool_use"))
            current = ours and position > max(asked, default=-1)
            _need(not thought and not current, f"messages.{position}: thinking block is missing")
            continue
        thought = True
        signed = signature(body, position, message["content"])
        _need(
            message["content"][0] == {"type": "thinking", "thinking": "", "signature": signed},
            f"messages.{position}: thinking block is bound to a different conversation",
        )


def _check_tools(tools):
    names = [tool["name"] for tool in tools]
    _need(len(names) == len(set(names)), "tools: names must be unique")
    for tool in tools:
        name, schema = tool["name"], tool["input_schema"]
        _need(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), "tools: invalid name")
        _need(tool.keys() <= _TOOL_KEYS, f"{name}: Extra inputs are not permitted")
        _need(schema.get("type") == "object", f"{name}: input_schema.type must be object")
        for example in tool.get("input_examples", []):
            valid = jsonschema.Draft202012Validator(schema).is_valid(example)
            _need(valid, f"{name}: an input example does not fit the schema")
        if tool.get("strict"):
            _check_strict(schema, schema, ())


def _check_strict(schema, root, trail):
    _need(not (extra := schema.keys() - _STRICT_KEYS), f"strict schema: {extra} is unsupported")
    _need(schema.get("minItems", 0) <= 1, "strict schema: minItems above 1 is unsupported")
    _need(not {"anyOf", "type"} <= schema.keys(), "strict schema: anyOf cannot go with type")
    if schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False
        _need(closed, "strict schema: additionalProperties must be false")
    if reference := schema.get("$ref"):
        _need(reference != "#" and reference not in trail, "strict schema: recursion")
        _check_strict(root["$defs"][reference.rpartition("/")[2]], root, (*trail, reference))
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    children += [*schema.get("allOf", []), *([schema["items"]] if "items" in schema else [])]
    for child in children:
        _check_strict(child, root, trail)
