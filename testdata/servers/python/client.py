"""Uses servers with the official Python client.

Each line of standard input is a job, and gets one line in answer. The job type
in pkg/internal/e2e/clients_test.go describes both.
"""

import asyncio
import json
import logging
import os
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
import httpx
from mcp import ClientSession, McpError, StdioServerParameters, types
from mcp.client.auth import OAuthClientProvider
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientInformationFull, OAuthClientMetadata

TLS = ssl.create_default_context(cafile=os.environ["CA_FILE"])
CALLBACKS = ["http://127.0.0.1/callback"]
LISTS = [
    ("tools", "list_tools", "tools"),
    ("resources", "list_resources", "resources"),
    ("resources", "list_resource_templates", "resourceTemplates"),
    ("prompts", "list_prompts", "prompts"),
]


class Loopback(httpx.AsyncHTTPTransport):
    """Whatever a server names, connects only to the job's loopback port."""

    def __init__(self, port):
        super().__init__(verify=TLS)
        self.port = port

    async def handle_async_request(self, request):
        if request.url.port != self.port:
            raise httpx.ConnectError("not a port of the test")
        url = request.url.copy_with(host="127.0.0.1")
        extensions = {**request.extensions, "sni_hostname": request.url.host}
        return await super().handle_async_request(
            httpx.Request(request.method, url, headers=request.headers, stream=request.stream, extensions=extensions)
        )


class Registered:
    async def get_tokens(self):
        return None

    async def get_client_info(self):
        return OAuthClientInformationFull(client_id="accuracy", redirect_uris=CALLBACKS)


def http_client(job, answer):
    async def sign_in(url):
        answer["signIn"] = url
        raise RuntimeError("sign-in was reached")

    client = httpx.AsyncClient(transport=Loopback(httpx.URL(job["url"]).port), follow_redirects=True, timeout=None, trust_env=False)
    if "token" in job:
        client.headers["Authorization"] = "Bearer " + job["token"]
    else:
        client.auth = OAuthClientProvider(job["url"], OAuthClientMetadata(redirect_uris=CALLBACKS), Registered(), sign_in, sign_in)
    return client


@asynccontextmanager
async def streams(job, answer):
    if "command" in job:
        server = StdioServerParameters(command=job["command"][0], args=job["command"][1:], env=job["env"])
        async with stdio_client(server, errlog=subprocess.DEVNULL) as pair:
            yield pair
    elif job.get("oldSSE"):
        async with sse_client(job["url"], httpx_client_factory=lambda **_: http_client(job, answer)) as pair:
            yield pair
    else:
        async with http_client(job, answer) as client, streamable_http_client(job["url"], http_client=client) as opened:
            yield opened[:2]


async def decline(context, params):
    return types.ElicitResult(action="decline")


@asynccontextmanager
async def connect(job, answer):
    async with streams(job, answer) as pair, ClientSession(*pair, elicitation_callback=decline) as session:
        await session.initialize()
        yield session


async def list_all(session, job):
    found = {member: [] for _, _, member in LISTS}
    for capability, method, member in LISTS:
        if getattr(session.get_server_capabilities(), capability) is None:
            continue
        cursor = None
        for _ in range(job["maxPages"]):
            try:
                page = await getattr(session, method)(cursor)
            except McpError as error:
                if member == "resourceTemplates" and error.error.code == types.METHOD_NOT_FOUND:
                    break
                raise
            found[member] += getattr(page, member)
            cursor = page.nextCursor
            if not cursor:
                break
        else:
            raise RuntimeError("the list never ends")
    return found


async def use(session, job, answer):
    found = await list_all(session, job)
    if "command" in job:
        for tool in [t for t in found["tools"] if t.annotations and t.annotations.readOnlyHint][:1]:
            await session.call_tool(tool.name, {})
        for resource in found["resources"][:1]:
            await session.read_resource(resource.uri)
        for prompt in found["prompts"][:1]:
            await session.get_prompt(prompt.name)
    elif job.get("twice"):
        async with connect(job, answer):
            await list_all(session, job)


async def run(job):
    answer = {"id": job["id"], "error": "timed out"}
    try:
        with anyio.move_on_after(job["seconds"]):
            async with connect(job, answer) as session:
                await use(session, job, answer)
                del answer["error"]
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if "error" in answer:  # one while closing does not count
            answer["error"] = f"{type(error).__name__}: {error}"
    print(json.dumps(answer), flush=True)


async def main():
    logging.disable()
    async with asyncio.TaskGroup() as jobs:
        while line := await asyncio.to_thread(sys.stdin.readline):
            jobs.create_task(run(json.loads(line)))


asyncio.run(main())
