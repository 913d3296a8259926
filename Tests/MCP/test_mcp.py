"""`hangar mcp`, as the protocol's own client sees it."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from mcp import Client, MCPError, StdioServerParameters

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["HANGAR"]
FIXTURE = ROOT / "Tests/Fixtures/TwoReleases"
FILES = [str(FIXTURE / "reports"), "--symbols", str(FIXTURE / "dSYMs")]


def client(*arguments, mode="auto"):
    return Client(StdioServerParameters(command=PROGRAM, args=["mcp", *arguments]), mode=mode)


class MCPTests(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    async def data(self, session, tool, arguments, is_error=False):
        """What is between the marks."""
        result = await session.call_tool(tool, arguments)
        self.assertEqual(result.is_error, is_error, result.content[0].text)
        self.assertLess(len(result.content[0].text.encode()), 25_000)
        return re.search(r"^<(hangar-data-\w+)>\n(.*)^</\1>", result.content[0].text, re.MULTILINE | re.DOTALL)[2]

    async def test_both_eras_of_the_protocol_list_read_only_tools(self):
        for mode, version in [("auto", "2026-07-28"), ("legacy", "2025-11-25")]:
            async with client(*FILES, mode=mode) as session:
                tools = (await session.list_tools()).tools
                self.assertEqual(session.protocol_version, version)
                self.assertEqual({tool.name for tool in tools}, {"status", "causes", "cause", "events", "compare", "marks", "trace"})
                self.assertTrue(all(tool.annotations.read_only_hint for tool in tools))
                self.assertIn("Regression: the hang rate is up", await self.data(session, "status", {}))

    async def test_each_tool_answers_and_a_mistake_ends_nothing(self):
        async with client(*FILES) as session:
            self.assertIn("no cause abcdef", await self.data(session, "cause", {"id": "abcdef"}, is_error=True))
            self.assertIn("no argument", await self.data(session, "status", {"relase": "2"}, is_error=True))
            self.assertIn("true or false", await self.data(session, "events", {"threads": "yes"}, is_error=True))
            self.assertIn("no file", await self.data(session, "trace", {"paths": "-"}, is_error=True))
            with self.assertRaises(MCPError):
                await session.call_tool("mark", {})
            self.assertIn("8e19eb31ac6e753d", await self.data(session, "causes", {"kind": ["hang"]}))
            self.assertIn("PriceFormatter.swift:7", await self.data(session, "cause", {"id": "8e19eb"}))
            self.assertIn("Worse", await self.data(session, "compare", {"base": "previous", "candidate": "latest"}))
            self.assertIn("hang", await self.data(session, "trace", {"paths": [str(ROOT / "Tests/Fixtures/1/recording.hangar")]}))
            long = await session.call_tool("events", {"limit": 5000, "threads": True})
            self.assertIn("The answer was cut", long.content[0].text)
            self.assertLess(len(long.content[0].text.encode()), 25_000)

    async def test_a_collector_gives_what_its_store_gives(self):
        store = str(self.folder / "store")
        run(PROGRAM, "ingest", *FILES, "--store", store)
        server = self.enterContext(start(PROGRAM, "serve", "--open", "--listen", "127.0.0.1:0", "--store", store))
        self.addCleanup(server.terminate)
        answers = []
        for place in [["--store", store], ["--server", server.stdout.readline().split()[-1]]]:
            async with client(*place) as session:
                answers.append(await self.data(session, "cause", {"id": "8e19eb"}))
        self.assertEqual(answers[0], answers[1])

    def test_a_bad_message_gets_an_error_and_the_next_an_answer(self):
        meta = {"io.modelcontextprotocol/protocolVersion": "2099-01-01", "io.modelcontextprotocol/clientCapabilities": {}}
        messages = [{"method": "notifications/initialized"}, {"id": "a", "method": "tools/list", "params": {"_meta": meta}}]
        messages += [{"id": 1, "method": "prompts/list"}, {"id": 2, "method": "ping"}]
        text = "{\n[]\n" + "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        replies = [json.loads(line) for line in run(PROGRAM, "mcp", *FILES, text=text).splitlines()]
        self.assertEqual([reply.get("error", {}).get("code") for reply in replies], [-32700, -32600, -32022, -32601, None])
        self.assertEqual([reply["id"] for reply in replies], [None, None, "a", 1, 2])


def run(*words, text=""):
    return subprocess.run(words, input=text, capture_output=True, text=True, check=True, timeout=300).stdout


def start(*words):
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
