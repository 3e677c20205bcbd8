"""From an empty home and an empty hub cache, with the hub's default settings and hosts on loopback."""

import json
import os
import re
import sys
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote

import pytest
from driving import click, dashboard, open_page
from playwright.sync_api import expect
from serving import file_server, offer, offer_model, wait_until

from hopscope.core.data.sources import SAMPLE
from hopscope.core.runtime.hub import FLAN_SMALL, MINILM

# The sample's vectors are seeded, so the encoder is downloaded but never loaded.
MODEL_FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": bytes(range(256)) * 2000}
CONCEPTNET = "/conceptnet/assertions.csv"


@pytest.fixture(scope="module")
def hosts():
    with file_server() as server:
        yield server


@pytest.fixture(scope="module")
def url(browser, hosts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-run")
    items = [
        replace(offer(hosts, "commonsenseqa/inhouse_split_qids.txt", b"ids"), is_optional=True),
        offer(
            hosts,
            "commonsenseqa/dev_rand_split.jsonl",
            SAMPLE.split("dev").read_bytes().replace(b"sample-", b"dev-"),
        ),
        offer(hosts, CONCEPTNET[1:], SAMPLE.conceptnet.read_bytes()),
    ]
    offer_model(hosts, MINILM, MODEL_FILES, folder / "xet")
    listed = json.dumps([list(map(asdict, items)), f"{hosts.url}/propbank/archive/gone.zip"])
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HOPSCOPE_HOME": str(folder / "home"),
        "HF_HOME": str(folder / "hub"),
        "HF_ENDPOINT": hosts.url,
    }
    command = sys.executable, Path(__file__).parents[1] / "stand_in.py", listed
    with dashboard(command=command, env=environment) as address:
        yield address


def test_a_hub_model_waits_for_consent_and_a_refusal_is_shown(page, url, hosts):
    page.goto(f"{url}/question?text=none&ask={quote(json.dumps(['Do newts hum?', ['yes', 'no']]))}")
    expect(page.get_by_text(f"This needs {FLAN_SMALL.name}")).to_be_visible()
    assert not hosts.asked
    hosts.answers += [(403,)] * 10
    click(page, "Download 310 MB")
    expect(page.get_by_role("alert")).to_contain_text("403")
    hosts.answers.clear()
    click(page, "Dismiss")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_one_click_ends_with_a_question_whatever_the_viewer_does_meanwhile(browser, page, url, hosts):
    hosts.hung |= {CONCEPTNET: 1 << 16, "/commonsenseqa/inhouse_split_qids.txt": 0}
    with open_page(browser) as (first, _):
        first.goto(f"{url}/question")
        first.get_by_role("button", name="Get the real data").dblclick()
        expect(first.get_by_text("Downloading assertions.csv")).to_be_visible()
        first.get_by_role("link", name="Ask").click()
        expect(first.get_by_role("heading", name="Ask")).to_be_visible()
    page.goto(f"{url}/data")
    expect(page.get_by_text("Downloading assertions.csv")).to_be_visible()
    del hosts.hung[CONCEPTNET]
    page.wait_for_url(re.compile(r"/question\?.*q=dev-01"))
    expect(page.get_by_role("group", name="The graph at the stage Attention")).to_be_visible()
    click(page, "MHGRN")
    expect(page.get_by_role("button", name="Decoded paths")).to_be_visible()
    assert hosts.asked.count(f"GET {CONCEPTNET}") == 1 and "GET /token" in hosts.asked
    hosts.hung.clear()
    expect(page.get_by_role("alert")).to_contain_text("could not download propbank: 127.0.0.1 answered 404")
    click(page, "Try again")
    wait_until(lambda: hosts.asked.count("GET /propbank/archive/gone.zip") == 2)
