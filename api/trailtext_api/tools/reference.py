"""Writes the tool reference: `python -m trailtext_api.tools.reference > docs/tools.md`."""

import json

from trailtext.arguments import Arguments
from trailtext.settings import Settings
from trailtext.types import Json
from trailtext_api.tools.catalogue import all_tools, definition, is_offered

_HEAD = """\
# Tools

Each tool as a model is told of it. [layer-first.md](layer-first.md) explains how they fit together.
This page is generated: `python -m trailtext_api.tools.reference > docs/tools.md`.

Run one by hand with `POST /admin/tools/NAME?scope=ANY`, its arguments as the JSON body.
"""


def reference() -> str:
    """Of the built-in tools, whatever the environment adds."""
    tools = all_tools(Settings.model_construct()).values()
    sections = [_section(tool) for tool in tools if is_offered(tool, True, True)]
    return "\n".join([_HEAD, *sections])


def _section(tool: type[Arguments]) -> str:
    described = definition(tool)
    lines = [f"## {tool.tool}", "", described["description"], ""]
    if not is_offered(tool, False, True):
        lines += ["Only for the operator.", ""]
    elif not is_offered(tool, False, False):
        lines += ["Not offered over MCP.", ""]
    schema = described["input_schema"]
    if schema["properties"]:
        lines += ["| Argument | Type | Default | Meaning |", "|---|---|---|---|"]
        for name, field in schema["properties"].items():
            default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
            default = "required" if name in schema.get("required", ()) else default
            meaning = " ".join(field.get("description", "").split()).replace("|", "\\|")
            lines.append(f"| `{name}` | {_type(field)} | {default} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


def _type(field: Json) -> str:
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if "anyOf" in field:
        return " or ".join(map(_type, field["anyOf"]))
    if "items" in field:
        return f"list of {_type(field['items'])}"
    if "properties" in field:
        parts = (
            f"`{name}` ({_type(part)})" if "enum" in part else f"`{name}`"
            for name, part in field["properties"].items()
        )
        return f"objects with {', '.join(parts)}"
    most = f", at most {field['maximum']:g}" if "maximum" in field else ""
    return f"{field.get('type', 'any')}{most}"


if __name__ == "__main__":
    print(reference(), end="")
