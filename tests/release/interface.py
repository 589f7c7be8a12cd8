"""A release's public interface as flat lists of names, so that a later one can be compared with it.

`record.py` runs this inside the old release, so it imports nothing from Trailtext.
"""

import re

import typer.main

PLACE = "47.4284, -121.4137"
TOOL_CALLS = [
    ("retrieve_trail_layer", {"trailName": "Larch Trail"}),
    ("retrieve_wildfire_layer", {"location": PLACE, "radiusMiles": 30}),
    ("retrieve_hotspot_layer", {"location": PLACE}),
    ("retrieve_smoke_layer", {"location": PLACE}),
    ("retrieve_closure_layer", {"location": "PCT mile 890-930"}),
    ("measure_proximity", {"location": PLACE}),
    ("describe_fire", {"name": "Alder"}),
    ("nearest_towns", {"location": PLACE}),
    ("generate_map", {"zoom": 9}),
    ("view_map", {}),
]


def fields(schema, root, prefix, depth=0):
    """Each property of a JSON schema by its path, and each value that an enum allows."""
    if "$ref" in schema:
        target = root
        for part in schema["$ref"].split("/")[1:]:
            target = target[part]
        schema = target
    yield from (f"{prefix}={value}" for value in schema.get("enum", ()))
    for option in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from fields(option, root, prefix, depth)
    for name, inner in schema.get("properties", {}).items() if depth < 2 else ():
        yield f"{prefix}.{name}"
        yield from fields(inner, root, f"{prefix}.{name}", depth + 1)


def routes(openapi):
    """Each route with its parameters, its body's fields and its answer's top-level fields."""
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", ()):
                yield f"{route} ?{parameter['name']}"
                yield from fields(parameter["schema"], openapi, f"{route} ?{parameter['name']}")
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from fields(body["schema"], openapi, f"{route} body")
            for status, response in operation["responses"].items():
                for body in response.get("content", {}).values() if status < "300" else ():
                    yield from fields(body.get("schema", {}), openapi, f"{route} {status}")


def tools(definitions):
    for tool in definitions:
        yield tool["name"]
        yield from fields(tool["input_schema"], tool["input_schema"], tool["name"])


def required_arguments(definitions):
    return {tool["name"]: tool["input_schema"].get("required", []) for tool in definitions}


def results(stack):
    """The keys of what some tools return, as far down as the objects in a list."""
    for name, arguments in TOOL_CALLS:
        result = stack.tool(name, "interface", **arguments)
        assert result.get("status") in (None, "queued"), (name, result)
        for key, value in result.items() if name != "view_map" else [("layers", None)]:
            assert key in result
            yield f"{name}.{key}"
            first = value[0] if isinstance(value, list) and value else value
            if isinstance(first, dict):
                yield from (f"{name}.{key}.{inner}" for inner in first)


def commands(app, name):
    """Each command with its flags, and its positional arguments by their order."""

    def walk(command, name):
        yield name
        positional = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"{name} <{number}>" for number in range(len(positional)))
        for option in (each for each in command.params if each not in positional):
            if not option.opts[0].endswith("-completion"):
                yield from (f"{name} {flag}" for flag in [*option.opts, *option.secondary_opts])
        for inner, subcommand in getattr(command, "commands", {}).items():
            yield from walk(subcommand, f"{name} {inner}")

    return walk(typer.main.get_command(app), name)


def metrics(exposition):
    """Each metric with its type."""
    return re.findall(r"^# TYPE (.+)$", exposition, re.M)
