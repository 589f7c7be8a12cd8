"""`/mcp`, through the MCP SDK's own client."""

import asyncio
import base64
import contextlib
import io
import json

import httpx2
import pytest
from fastapi.testclient import TestClient
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from PIL import Image
from pydantic import SecretStr

from tests.standins.arcgis import perimeter
from trailtext_api.app import create_app

JSON_RPC = {"Accept": "application/json, text/event-stream"}
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@contextlib.asynccontextmanager
async def connect(stack, query="", **options):
    headers = {"Authorization": f"Bearer {stack.settings.secret('mcp_token')}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=90) as http:
        transport = streamable_http_client(f"{stack.url}/mcp{query}", http_client=http)
        async with Client(transport, **options) as client:
            yield client


async def said(client, tool, **arguments):
    return json.loads((await client.call_tool(tool, arguments)).content[0].text)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_draws_a_map_that_another_with_its_token_cannot_read(stack, mode):
    stack.serve_fires([perimeter("Alder", -121.2, 47.6)])

    async def session():
        async with connect(stack, mode=mode) as ours, connect(stack, mode=mode) as theirs:
            fires = await said(ours, "retrieve_wildfire_layer", location="PCT Section J WA")
            trail = await said(ours, "retrieve_trail_layer", trailName="PCT Section J WA")
            assert fires["featureCount"] == 1
            words, picture = (await ours.call_tool("generate_map", {})).content
            assert json.loads(words.text)["layers"] == [fires["layerId"], trail["layerId"]]
            image = Image.open(io.BytesIO(base64.b64decode(picture.data)))
            assert (picture.mime_type, image.format, image.width) == ("image/jpeg", "JPEG", 1024)

            for tool, arguments in [
                ("generate_map", {"layerIds": [fires["layerId"]]}),
                ("summarize_dataset", {"datasetId": fires["layerId"]}),
                ("export_dataset", {"datasetId": "wildfires"}),
                ("measure_proximity", {}),
                ("view_map", {}),
            ]:
                result = await theirs.call_tool(tool, arguments)
                assert result.is_error and len(result.content) == 1, result

    asyncio.run(session())


def test_a_client_has_no_operator_tool_no_watch_and_no_admin_rights(stack):
    async def session():
        async with connect(stack) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert {"generate_map", "join_datasets"} <= names
            for tool in ("retrieve_logs", "count_logs", "start_watch", "convert_layer"):
                assert tool not in names
                assert "no such tool" in (await said(client, tool))["note"]

    asyncio.run(session())
    as_client = {"Authorization": f"Bearer {stack.settings.secret('mcp_token')}"}
    assert stack.admin.get("/admin/layers", headers=as_client).status_code == 401
    assert stack.admin.post("/mcp", json=LIST, headers=JSON_RPC).status_code == 401


def test_a_client_without_sessions_needs_a_name_and_keeps_its_stack_under_it(stack):
    async def session():
        async with connect(stack, mode="2026-07-28") as nameless:
            with pytest.raises(MCPError, match="client=NAME"):
                await nameless.call_tool("retrieve_satellite_base", {})
        ids = []
        for name in ("desk", "desk", "van"):
            async with connect(stack, f"?client={name}", mode="2026-07-28") as client:
                ids.append((await said(client, "retrieve_satellite_base"))["layerId"])
        assert ids == ["satellite-0", "satellite-1", "satellite-0"]

    asyncio.run(session())


def test_another_api_process_behind_a_proxy_continues_a_session(stack, settings):
    token = settings.secret("mcp_token")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    headers = JSON_RPC | {"Authorization": f"Bearer {token}"}
    opening = LIST | {"method": "initialize", "params": hello}
    opened = stack.admin.post("/mcp", json=opening, headers=headers, allow_redirects=False)
    headers["Mcp-Session-Id"] = opened.headers["Mcp-Session-Id"]
    retrieve = {"name": "retrieve_wildfire_layer", "arguments": {"location": "47.6, -120.66"}}
    stack.admin.post(
        "/mcp", json=LIST | {"method": "tools/call", "params": retrieve}, headers=headers
    )

    def draw(tokens, bearer):
        app = create_app(settings.model_copy(update={"mcp_token": tokens and SecretStr(tokens)}))
        asked = {"name": "generate_map", "arguments": {"layerIds": ["wildfires-99"]}}
        with contextlib.closing(app.state.services.runtime):
            return TestClient(app, base_url="https://fires.example.org").post(
                "/mcp",
                json=LIST | {"method": "tools/call", "params": asked},
                headers=headers | {"Authorization": f"Bearer {bearer}"},
            )

    assert "In view: wildfires-0" in draw(f"second, {token}", token).text
    assert "In view: none" in draw(f"second, {token}", "second").text
    assert draw(None, token).status_code == 401
